// Takes one order through order.bpmn: handlers do the service tasks, a person reviews it, and a message pays for it.
import { readFile } from 'node:fs/promises';
import { createEngine } from 'bpmn-wasm';

const engine = await createEngine({
  handlers: {
    invoice: ({ variables }) => ({ invoice: `Please pay ${variables.total} EUR` }),
    reserve: ({ variables }) => ({ reserved: variables.quantity }),
    ship: async () => ({ parcel: 'P-1042' }),
  },
});
engine.subscribe(({ elementName }) => elementName && console.log(`  ✓ ${elementName}`), {
  types: ['element.completed'],
});

await engine.deploy(await readFile(new URL('order.bpmn', import.meta.url)));

console.log('A customer orders 3 desks at 450 EUR.');
const order = engine.start('order', { quantity: 3, unitPrice: 450 }, { key: 'order-17' });
await engine.idle();

for (const review of engine.waiting({ kind: 'user' })) {
  console.log(`Sales reviews the total of ${review.variables.total} EUR.`);
  engine.complete(review.id, { reviewed: true });
}
await engine.idle();

console.log('The bank reports the payment.');
engine.publish({ message: 'payment', key: 'order-17', variables: { paidBy: 'transfer' } });

const { status, variables } = await order.finished;
console.log(`The order is ${status}:`, variables);
await engine.close();
