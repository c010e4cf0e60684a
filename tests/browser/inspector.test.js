import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engineWith } from '../node/support.js';
import { button, changeType, currentXml, enter, entry, example, field, select, shown, vendorFile } from './editing.js';
import { element, openModel, openSite } from './support.js';

/** Starts the diagram as it now is, in an engine that deploys strictly. */
const run = async (t, page, processId, variables) => {
  const engine = await engineWith(t, [await currentXml(page)], { clock: 'manual' });
  return engine.start(processId, variables);
};

const waitAt = (instance, id) => instance.waiting().find(({ elementId }) => elementId === id);

test('an edited script, condition, timer, message and key are what the engine runs', async (t) => {
  const { page } = await openSite(t);
  await element(page, 'price').click();
  await enter(page, 'Script', 'total = quantity + 1;\nnumber = "A" + total;');
  await select(page, 'late');
  await field(page, 'Type').selectOption('Date');
  await enter(page, 'Value', '2031-01-01T00:00:00Z');
  await select(page, 'paid');
  await enter(page, entry(page, 'messageName'), 'transfer');
  await enter(page, 'Correlation key', 'number');
  const order = await run(t, page, 'orderProcess', { quantity: 2 });
  assert.equal(waitAt(order, 'late').due, Date.parse('2031-01-01T00:00:00Z'));
  assert.deepEqual([waitAt(order, 'paid').name, waitAt(order, 'paid').key], ['transfer', 'A3']);

  await select(page, 'large-review');
  await enter(page, 'Condition', 'missing < 1');
  assert.equal((await run(t, page, 'orderProcess', { quantity: 2 })).error.elementId, 'large-review');
});

test('a flow gets its condition back when it is no longer the default', async (t) => {
  const { page } = await openSite(t);
  const before = await currentXml(page);
  await select(page, 'large-review');
  await field(page, 'Default flow').check();
  assert.match(await currentXml(page), /default="large-review"/);
  assert.doesNotMatch(await currentXml(page), /conditionExpression/);
  await field(page, 'Condition').waitFor({ state: 'detached' });
  await field(page, 'Default flow').uncheck();
  assert.doesNotMatch(await currentXml(page), /default=/);
  assert.match(await currentXml(page), /total &gt; 1000/);
  await page.keyboard.press('Control+z');
  await page.keyboard.press('Control+z');
  assert.equal(await currentXml(page), before);
  assert.equal(await page.isDisabled('#undo'), true);
});

test("a timer's text comes back when its kind is changed back, or the change is undone", async (t) => {
  const { page } = await openSite(t);
  const before = await currentXml(page);
  await select(page, 'late');
  await field(page, 'Type').selectOption('Date');
  assert.doesNotMatch(await currentXml(page), /P14D/);
  await field(page, 'Type').selectOption('Duration');
  assert.equal(await currentXml(page), before);
  await page.click('#undo');
  await page.click('#undo');
  assert.equal(await currentXml(page), before);
  assert.equal(await page.isDisabled('#undo'), true);
});

test('the first click on the context pad acts, although a field has text to commit', async (t) => {
  const { page } = await openSite(t);
  await select(page, 'pack');
  await page.hover('.djs-context-pad [data-action=replace]');
  await field(page, 'Name').fill('Wrap it');
  await page.mouse.down();
  await page.mouse.up();
  await page.locator('.djs-popup').waitFor();
  assert.match(await currentXml(page), /id="pack" name="Wrap it"/);
});

test("the engine's diagnostics are on the element until the fault is mended", async (t) => {
  const { page } = await openSite(t);
  await select(page, 'price');
  await enter(page, 'Script', 'total = (');
  await select(page, 'pack');
  await page.click('.djs-overlays[data-container-id=price] .badge.error');
  await shown(page, 'price');
  assert.match(await page.innerText('#problems .error'), /script|syntax|unexpected|abrupt/i);
  await enter(page, 'Script', 'total = 1');
  await page.locator('.badge').waitFor({ state: 'detached' });
  assert.equal(await page.locator('#problems li').count(), 0);
});

test("a user task's assignment and a call's process are what the engine uses", async (t) => {
  const { page } = await openSite(t);
  await openModel(page, vendorFile('<userTask id="work"/>'));
  const before = await currentXml(page);
  await select(page, 'work');
  await page.getByText('Assignment', { exact: true }).click();
  await enter(page, 'Assignee', 'ada');
  assert.match(JSON.stringify(waitAt(await run(t, page, 'process'), 'work')), /"assignee":"ada"/);
  await enter(page, 'Assignee', '');
  assert.equal(await currentXml(page), before);
  await changeType(page, 'replace-with-call-activity');
  await enter(page, 'Called process', 'elsewhere');
  assert.match((await run(t, page, 'process')).error.message, /elsewhere/);
});

test("a standard service task's job type is the name of its operation", async (t) => {
  const { page } = await openSite(t);
  const roots = '<interface id="post" name="Post"><operation id="send" name="mail"/></interface>';
  await openModel(page, vendorFile('<serviceTask id="work" operationRef="send"/>', roots));
  await select(page, 'work');
  await enter(page, 'Job type', 'letter');
  assert.match(JSON.stringify(waitAt(await run(t, page, 'process'), 'work')), /"letter"/);
});

