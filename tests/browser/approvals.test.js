// The approvals example, as its users see it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openPurchases } from '../../examples/approvals/purchases.js';
import { nodeServer, until } from '../durable/servers.js';
import { openSite } from './support.js';

const API_TOKEN = 'secret';
const ITEM = `<img src=x onerror="document.title='run'"> '); DROP TABLE bpmn_records; --`;
const NAME = '<b>Zoë</b> & "co"';

async function serve(t) {
  const server = await nodeServer({ API_TOKEN }, 'approvals').start();
  t.after(() => server.kill());
  return server;
}

const press = (within, name) => within.getByRole('button', { name, exact: true }).click();

async function submit(page, fields) {
  const dialog = page.getByRole('dialog');
  for (const [label, value] of Object.entries(fields)) {
    if (value === true) await dialog.getByLabel(label).check();
    else await dialog.getByLabel(label).fill(value);
  }
  await press(dialog, 'Submit');
  await dialog.waitFor({ state: 'hidden' });
}

test('a purchase is requested, claimed, approved and retried, across a crash', async (t) => {
  const server = await serve(t);
  const { page, requests } = await openSite(t);
  const shows = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
  const open = async (hash = '') => {
    await page.goto(`${server.url}/${hash}`);
    await page.getByLabel('Your name').fill(NAME);
    await page.getByLabel('Your group').selectOption('finance');
    await page.getByLabel('Token').fill(API_TOKEN);
  };

  await open();
  await press(page, 'Request a purchase');
  await submit(page, { Item: 'Pens', Total: '20' });
  await shows('.bw-monitor-status', 'completed');
  await press(page, 'Request a purchase');
  await submit(page, { Item: ITEM, Supplier: '<i>nobody</i>', Total: '9000' });
  await shows('.bw-monitor', 'Offered to finance');
  await press(page, 'Claim');
  await shows('.bw-monitor', `Assigned to ${NAME}`);

  const { hash } = new URL(page.url());
  await page.goto('about:blank');
  await server.kill();
  await server.start();
  await open(hash);

  await press(page, 'Decide');
  assert.equal(await page.getByRole('dialog').getByLabel('Item').inputValue(), ITEM);
  await submit(page, { Approve: true, Comment: '<u>needed</u>' });
  await shows('#incidents', '“<i>nobody</i>” is no supplier');
  await page.locator('.bw-monitor-problem[data-element-id=order]').waitFor();
  await page.getByLabel('Filter').selectOption('With an incident');
  const listed = () => page.locator('#purchases .open > span').allTextContents();
  await until('the list is filtered', async () => (await listed()).length === 1);
  assert.deepEqual(await listed(), [ITEM]);

  await press(page.locator('#incidents'), 'Retry');
  await submit(page, { Supplier: 'Travel' });
  await shows('.bw-monitor-status', 'completed');
  await page.getByLabel('Filter').selectOption('Completed');
  await until('both are listed', async () => (await listed()).length === 2);
  assert.deepEqual(await listed(), [ITEM, 'Pens']);

  const steps = await page.locator('.bw-monitor-steps li').allTextContents();
  const count = (text) => steps.filter((step) => step.includes(text)).length;
  assert.equal(count('Find who approves: completed'), 1);
  assert.equal(count(`assigned to ${NAME}`), 1);
  assert.equal(count('Place the order: attempt'), 2);
  assert.match(
    steps.find((step) => step.startsWith('Approve the purchase: completed')),
    /"co" · <u>needed<\/u>$/,
  );
  assert.equal(await page.locator('body :is(img[src=x], i, u), nav b').count(), 0);
  assert.equal(await page.title(), 'Purchases');
  assert.deepEqual(
    requests.filter((url) => url.startsWith(server.url) && url.endsWith('.wasm')),
    [],
  );
});

test('an operator migrates a purchase, moves its token and skips its incident', async (t) => {
  const server = await serve(t);
  const { page } = await openSite(t);
  const shows = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
  await page.goto(server.url);
  await page.getByLabel('Token').fill(API_TOKEN);
  await press(page, 'Request a purchase');
  await submit(page, { Item: 'Desk', Supplier: 'nobody', Total: '900' });

  const dialog = page.getByRole('dialog');
  await page.getByLabel('Your group').selectOption('operators');
  await press(page, 'Migrate to version 2');
  await submit(page, { Reason: 'new model' });
  await shows('.bw-monitor-steps', 'Migrated from version 1 to version 2');
  await shows('.bw-monitor-steps', 'Review the purchase: began');

  await press(page, 'Move a token');
  await dialog.getByLabel('Review the purchase').first().check();
  await submit(page, { 'Place the order': true, Reason: 'approved by phone' });
  await press(page.locator('#incidents'), 'Skip');
  await submit(page, { 'Order number': 'A-1', Reason: 'ordered by hand' });
  await shows('.bw-monitor-status', 'completed');
  const steps = (await page.locator('.bw-monitor-steps li').allTextContents()).join('\n');
  assert.match(steps, /^Tokens moved: before Place the order.*approved by phone$/m);
  assert.match(steps, /^Place the order: skipped.*ordered by hand$/m);
  assert.match(steps, /^Tell the requester: completed/m);
});

test('the calls need the token, the right group and a claim, and take only the fields of the form', async (t) => {
  const server = await serve(t);
  const call = async (name, user, input, token = API_TOKEN) => {
    const init = {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify({ user, input }),
    };
    const response = await fetch(`${server.url}/api/${name}`, init);
    return { ...(await response.json()), http: response.status };
  };
  const [first, second] = ['first', 'second'].map((name) => ({ name, group: 'managers' }));

  assert.equal((await call('find', first, {}, 'wrong')).http, 401);
  assert.equal((await call('find', undefined, {})).http, 400);
  assert.equal((await call('find', first, { status: 'lost' })).http, 400);
  assert.equal((await call('constructor', first, {})).http, 404);
  assert.equal((await call('request', first, { item: 'Desk', supplier: 'Hardware', total: '900' })).http, 400);

  const { id } = await call('request', first, { item: 'Desk', supplier: 'Hardware', total: 900 });
  const task = { instanceId: id, taskId: (await call('tasks', first, {})).items[0].id };
  assert.equal((await call('claim', { name: 'third', group: 'finance' }, task)).http, 403);
  assert.equal((await call('move', first, { id, from: 'approve', to: 'order', reason: 'haste' })).http, 403);
  assert.equal((await call('claim', first, task)).http, 200);
  assert.equal((await call('claim', second, task)).http, 409);
  assert.equal((await call('complete', second, { ...task, decision: 'approve' })).http, 403);
  assert.equal((await call('complete', first, { ...task, decision: 'reject', total: 1 })).http, 200);
  const { status, variables } = await call('inspect', first, { id });
  assert.deepEqual([status, variables.total, variables.orderNumber], ['completed', 900, undefined]);
});

test('reminders come on working days at 09:00 in Berlin, also after its clocks have changed', async () => {
  const times = [];
  const now = Date.parse('2030-03-28T12:00:00Z');
  const engine = await openPurchases({ clock: 'manual', now }, () => times.push(new Date(engine.now).toJSON()));
  engine.start('purchase', { item: 'Desk', supplier: 'Hardware', total: 900 });
  await engine.advance('P4D');
  assert.deepEqual(times, ['2030-03-29T08:00:00.000Z', '2030-04-01T07:00:00.000Z']);
  await engine.close();
});
