import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { here, project, run, tarball } from './project.js';

const manifest = JSON.parse(readFileSync(join(project, 'node_modules/bpmn-wasm/package.json'), 'utf8'));
/** The exports that are code; the others are files, which have no types. */
const entries = Object.keys(manifest.exports).filter((entry) => typeof manifest.exports[entry] !== 'string');

test('publint has no error, warning or suggestion', async () => {
  const { messages, pkg } = await publint({ pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer } });
  assert.deepEqual(
    messages.map((message) => formatMessage(message, pkg)),
    [],
  );
});

test('the types of every entry resolve, and match its code', async () => {
  const attw = here('node_modules/@arethetypeswrong/cli/dist/index.js');
  const options = ['--no-definitely-typed', '--format', 'ascii', '--entrypoints', ...entries];
  const { stdout } = await run(process.execPath, attw, tarball, ...options);
  for (const entry of entries) assert.ok(stdout.includes(`"bpmn-wasm${entry.slice(1)}"`), `${entry} was not checked`);
});

test('TypeScript checks calls from ES modules and from CommonJS, with or without the types of a page', async () => {
  const program = `import { createEngine } from 'bpmn-wasm';
    import { indexedDbStore } from 'bpmn-wasm/indexeddb';
    import { simulate } from 'bpmn-wasm/simulate';
    createEngine({ store: indexedDbStore('orders') }).then((engine) => engine.start('order'));
    // @ts-expect-error
    simulate('', { runs: 'many' });`;
  const files = ['typed.mts', 'typed.cts'];
  for (const file of files) writeFileSync(join(project, file), program);
  const options = ['--noEmit', '--strict', '--module', 'node20'];
  const tsc = here('../../node_modules/typescript/bin/tsc');
  for (const host of [[], ['--lib', 'es2022', '--types', 'node', '--typeRoots', here('../../node_modules/@types')]]) {
    const { stdout } = await run(process.execPath, tsc, ...options, ...host, ...files);
    assert.equal(stdout, '');
  }
});

test("postgresStore takes pg's own Pool, and gives onWrite its own client", async () => {
  const program = `import { createEngine } from 'bpmn-wasm';
    import { postgresStore } from 'bpmn-wasm/postgres';
    import { Client, type Pool } from 'pg';
    declare const pool: Pool;
    const store = postgresStore(pool, {
      lock: true,
      async onWrite(client, { seq }) {
        (await client.query<{ total: number }>({ text: client.escapeLiteral(seq.toFixed()) })).rows[0].total.toFixed();
      },
    });
    createEngine({ store });
    // @ts-expect-error
    postgresStore(new Client());`;
  const files = ['pool.mts', 'pool.cts'];
  for (const file of files) writeFileSync(join(project, file), program);
  const paths = { pg: [here('../../node_modules/@types/pg/index.d.ts')] };
  const compilerOptions = { noEmit: true, strict: true, skipLibCheck: true, module: 'node20', paths };
  writeFileSync(join(project, 'tsconfig.pool.json'), JSON.stringify({ compilerOptions, files }));
  const tsc = here('../../node_modules/typescript/bin/tsc');
  assert.equal((await run(process.execPath, tsc, '--project', 'tsconfig.pool.json')).stdout, '');
});