test("a conditional event's condition is edited", async (t) => {
  const { page } = await openSite(t, { hash: '#conditional' });
  await select(page, 'cheap');
  await enter(page, 'Condition', 'price < 200');
  assert.equal((await run(t, page, 'conditionalProcess', { price: 120 })).status, 'completed');
});

test('a signal and an error code are what the engine runs', async (t) => {
  const { page } = await openSite(t, { hash: '#signal' });
  await select(page, 'heard');
  await enter(page, entry(page, 'signalName'), 'whistle');
  assert.equal(waitAt(await run(t, page, 'runner'), 'heard').name, 'whistle');

  await page.goto(page.url().replace('#signal', '#error'));
  await button(page, 'Discard').click();
  const outcome = async () => (await run(t, page, 'errorProcess', { balance: 0, amount: 1 })).status;
  await select(page, 'declined');
  await field(page, 'Global error reference').selectOption('Create new ...');
  await page.waitForFunction(() => document.querySelector('#fields [name=errorCode]')?.value === '');
  await enter(page, 'Code', 'STOLEN');
  assert.equal(await outcome(), 'failed');
  await enter(page, 'Code', 'CARD_DECLINED');
  assert.equal(await outcome(), 'completed');
});

test('an activity repeats by count, by collection or in a loop', async (t) => {
  const { page } = await openSite(t);
  const seen = async () => (await run(t, page, 'process', { seen: [], names: ['a', 'b'] })).variables.seen;
  await openModel(page, vendorFile('<scriptTask id="work"><script>seen.push(loopCounter)</script></scriptTask>'));
  await select(page, 'work');
  await changeType(page, 'toggle-loop');
  await page.keyboard.press('Escape');
  await enter(page, 'Loop condition', 'loopCounter < 4');
  assert.deepEqual(await seen(), [0, 1, 2, 3]);
  await enter(page, 'Most rounds', '2');
  assert.deepEqual(await seen(), [0, 1]);

  await changeType(page, 'toggle-sequential-mi');
  await page.keyboard.press('Escape');
  await enter(page, 'Loop cardinality', '3');
  assert.deepEqual(await seen(), [0, 1, 2]);
  await enter(page, 'Loop cardinality', '');
  await enter(page, 'Collection', 'names');
  await enter(page, 'Item variable', 'who');
  await enter(page, 'Script', 'seen.push(who)');
  assert.deepEqual(await seen(), ['a', 'b']);
  await enter(page, 'Completion condition', 'seen.length === 1');
  assert.deepEqual(await seen(), ['a']);
});

test('text goes to the element it was typed for, when another is clicked', async (t) => {
  const { page } = await openSite(t);
  await element(page, 'pack').click();
  await field(page, 'Name').fill('Wrap it');
  await element(page, 'review').click();
  await shown(page, 'review');
  assert.equal(await field(page, 'Name').inputValue(), 'Review the order');
  assert.match(await currentXml(page), /id="pack" name="Wrap it"/);
});

test('names are shown as text', async (t) => {
  const { page } = await openSite(t);
  const markup = '<b id=bold>bold</b>';
  await openModel(page, example('link').replace('"Knead"', `"${markup.replaceAll('<', '&lt;')}"`), `${markup}.bpmn`);
  await select(page, 'knead');
  assert.equal(await field(page, 'Name').inputValue(), markup);
  assert.equal(await page.locator('#selected :checked').textContent(), `Task: ${markup}`);
  assert.equal(await page.innerText('#file-name'), `${markup}.bpmn`);
  await openModel(page, '', markup);
  assert.ok((await page.innerText('#notice')).includes(markup));
  assert.equal(await page.locator('#bold').count(), 0);
});

test('a diagram is drawn with the keyboard alone', async (t) => {
  const { page } = await openSite(t);
  const tabTo = async (target, key = 'Tab') => {
    for (let presses = 0; !(await target.evaluate((node) => node === document.activeElement)); presses++) {
      assert.ok(presses < 30, `${key} does not reach ${target}`);
      await page.keyboard.press(key);
    }
  };
  await tabTo(button(page, 'New'));
  await page.keyboard.press('Enter');
  await element(page, 'pack').waitFor({ state: 'detached' });
  await tabTo(field(page, 'Element'));
  await page.keyboard.press('ArrowDown');
  await tabTo(button(page, 'Append a task'));
  await page.keyboard.press('Enter');
  // The modeler opens the new task's label for editing.
  await page.keyboard.type('Think');
  await page.keyboard.press('Enter');
  await tabTo(button(page, 'Append a gateway'));
  await page.keyboard.press('Enter');
  await shown(page, await page.inputValue('#selected'));
  await tabTo(field(page, 'Name'), 'Shift+Tab');
  await page.keyboard.type('Done?');
  await tabTo(field(page, 'Connect to'));
  await page.keyboard.press('ArrowDown');
  // The verifier may answer at any moment, and the panel is then drawn anew.
  await page.evaluate(() => window.modeler.get('eventBus').fire('verification.diagnosed', { diagnostics: [] }));
  await tabTo(button(page, 'Connect'));
  await page.keyboard.press('Enter');
  const flows = (await page.locator('#selected option').allTextContents()).filter((text) => text.includes('→'));
  assert.deepEqual(flows, ['Start event → Think', 'Think → Done?', 'Done? → Think']);
});
