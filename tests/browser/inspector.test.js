import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engineWith } from '../node/support.js';
import { button, currentXml, enter, example, field, select, vendorFile } from './editing.js';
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
  await field(page, 'Timer').selectOption('At a date');
  await enter(page, 'Time', '2031-01-01T00:00:00Z');
  await select(page, 'paid');
  await enter(page, 'Message name', 'transfer');
  await enter(page, 'Correlation key', 'number');
  const order = await run(t, page, 'orderProcess', { quantity: 2 });
  assert.equal(waitAt(order, 'late').due, Date.parse('2031-01-01T00:00:00Z'));
  assert.deepEqual([waitAt(order, 'paid').name, waitAt(order, 'paid').key], ['transfer', 'A3']);

  await select(page, 'large-review');
  await enter(page, 'Condition', 'missing < 1');
  assert.equal((await run(t, page, 'orderProcess', { quantity: 2 })).error.elementId, 'large-review');
});

test('making a flow the default removes its condition, and one undo brings both back', async (t) => {
  const { page } = await openSite(t);
  const before = await currentXml(page);
  await select(page, 'large-review');
  await field(page, 'Default flow').check();
  assert.match(await currentXml(page), /default="large-review"/);
  assert.doesNotMatch(await currentXml(page), /conditionExpression/);
  assert.equal(await field(page, 'Condition').count(), 0);
  await page.keyboard.press('Control+z');
  assert.equal(await currentXml(page), before);
  assert.equal(await field(page, 'Condition').inputValue(), 'total > 1000');
  assert.equal(await page.isDisabled('#undo'), true);
  await page.click('#redo');
  assert.equal(await field(page, 'Default flow').isChecked(), true);
});

test("a conditional event's condition is edited", async (t) => {
  const { page } = await openSite(t, { hash: '#conditional' });
  await select(page, 'cheap');
  await enter(page, 'Condition', 'price < 200');
  assert.equal((await run(t, page, 'conditionalProcess', { price: 120 })).status, 'completed');
});

test('naming a signal leaves the others alone, and the same name shares it again', async (t) => {
  const { page } = await openSite(t, { hash: '#signal' });
  await select(page, 'heard');
  await enter(page, 'Signal name', 'whistle');
  assert.equal(waitAt(await run(t, page, 'runner'), 'heard').name, 'whistle');
  await select(page, 'fire');
  assert.equal(await field(page, 'Signal name').inputValue(), 'shot');
  await enter(page, 'Signal name', 'whistle');
  const references = (await currentXml(page)).match(/signalRef="[^"]+"/g);
  assert.deepEqual(references, [references[0], references[0]]);
});

test('a newly named error is caught only under its own code', async (t) => {
  const { page } = await openSite(t, { hash: '#error' });
  const outcome = async () => (await run(t, page, 'errorProcess', { balance: 0, amount: 1 })).status;
  await select(page, 'declined');
  await enter(page, 'Error name', 'Stolen');
  assert.equal(await outcome(), 'failed');
  await enter(page, 'Error code', 'CARD_DECLINED');
  assert.equal(await outcome(), 'completed');
});

test('an activity repeats by count, by collection or in a loop', async (t) => {
  const { page } = await openSite(t);
  const seen = async () => (await run(t, page, 'process', { seen: [], names: ['a', 'b'] })).variables.seen;
  await openModel(page, vendorFile('<scriptTask id="work"><script>seen.push(loopCounter)</script></scriptTask>'));
  await select(page, 'work');
  await field(page, 'Repeat').selectOption('Loop');
  await enter(page, 'Loop condition', 'loopCounter < 4');
  assert.deepEqual(await seen(), [0, 1, 2, 3]);
  await enter(page, 'Most rounds', '2');
  assert.deepEqual(await seen(), [0, 1]);

  await field(page, 'Repeat').selectOption('Multi-instance, sequential');
  await enter(page, 'Number of instances', '3');
  assert.deepEqual(await seen(), [0, 1, 2]);
  await enter(page, 'Number of instances', '');
  await enter(page, 'Collection', 'names');
  await enter(page, 'Item variable', 'who');
  await enter(page, 'Script', 'seen.push(who)');
  assert.deepEqual(await seen(), ['a', 'b']);
  await enter(page, 'Completion condition', 'seen.length === 1');
  assert.deepEqual(await seen(), ['a']);
});

test('settings that Camunda keeps in extensions are edited there', async (t) => {
  const { page } = await openSite(t);
  const extended = (content) => `<extensionElements>${content}</extensionElements>`;
  const repeated = (loop) =>
    `<task id="work"><multiInstanceLoopCharacteristics${loop}</multiInstanceLoopCharacteristics></task>`;
  const message = `<message id="m" name="m">${extended('<zeebe:subscription correlationKey="=old"/>')}</message>`;
  for (const [label, activity, roots] of [
    ['Correlation key', '<receiveTask id="work" messageRef="m"/>', message],
    [
      'Script',
      `<scriptTask id="work">${extended('<zeebe:script expression="=old" resultVariable="r"/>')}</scriptTask>`,
    ],
    ['Collection', repeated(`>${extended('<zeebe:loopCharacteristics inputCollection="=old"/>')}`)],
    ['Collection', repeated(' camunda:collection="=old">')],
  ]) {
    await openModel(page, vendorFile(activity, roots));
    const before = await currentXml(page);
    await select(page, 'work');
    await enter(page, label, '=new');
    assert.equal(await currentXml(page), before.replace('=old', '=new'));
    await page.click('#undo');
    assert.equal(await currentXml(page), before);
    await page.click('#save');
  }
});

test('text goes to the element it was typed for, when another is clicked', async (t) => {
  const { page } = await openSite(t);
  await element(page, 'pack').click();
  await field(page, 'Name').fill('Wrap it');
  await element(page, 'review').click();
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
  await tabTo(field(page, 'Name'), 'Shift+Tab');
  await page.keyboard.type('Done?');
  await tabTo(field(page, 'Connect to'));
  await page.keyboard.press('ArrowDown');
  await tabTo(button(page, 'Connect'));
  await page.keyboard.press('Enter');
  const flows = (await page.locator('#selected option').allTextContents()).filter((text) => text.includes('→'));
  assert.deepEqual(flows, ['Start event → Think', 'Think → Done?', 'Done? → Think']);
});
