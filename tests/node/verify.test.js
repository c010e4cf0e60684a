import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { verify } from 'bpmn-wasm/verify';
import { flow, line, model, task } from './support.js';

const block = (id, split, join, condition) =>
  model(
    id,
    `<startEvent id="start"/><${split}Gateway id="split"/>${task('a')}${task('b')}`,
    `<${join}Gateway id="join"/>`,
    `<endEvent id="end"/>${flow('start', 'split')}${flow('split', 'a', condition)}${flow('split', 'b')}`,
    flow('a', 'join') + flow('b', 'join') + flow('join', 'end'),
  );

const sound = block('p', 'parallel', 'parallel');
const stuck = block('p', 'exclusive', 'parallel', 'amount > 100');
const caller = line('main', '<callActivity id="call" calledElement="p"/>');

/** A signal makes the order of all tasks matter, so this has millions of states. */
const huge = model(
  'p',
  '<startEvent id="start"/><endEvent id="end"><signalEventDefinition/></endEvent>',
  flow('start', 'end'),
  ...Array.from({ length: 30 }, (_, at) => task(`t${at}`) + flow('start', `t${at}`)),
);

test('a finding has its cause, position and trace', async () => {
  const { verdict, findings, assumptions } = await verify(stuck);
  assert.equal(verdict, 'unsound');
  const [{ message, ...finding }] = findings;
  assert.match(message, /'join' waits for ever .* 'split' takes only one/);
  assert.deepEqual(finding, {
    kind: 'deadlock',
    code: 'DEADLOCK',
    severity: 'error',
    elementId: 'join',
    line: 3,
    column: 1,
    elements: ['join', 'split'],
    details: { processId: 'p', source: '0', split: 'split', replaceWith: 'exclusiveGateway' },
    trace: [
      { elementId: 'start', flows: ['start-split'] },
      { elementId: 'split', flows: ['split-a'] },
      { elementId: 'a', flows: ['a-join'] },
    ],
  });
  assert.deepEqual(
    assumptions.map(({ code }) => code),
    ['UNKNOWN_DATA'],
  );
});

test('several sources, as text or bytes, are verified together', async () => {
  assert.equal((await verify([caller, Buffer.from(sound)])).verdict, 'sound');
  assert.equal((await verify([caller, Buffer.from(stuck)])).findings[0].details.source, '1');
});

test('maxStates cuts the search short', async () => {
  const { verdict, states, findings } = await verify(huge, { maxStates: 50 });
  assert.deepEqual({ verdict, states, findings }, { verdict: 'unknown', states: 50, findings: [] });
});

test('it reports progress, lets other tasks run, and can be aborted', async () => {
  const controller = new AbortController();
  const seen = [];
  const onProgress = ({ states }) => seen.push(states) === 2 && setTimeout(() => controller.abort());
  const { verdict, states } = await verify(huge, { maxStates: 10_000_000, signal: controller.signal, onProgress });
  assert.equal(verdict, 'unknown');
  assert.ok(seen[0] > 0 && seen[0] < states);
  assert.equal(seen.at(-1), states);
  assert.equal((await verify(sound, { signal: AbortSignal.abort() })).verdict, 'unknown');
});

test('bad input is refused by name', async () => {
  await assert.rejects(verify([sound, '<definitions']), { code: 'INVALID_MODEL', details: { source: '1' } });
  await assert.rejects(verify(sound, { process: 'other' }), { code: 'NOT_FOUND' });
  await assert.rejects(verify(sound, { maxStates: 0 }), { details: { option: 'options.maxStates' } });
  for (const source of [[], [sound, stuck], 5]) await assert.rejects(verify(source), { code: 'INVALID_ARGUMENT' });
});

const folder = mkdtempSync(join(tmpdir(), 'bpmn-wasm-verify-'));
after(() => rmSync(folder, { recursive: true }));
for (const [name, xml] of Object.entries({ sound, stuck, caller, huge, broken: '<definitions' })) {
  writeFileSync(join(folder, `${name}.bpmn`), xml);
}
const program = fileURLToPath(new URL('../../pkg/dist/cli/main.js', import.meta.url));
const cli = (...args) => spawnSync(process.execPath, [program, 'verify', ...args], { cwd: folder, encoding: 'utf8' });

test('the command prints each finding in its file, with the trace', () => {
  const { status, stdout } = cli('caller.bpmn', 'stuck.bpmn');
  assert.equal(status, 1);
  assert.match(stdout, /^stuck\.bpmn:3:1: error DEADLOCK: .* \[join\]\n {2}trace: start, start, split, a\n/);
  assert.match(stdout, /caller\.bpmn, stuck\.bpmn: unsound \(\d+ states\)\n$/);
  const { verdict, findings } = JSON.parse(cli('--json', 'caller.bpmn', 'stuck.bpmn').stdout);
  assert.deepEqual([verdict, findings[0].file, findings[0].kind], ['unsound', 'stuck.bpmn', 'deadlock']);
});

test('the exit code of the command tells the verdict', () => {
  const cases = [
    [0, 'sound.bpmn'],
    [1, 'broken.bpmn'],
    [2, 'missing.bpmn'],
    [2, 'sound.bpmn', '--process', 'other'],
    [2, 'sound.bpmn', '--max-states', 'many'],
    [3, 'huge.bpmn', '--max-states', '50'],
  ];
  for (const [status, ...args] of cases) assert.equal(cli(...args).status, status, args.join(' '));
});
