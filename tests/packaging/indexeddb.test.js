import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { everyStore, sharedStore } from '../durable/contract.js';
import { open, serve } from './browser.js';

const MODEL = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" targetNamespace="urn:test">
  <process id="order" isExecutable="true">
    <startEvent id="start"/><userTask id="approve"/><serviceTask id="ship"/>
    <sequenceFlow id="toApprove" sourceRef="start" targetRef="approve"/>
    <sequenceFlow id="toShip" sourceRef="approve" targetRef="ship"/>
  </process>
</definitions>`;
const openPage = async (t) => open(t, `${await serve(t, '.')}stores.html`);

test('a run survives a reload, and a job that was under way keeps its id', async (t) => {
  const page = await openPage(t);
  await page.evaluate(async (model) => {
    const engine = await window.openEngine();
    await engine.deploy(model);
    engine.start('order', { note: 'größer 📦' }, { id: 'order-17' });
    await engine.flush();
  }, MODEL);

  await page.reload();
  const interrupted = await page.evaluate(async () => {
    const engine = await window.openEngine();
    engine.complete(engine.waiting({ elementId: 'approve' })[0].id, { approved: true });
    return new Promise((started) => engine.handle('ship', (job) => new Promise(() => started(job.id))));
  });

  await page.reload();
  const outcome = await page.evaluate(async () => {
    const engine = await window.openEngine();
    const { finished } = engine.instance('order-17');
    engine.handle('ship', (job) => ({ jobId: job.id }));
    await engine.idle();
    return finished;
  });
  assert.deepEqual(outcome, {
    status: 'completed',
    variables: { note: 'größer 📦', approved: true, jobId: interrupted },
  });

  await page.reload();
  assert.equal(await page.evaluate(async () => (await window.openEngine()).instances().length), 0);
});

const contract = readFileSync(new URL('../durable/contract.js', import.meta.url), 'utf8');

for (const name of Object.keys({ ...everyStore, ...sharedStore })) {
  test(`the store ${name}`, async (t) => {
    const page = await openPage(t);
    const check = async ([source, checked]) => {
      const suites = await import(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })));
      // The browser's own lock needs no lease.
      const open = ({ table = 'orders', lock, signal } = {}) => window.indexedDbStore(table, { lock, signal });
      await { ...suites.everyStore, ...suites.sharedStore }[checked]({ open, createEngine: window.openEngine });
    };
    await page.evaluate(check, [contract, name]);
  });
}

test('with lock a second tab waits until the first has gone', async (t) => {
  const first = await openPage(t);
  const openLocked = () => {
    window.opening = window.openEngine({ store: window.indexedDbStore('orders', { lock: true }) });
  };
  await first.evaluate(openLocked);
  await first.evaluate(async (model) => void (await (await window.opening).deploy(model)), MODEL);
  const second = await first.context().newPage();
  await second.goto(first.url());
  await second.evaluate(openLocked);
  await first.evaluate(async () => {
    const engine = await window.opening;
    engine.start('order', {}, { id: 'kept' });
    await engine.flush();
  });
  await first.close();
  assert.deepEqual(await second.evaluate(async () => (await window.opening).instances().map(({ id }) => id)), ['kept']);
});

test('a second tab takes the database over, and the first can no longer write', async (t) => {
  const first = await openPage(t);
  await first.evaluate(async (model) => {
    window.engine = await window.openEngine({ onError() {} });
    await window.engine.deploy(model);
    await window.engine.flush();
  }, MODEL);
  const second = await first.context().newPage();
  await second.goto(first.url());
  await second.evaluate(async () => void (window.engine = await window.openEngine()));

  const start = (id) => {
    window.engine.start('order', {}, { id });
    return window.engine.flush().catch(({ code, message }) => `${code} ${message}`);
  };
  assert.match(await first.evaluate(start, 'late'), /^STORE_FAILED .*another engine has opened the database "orders"/);
  assert.equal(await second.evaluate(start, 'kept'), undefined);
  await second.reload();
  const ids = await second.evaluate(async () => (await window.openEngine()).instances().map(({ id }) => id));
  assert.deepEqual(ids, ['kept']);
});

test('a database in use can be deleted, which stops its engine', async (t) => {
  const page = await openPage(t);
  const result = await page.evaluate(async (model) => {
    const engine = await window.openEngine({ onError() {} });
    await engine.deploy(model);
    await engine.flush();
    const request = indexedDB.deleteDatabase('orders');
    const { type } = await new Promise((resolve) => (request.onsuccess = request.onblocked = resolve));
    engine.start('order');
    return [type, await engine.flush().catch(({ code }) => code)];
  }, MODEL);
  assert.deepEqual(result, ['success', 'STORE_FAILED']);
});
