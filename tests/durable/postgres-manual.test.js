// Runs the manual's examples that need PostgreSQL.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, before, describe, test } from 'node:test';
import { root } from '../../scripts/shell.js';
import { needsPostgres, Postgres } from './postgres.js';
import { until } from './servers.js';

function exampleOf(page) {
  const blocks = [...readFileSync(join(root, 'docs', page), 'utf8').matchAll(/^```js\r?\n(.*?)^```/gms)];
  const programs = blocks.map(([, program]) => program).filter((program) => program.includes('bpmn-wasm/postgres'));
  assert.equal(programs.length, 1);
  return programs[0];
}

function run(t, program, address) {
  const options = { cwd: root, env: { DATABASE_URL: address, PORT: '0' }, stdio: ['pipe', 'pipe', 'inherit'] };
  const child = spawn(process.execPath, ['--input-type=module'], options);
  t.after(() => child.kill('SIGKILL'));
  child.stdin.end(program);
  const lines = [];
  createInterface({ input: child.stdout }).on('line', (line) => lines.push(line));
  return { child, lines, exitCode: once(child, 'close').then(([code]) => code) };
}

describe('the manual on PostgreSQL', needsPostgres, () => {
  let server;
  before(async () => void (server = await Postgres.create()));
  after(() => server.stop());

  test('the service hands an order over to the process that waits', async (t) => {
    const [program, address] = [exampleOf('production.md'), await server.newSchema()];
    const urlOf = ({ lines }) => until('it is ready', () => /^Ready on (.+)/m.exec(lines.join('\n'))?.[1]);
    const place = async (service, id) => (await fetch(`${await urlOf(service)}/${id}`, { method: 'PUT' })).status;
    const jobsOf = ({ lines }, id) => lines.filter((line) => line.endsWith(` for ${id}`));

    const old = run(t, program, address);
    assert.equal(await place(old, 'a'), 202);
    const next = run(t, program, address);
    await until('a job has run', () => jobsOf(old, 'a').length > 0);
    old.child.kill('SIGTERM');
    assert.deepEqual([await old.exitCode, old.lines.at(-1)], [0, 'Stopped with 0 jobs left to the next process']);

    assert.deepEqual([await place(next, 'a'), await place(next, 'b')], [202, 202]);
    await until('a job has run', () => jobsOf(next, 'b').length > 0);
    next.child.kill('SIGTERM');
    assert.equal(await next.exitCode, 0);
    const jobs = [...jobsOf(old, 'a'), ...jobsOf(next, 'a')];
    assert.deepEqual(jobs, [...new Set(jobs)]);
  });

  test('onWrite keeps an outcome, as the comment in the example says', async (t) => {
    const program = exampleOf('persistence.md');
    const { lines, exitCode } = run(t, program, await server.newSchema());
    assert.deepEqual([await exitCode, lines], [0, [/^console\.log.* \/\/ (.+)$/m.exec(program)[1]]]);
  });
});
