import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';

const require = createRequire(import.meta.url);
const manifest = require('bpmn-wasm/package.json');
const program = require.resolve(`../../${manifest.bin['bpmn-wasm']}`);
const order = require.resolve('bpmn-wasm/examples/order.bpmn');
const folder = mkdtempSync(join(tmpdir(), 'bpmn-wasm-cli-'));
after(() => rmSync(folder, { recursive: true }));

const cli = (...args) => spawnSync(process.execPath, [program, ...args], { cwd: folder, encoding: 'utf8' });

function save(name, content) {
  writeFileSync(join(folder, name), content);
  return name;
}

const flow = (from, to) => `<sequenceFlow id="${from}-${to}" sourceRef="${from}" targetRef="${to}"/>`;
const processOf = (id, body) => `<process id="${id}" isExecutable="true">\n${body}\n</process>`;
const definitions = (body) => `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">${body}</definitions>`;
/** A process that starts and goes to the element `work`, which is on line 2. */
const model = (work) => definitions(processOf('p', `${work}\n<startEvent id="start"/>${flow('start', 'work')}`));

const plain = save('plain.bpmn', model('<task id="work"/>'));
const broken = save('broken.bpmn', model(`<task id="work"/>\n  ${flow('work', 'nowhere')}`));

test('run prints the trace, the tasks it completed itself and the variables', () => {
  const { status, stdout } = cli(
    'run',
    save('user.bpmn', model('<userTask id="work" name="Sign&#10;it"/>')),
    '--var',
    'n=1',
  );
  assert.deepEqual(stdout.split('\n'), [
    'started    process [p]',
    'passed     startEvent [start]',
    'auto       completing user task with no result [work]',
    'passed     userTask "Sign it" [work]',
    '',
    'status     completed',
    'variables  {"n":1}',
    '',
  ]);
  assert.equal(status, 0);
});

test('run tells an agent that it is done', () => {
  const job = '<taskDefinition xmlns="http://camunda.org/schema/zeebe/1.0" type="agent"/>';
  const agent = `<adHocSubProcess id="work"><extensionElements>${job}</extensionElements><task id="tool"/></adHocSubProcess>`;
  const { status, stdout } = cli('run', save('agent.bpmn', model(agent)));
  assert.match(stdout, /^auto +completing job "agent"/m);
  assert.equal(status, 0);
});

test('run ends with what is still awaited', () => {
  const { status, stdout } = cli('run', order, '--var', 'quantity=3', '--var', 'unitPrice=450');
  assert.match(stdout, /^condition +total > 1000 is true/m);
  assert.match(stdout, /^auto +completing job "invoice"/m);
  assert.match(stdout, /^awaiting +message "payment" at intermediateCatchEvent "Payment received" \[paid\]$/m);
  assert.match(stdout, /^awaiting +tokens on paymentDone at .*\[join\]$/m);
  assert.equal(status, 3);
});

test('a variable is JSON where it can be, and otherwise text', () => {
  const assignments = ['n=1.5', 'list=[true,null]', 'quoted="7"', 'text=a=b', 'empty=', '__proto__={"a":1}'];
  const { stdout } = cli('run', plain, '--json', ...assignments.flatMap((assignment) => ['--var', assignment]));
  const expected = { n: 1.5, list: [true, null], quoted: '7', text: 'a=b', empty: '', ['__proto__']: { a: 1 } };
  assert.deepEqual(JSON.parse(stdout).variables, expected);
});

test('--json gives the outcome and the trace as one object', () => {
  const { status, waiting, trace } = JSON.parse(
    cli('run', save('job.bpmn', model('<serviceTask id="work"/>')), '--json').stdout,
  );
  assert.deepEqual([status, waiting], ['completed', []]);
  assert.equal(trace.find(({ type }) => type === 'auto.completed').wait.elementId, 'work');
  assert.equal(trace.at(-1).type, 'instance.completed');
});

test('a failed instance is reported with its code and element', () => {
  const { status, stdout } = cli('run', order);
  assert.match(stdout, /^error +EXPRESSION_FAILED: .*quantity.*\[price\]$/m);
  assert.equal(status, 1);
});

