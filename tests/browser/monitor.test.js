import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { before, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { createEngine } from 'bpmn-wasm';
import { build } from 'vite';
import { openSite } from './support.js';

// It allows neither WebAssembly nor inline styles.
const headers = { 'Content-Security-Policy': "default-src 'self'; img-src data:" };
let files;

before(async () => {
  const root = fileURLToPath(new URL('monitor', import.meta.url));
  ({ output: files } = await build({ root, base: './', logLevel: 'error', build: { write: false, minify: false } }));
});

async function openMonitor(t, config = { timeZone: 'Asia/Tokyo' }) {
  const { page } = await openSite(t, { locale: 'en-GB' });
  await page.route('**/monitor/**', (route) => {
    const file = files.find(({ fileName }) => route.request().url().endsWith(fileName));
    const contentType = { html: 'text/html', js: 'text/javascript', css: 'text/css' }[file.fileName.split('.').at(-1)];
    return route.fulfill({ headers, contentType, body: Buffer.from(file.code ?? file.source) });
  });
  await page.goto(new URL('monitor/index.html', page.url()).href);
  await page.evaluate((config) => globalThis.create(config), config);
  const show = async (engine, id = 'one') =>
    page.evaluate((json) => globalThis.monitor.show(JSON.parse(json)), JSON.stringify(await engine.inspect(id)));
  const marked = (marker) =>
    page.$$eval(`.djs-element.bw-monitor-${marker}`, (all) =>
      all
        .map(({ dataset }) => dataset.elementId)
        .filter((id) => !id.endsWith('_label'))
        .sort()
        .join(' '),
    );
  const badges = (kind) =>
    page.$$eval(`.bw-monitor-badge.bw-monitor-${kind}`, (all) =>
      Object.fromEntries(all.map((badge) => [badge.closest('.djs-overlays').dataset.containerId, badge.textContent])),
    );
  const rows = (name) => page.getByRole('list', { name }).getByRole('listitem').allTextContents();
  return { page, show, marked, badges, rows };
}

const example = (file) => readFileSync(new URL(`../../examples/approvals/${file}`, import.meta.url));

async function purchase(options) {
  const engine = await createEngine({ clock: 'manual', history: true, onFault: 'incident', ...options });
  await engine.deploy(example('approvers.dmn'));
  await engine.deploy(example('purchase.bpmn'));
  engine.start('purchase', { total: 900, note: '<img src=x>' }, { id: 'one', by: '<b>clerk</b>' });
  return engine;
}

/** Draws the flow nodes in a row. What `inner` names is on the plane of the collapsed sub-process `sub`. */
function drawn(body, outer, inner = []) {
  const shapes = (ids) =>
    ids.map(
      (id, at) =>
        `<d:BPMNShape bpmnElement="${id}"><c:Bounds x="${at * 150}" y="0" width="100" height="80"/></d:BPMNShape>`,
    );
  const plane = (id, ids) =>
    ids.length > 0
      ? `<d:BPMNDiagram id="d_${id}"><d:BPMNPlane bpmnElement="${id}">${shapes(ids).join('')}</d:BPMNPlane></d:BPMNDiagram>`
      : '';
  return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:d="http://www.omg.org/spec/BPMN/20100524/DI"
    xmlns:c="http://www.omg.org/spec/DD/20100524/DC"><process id="p">${body}</process>${plane('p', outer)}${plane('sub', inner)}</definitions>`;
}

async function started(xml, options) {
  const engine = await createEngine({ history: true, onFault: 'incident', ...options });
  await engine.deploy(xml);
  engine.start('p', {}, { id: 'one' });
  return engine;
}

test('it shows the path, the tokens, the waits and the variables, and brings no WebAssembly', async (t) => {
  const { page, show, marked, badges, rows } = await openMonitor(t);
  const engine = await purchase({ handlers: { remind() {} } });
  await engine.advance('P2D');
  await show(engine);
  assert.equal(await marked('passed'), 'f1 f2 f5 f6 large morning needed remind reminded requested route');
  assert.deepEqual(await badges('tokens'), { approve: '1' });
  assert.deepEqual(await badges('passes'), { morning: '×2', remind: '×2', reminded: '×2' });
  assert.deepEqual((await rows('Waiting for')).sort(), [
    'Approve the purchaseOffered to managers, due 4 Jan 1970, 09:00:00',
    'Working days, 09:00 in BerlinUntil 5 Jan 1970, 17:00:00',
  ]);
  assert.deepEqual((await rows('Variables')).sort(), ['approvers "managers"', 'note "<img src=x>"', 'total 900']);
  assert.equal((await rows('Time line'))[0], 'Instance started1 Jan 1970, 09:00:00 · <b>clerk</b>');
  assert.equal(await page.locator('.bw-monitor img').count(), 0);
  assert.deepEqual(
    files.filter((file) => /\.wasm$/.test(file.fileName) || /WebAssembly\./.test(file.code ?? '')),
    [],
  );
});

test('the time line steps back, stays there through a refresh, and returns to the present', async (t) => {
  const { page, show, marked, badges, rows } = await openMonitor(t);
  const engine = await purchase();
  engine.instance('one').setVariables({ total: 800 });
  engine.complete(engine.tasks().items[0].id, { decision: 'approve' });
  await show(engine);
  await page.getByRole('button', { name: 'Approve the purchase: began' }).click();
  const assertPast = async () => {
    assert.deepEqual(await badges('tokens'), { approve: '1' });
    assert.equal(await marked('current'), 'approve');
    assert.equal(await marked('passed'), 'f1 f2 large needed requested route');
    assert.ok((await rows('Variables')).includes('total 900'));
  };
  await assertPast();
  const seq = await page.evaluate(() => globalThis.monitor.seq);

  engine.instance('one').cancel();
  await show(engine);
  await assertPast();
  assert.equal(await page.getByRole('status').textContent(), 'active');
  await page.getByRole('button', { name: 'Step forward' }).click();
  assert.ok((await rows('Variables')).includes('total 800'));
  await page.getByRole('slider').press('ArrowLeft');
  await assertPast();

  await page.getByRole('button', { name: 'Go to the present' }).click();
  assert.equal(await page.getByRole('status').textContent(), 'terminated');
  assert.deepEqual([await badges('tokens'), await marked('cancelled')], [{}, 'order']);
  await page.evaluate((seq) => globalThis.monitor.seek(seq), seq);
  await assertPast();
});

test("a decision's step names its own rules, and not those of the decisions that it requires", async (t) => {
  const { show, rows } = await openMonitor(t);
  const inspection = await (await purchase()).inspect('one');
  const event = inspection.events.find(({ type }) => type === 'decision.evaluated');
  event.rules = ['required', 'approvers', 'approvers'].map((decisionId, at) => ({ decisionId, number: at + 1 }));
  await show({ inspect: () => inspection });
  assert.match((await rows('Time line')).join(), /Find who approves: matched rule 2, 3/);
});

test('without a history it shows the present', async (t) => {
  const { page, show, marked, badges } = await openMonitor(t);
  await show(await purchase({ history: false }));
  assert.deepEqual([await badges('tokens'), await marked('passed')], [{ approve: '1' }, '']);
  await page.getByText('No history').waitFor();
});

test('a token that a restore has undone is gone', async (t) => {
  const { show, badges } = await openMonitor(t);
  const engine = await purchase();
  const snapshot = engine.snapshot();
  await engine.advance('P1D');
  await show(engine);
  assert.deepEqual(await badges('tokens'), { approve: '1', remind: '1' });
  await engine.restore(snapshot);
  await show(engine);
  assert.deepEqual(await badges('tokens'), { approve: '1' });
});

test('after a restore has set seq back, the chosen step stays through a refresh', async (t) => {
  const { page, show } = await openMonitor(t);
  const engine = await purchase();
  const snapshot = engine.snapshot();
  for (const total of [1, 2, 3]) engine.instance('one').setVariables({ total });
  await engine.restore(snapshot);
  for (const note of ['a', 'b']) engine.instance('one').setVariables({ note });
  await show(engine);
  const chosen = () => page.locator('[aria-current=step] span').first().textContent();
  for (const name of ['Set total', 'Set note']) {
    await page.getByRole('button', { name }).first().click();
    await show(engine);
    assert.equal(await chosen(), name);
  }
  await page.evaluate(() => globalThis.monitor.seek(globalThis.monitor.seq));
  assert.equal(await chosen(), 'Set note');
});

test('a past step lacks the variable that a script had removed', async (t) => {
  const { page, show, rows } = await openMonitor(t);
  const script =
    '<scriptTask id="tidy" name="tidy" scriptFormat="javascript" camunda:asyncBefore="true"><script>execution.removeVariable("card")</script></scriptTask>';
  const xml = drawn(script, ['tidy']).replace('<definitions', '$& xmlns:camunda="http://camunda.org/schema/1.0/bpmn"');
  const engine = await createEngine({ history: true });
  await engine.deploy(xml);
  await engine.start('p', { card: 4111, total: 9 }, { id: 'one' }).finished;
  await show(engine);
  await page.getByRole('button', { name: 'tidy: began' }).click();
  assert.deepEqual(await rows('Variables'), ['card 4111', 'total 9']);
  await page.getByRole('button', { name: 'tidy: completed' }).click();
  assert.deepEqual(await rows('Variables'), ['total 9']);
});

test('a call activity says what it waits for, and is marked when its process fails', async (t) => {
  const { page, show, marked, rows } = await openMonitor(t);
  const body = '<callActivity id="call" name="Bill" calledElement="billing"/><task id="work"/>';
  const called = '<process id="billing"><serviceTask id="work"/></process>';
  const engine = await started(drawn(body, ['call', 'work']).replace('<process', `${called}$&`), { onFault: 'fail' });
  await show(engine);
  assert.deepEqual(await rows('Waiting for'), ['BillUntil the called process ends']);
  const [job] = engine.waiting();
  engine.fail(job.id, new Error('broken'));
  await show(engine);
  assert.equal(await marked('problem'), 'call');
  await show(engine, job.instanceId);
  await page.getByText('called by one').waitFor();
});

test('a collapsed sub-process shows the incident inside it, and a failed instance where it failed', async (t) => {
  const { page, show, marked, rows } = await openMonitor(t);
  const xml = drawn('<subProcess id="sub"><serviceTask id="work"/></subProcess>', ['sub'], ['work']);
  const handlers = { work: () => assert.fail('broken') };
  await show(await started(xml, { handlers }));
  assert.equal(await marked('problem'), 'sub');
  assert.match((await rows('Waiting for'))[0], /JOB_FAILED.*broken/);
  await page.getByRole('list', { name: 'Waiting for' }).getByRole('button').click();
  await page.locator('.bw-monitor-problem[data-element-id=work]').waitFor();

  await show(await started(xml, { handlers, onFault: 'fail' }));
  assert.deepEqual([await marked('problem'), await page.getByRole('status').textContent()], ['work', 'failed']);
});

for (const history of [true, false]) {
  test(`tokens are counted at iterations and at a join, with history: ${history}`, async (t) => {
    const { show, badges, rows } = await openMonitor(t);
    const flows = ['fork many', 'fork join', 'many join'].map((ends) => ends.split(' '));
    const body = `<parallelGateway id="fork"/><parallelGateway id="join"/><startEvent id="s"/>
      <userTask id="many"><multiInstanceLoopCharacteristics><loopCardinality>500</loopCardinality></multiInstanceLoopCharacteristics></userTask>
      ${[['s', 'fork'], ...flows].map(([from, to]) => `<sequenceFlow id="${from}_${to}" sourceRef="${from}" targetRef="${to}"/>`).join('')}`;
    await show(await started(drawn(body, ['fork', 'many', 'join']), { history }));
    assert.deepEqual(await badges('tokens'), { many: '500', join: '1' });
    assert.equal((await rows('Waiting for')).at(-1), 'and 401 more');
    assert.equal((await rows('Time line')).length, history ? 100 : 0);
  });
}

test('a model that is not drawn still has its panel, and the next one has its diagram', async (t) => {
  const { page, show, badges, rows } = await openMonitor(t);
  await show(await purchase());
  await show(await started(drawn('<userTask id="ask" name="Ask"/>', [])));
  await page.getByText('The diagram cannot be shown').waitFor();
  assert.deepEqual([await rows('Waiting for'), await page.locator('.djs-shape').count()], [['AskUser task'], 0]);
  await show(await purchase());
  assert.deepEqual(await badges('tokens'), { approve: '1' });
});

test('of calls that overlap the last one wins, clear removes all, and what is no inspection is refused', async (t) => {
  const { page, badges, marked } = await openMonitor(t, { panel: false });
  const engines = [await purchase(), await started(drawn('<userTask id="ask"/>', ['ask']))];
  const json = JSON.stringify(await Promise.all(engines.map((engine) => engine.inspect('one'))));
  await page.evaluate((json) => Promise.all(JSON.parse(json).map((one) => globalThis.monitor.show(one))), json);
  assert.deepEqual([await badges('tokens'), await page.locator('.bw-monitor').count()], [{ ask: '1' }, 0]);
  await page.evaluate(() => globalThis.monitor.clear());
  assert.deepEqual([await badges('tokens'), await marked('active')], [{}, '']);
  assert.equal(
    await page.evaluate(() => globalThis.monitor.show(undefined).catch(({ code }) => code)),
    'INVALID_ARGUMENT',
  );
});