test('an endless loop of jobs is stopped', () => {
  const file = save(
    'loop.bpmn',
    model(`<serviceTask id="work"/><task id="again"/>${flow('work', 'again')}${flow('again', 'work')}`),
  );
  for (const [args, rounds] of [
    [[], 1000],
    [['--max-rounds', '4'], 4],
  ]) {
    const { status, stdout } = cli('run', file, ...args);
    assert.equal(stdout.match(/^auto /gm).length, rounds);
    assert.match(stdout, /stopped at --max-rounds/);
    assert.equal(status, 3);
  }
});

test('a file with several processes needs --process', () => {
  const file = save(
    'two.bpmn',
    definitions(processOf('a', '<startEvent id="sa"/>') + processOf('b', '<startEvent id="sb"/>')),
  );
  const undecided = cli('run', file);
  assert.match(undecided.stderr, /--process: a, b/);
  assert.equal(undecided.status, 2);
  assert.match(cli('run', file, '--process', 'b').stdout, /^started +process \[b\]/);
});

const discount = save(
  'discount.dmn',
  `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/"><decision id="discount">
    <literalExpression><text>total / 10</text></literalExpression></decision></definitions>`,
);
const caller = save('caller.bpmn', model('<callActivity id="work" name="Get a price" calledElement="pricing"/>'));
const pricing = save(
  'pricing.bpmn',
  definitions(
    processOf(
      'pricing',
      `<businessRuleTask id="work" name="Decide"><extensionElements>
        <calledDecision xmlns="http://camunda.org/schema/zeebe/1.0" decisionId="discount" resultVariable="saved"/>
      </extensionElements></businessRuleTask>`,
    ),
  ),
);

test('run takes the files of called processes and decisions, in any order', () => {
  const { status, stdout, stderr } = cli('run', caller, pricing, discount, '--var=total=50');
  assert.match(stdout, /"Decide" \[work\]\n.*"Get a price" \[work\]\n\n.*completed\n.*"saved":5/);
  assert.deepEqual([status, stderr], [0, '']);
  assert.equal(cli('run', discount, pricing, caller, '--var=total=50').stdout, stdout);
  assert.match(cli('run', caller, pricing, discount, '--process=pricing').stdout, /^started +process \[pricing\]/);
});

test('run names the file of each error and warning', () => {
  const refused = JSON.parse(cli('run', pricing, broken, '--json').stdout);
  assert.deepEqual([refused.errors.map(({ file }) => file), refused.warnings], [[broken], []]);
  const { error, warnings } = JSON.parse(cli('run', caller, pricing, '--json').stdout);
  assert.deepEqual(
    [error.code, ...warnings.map(({ file, code }) => `${file} ${code}`)],
    ['NOT_FOUND', 'pricing.bpmn NOT_FOUND'],
  );
});

test('check holds several files against each other', () => {
  assert.equal(cli('check', caller).stdout, 'caller.bpmn: ok\n');
  assert.equal(cli('check', discount, caller, pricing).stdout, 'discount.dmn: ok\ncaller.bpmn: ok\npricing.bpmn: ok\n');
  const { status, stdout } = cli('check', caller, plain);
  assert.deepEqual(stdout.split('\n'), [
    "caller.bpmn:2:1: warning NOT_FOUND: none of the files defines the process 'pricing' [work]",
    "plain.bpmn: warning DUPLICATE_ID: the process 'p' is in caller.bpmn too [p]",
    '',
  ]);
  assert.equal(status, 0);
});

test('--start-event chooses where to begin', () => {
  const file = save('starts.bpmn', definitions(processOf('p', '<startEvent id="first"/><startEvent id="second"/>')));
  assert.deepEqual(cli('run', file, '--start-event', 'second').stdout.match(/^passed.*/gm), [
    'passed     startEvent [second]',
  ]);
});

test('run refuses a model with errors, in both forms', () => {
  const text = cli('run', broken);
  assert.match(text.stderr, /^broken\.bpmn:3:3: error /);
  assert.deepEqual([text.status, text.stdout], [1, '']);
  const { status, errors } = JSON.parse(cli('run', broken, '--json').stdout);
  assert.deepEqual([status, errors[0].elementId], ['invalid', 'work-nowhere']);
});

test('a file is read in the encoding that it declares', () => {
  const xml = `<?xml version="1.0" encoding="ISO-8859-1"?>${model('<task id="work" name="Prüfung"/>')}`;
  assert.match(cli('run', save('latin.bpmn', Buffer.from(xml, 'latin1'))).stdout, /"Prüfung"/);
});

test('control characters from a model or a variable never reach the terminal', () => {
  const file = save('hostile.bpmn', model('<task id="work" name="a&#x9b;2J&#x202e;b"/>'));
  const value = '\u001b[2J\u009b';
  const text = cli('run', file, '--var', `v=${value}`).stdout;
  const json = cli('run', file, '--var', `v=${value}`, '--json').stdout;
  assert.ok(text.includes(String.raw`"a\u009b2J\u202eb"`));
  assert.match(text + json, /^[ -~\n]+$/);
  assert.equal(JSON.parse(json).variables.v, value);
});

test('check reports every file, with the position of each error', () => {
  const { status, stdout } = cli('check', broken, plain);
  assert.match(stdout, /^broken\.bpmn:3:3: error [A-Z_]+: .*nowhere.* \[work-nowhere\]\nplain\.bpmn: ok\n$/);
  assert.equal(status, 1);
});

test('check takes DMN too', () => {
  const decision = (text) => `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/"><decision id="d">
<literalExpression><text>${text}</text></literalExpression></decision></definitions>`;
  const { status, stdout } = cli('check', save('bad.dmn', decision('1 + )')), save('good.dmn', decision('1')));
  assert.match(stdout, /^bad\.dmn:2:30: error INVALID_EXPRESSION: .*\[d\]\ngood\.dmn: ok\n$/);
  assert.equal(status, 1);
});

test('check prints warnings and still succeeds', () => {
  const ignored =
    '<sequenceFlow id="f" sourceRef="work" targetRef="end"><conditionExpression>false</conditionExpression></sequenceFlow>';
  const { status, stdout } = cli(
    'check',
    save('warned.bpmn', model(`<parallelGateway id="work"/><endEvent id="end"/>${ignored}`)),
  );
  assert.match(stdout, /^warned\.bpmn:2:\d+: warning [A-Z_]+: .*\[f\]$/m);
  assert.equal(status, 0);
});

test('check goes on after a file that it cannot read', () => {
  const { status, stdout, stderr } = cli('check', 'missing.bpmn', plain);
  assert.match(stderr, /cannot read missing\.bpmn/);
  assert.deepEqual([status, stdout], [2, 'plain.bpmn: ok\n']);
});

test('wrong usage gets one line and exit code 2', () => {
  const options = [
    '--jsno',
    '--var=novalue',
    '--var=n=1e999',
    '--max-rounds=many',
    '--process=x',
    '--start-event=x',
    plain,
  ];
  for (const args of [
    [],
    ['walk'],
    ['check'],
    ['run'],
    ['run', 'missing.bpmn'],
    ...options.map((one) => ['run', plain, one]),
  ]) {
    const { status, stdout, stderr } = cli(...args);
    assert.match(stderr, /^bpmn-wasm: .+\n$/, args.join(' '));
    assert.deepEqual([status, stdout], [2, ''], args.join(' '));
  }
});

test('run skips to a far timer without making an instance for each occurrence of a timer start', () => {
  const timer = (tag, text) => `<timerEventDefinition><${tag}>${text}</${tag}></timerEventDefinition>`;
  const body = `<startEvent id="start">${timer('timeCycle', 'R/PT1S')}</startEvent>${flow('start', 'wait')}
    <intermediateCatchEvent id="wait">${timer('timeDuration', 'PT1M')}</intermediateCatchEvent>`;
  const file = save('cycle.bpmn', definitions(processOf('p', body)));
  const { status, trace } = JSON.parse(cli('run', file, '--json').stdout);
  const all = (type) => trace.filter((step) => step.type === type);
  assert.deepEqual(all('auto.skipped'), [{ type: 'auto.skipped', milliseconds: 60_000 }]);
  assert.deepEqual([status, all('instance.started').length], ['completed', 2]);
});

test('--help and --version answer', () => {
  assert.equal(cli('--version').stdout, `${manifest.version}\n`);
  assert.match(cli('--help').stdout, /run FILE.*check FILE/s);
  for (const command of ['run', 'check', 'types']) {
    const { status, stdout } = cli(command, '--help');
    assert.match(stdout, new RegExp(`^Usage: bpmn-wasm ${command} .*Exit codes`, 's'));
    assert.equal(status, 0);
  }
});

const sketch = save(
  'sketch.bpmn',
  model(`<exclusiveGateway id="work"/><task id="fix"/><endEvent id="ok" name="All&#10;well"/>
    <receiveTask id="reply"/><endEvent id="bad"><errorEventDefinition/></endEvent>
    ${flow('work', 'fix')}${flow('fix', 'reply')}${flow('reply', 'ok')}${flow('work', 'bad')}`).replace(
    '"true"',
    '"false"',
  ),
);

test('check --simulate accepts a sketch that check refuses', () => {
  assert.deepEqual([cli('check', sketch).status, cli('check', '--simulate', sketch).status], [1, 0]);
});

test('simulate prints endings, durations and visits', () => {
  const { status, stdout } = cli('simulate', sketch, '--runs=4', '--weight=work-bad=0', '--task-duration=PT90M');
  assert.match(stdout, /^4 runs, seed 1\n\n share +runs +ending\n100.0% +4 +completed at "All well" \[ok\]\n/);
  assert.match(stdout, /p99 +max\n(1\.5 h\s+){7}/);
  assert.match(stdout, /^ +4 +1\.00 +\[fix\]\n +4 +1\.00 +"All well" \[ok\]\n/m);
  assert.equal(status, 0);
});

test('simulate --json prints the result, and the exit code tells the worst ending', () => {
  const { status, stdout } = cli('simulate', sketch, '--json', '--runs=50', '--duration=fix=1000..PT2S');
  const { runs, endings, durations } = JSON.parse(stdout);
  assert.deepEqual([status, runs, endings.map(({ kind }) => kind).sort()], [1, 50, ['completed', 'failed']]);
  assert.ok(durations.min >= 1000 && durations.min < durations.max && durations.max <= 2000);
  assert.equal(cli('simulate', sketch, '--runs=2', '--weight=work-bad=0', '--chance=reply=0').status, 3);
  assert.equal(cli('simulate', save('text.bpmn', 'text')).status, 1);
});

test('simulate names the flag that is wrong', () => {
  for (const flag of [
    '--runs=many',
    '--runs=0',
    '--weight=nowhere=1',
    '--chance=reply=2',
    '--duration=fix',
    '--task-duration=soon',
  ]) {
    const { status, stderr } = cli('simulate', sketch, flag);
    assert.equal(status, 2, flag);
    assert.match(stderr, new RegExp(`^bpmn-wasm: ${flag.split('=')[0]}\\b`));
  }
  assert.match(cli('simulate', '--help').stdout, /^Usage: bpmn-wasm simulate.*Exit codes/s);
});

test('diff prints what would be refused, and passes once that is mapped', () => {
  const before = save('before.bpmn', model('<userTask id="work"/>'));
  const renamed = save('renamed.bpmn', model('<userTask id="work"/>').replaceAll('work', 'job'));
  const { status, stdout } = cli('diff', before, renamed);
  assert.match(
    stdout,
    /^before.bpmn:2:1: error UNMAPPED_ELEMENT: .* such as 'job' \[work\]\n {2}in the position work\n/,
  );
  assert.equal(status, 1);
  assert.equal(JSON.parse(cli('diff', before, renamed, '--json').stdout).refusals[0].file, before);
  assert.equal(cli('diff', before, renamed, '--map', 'work=job').status, 0);
  assert.match(cli('diff', before, broken).stderr, /^broken.bpmn:3:/);
  assert.equal(cli('diff', before).status, 2);
});
