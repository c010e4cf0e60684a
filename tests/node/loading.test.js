import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { createEngine } from 'bpmn-wasm';
import { engineWith, line, script, task } from './support.js';

const fileOf = (name) => new URL(`../../pkg/dist/${name}`, import.meta.url);
const SCRIPTED = line('p', script('a', 'doubled = n * 2'));

/** Serves the package's modules. Each of `faults` answers one request instead. */
async function serve(t, ...faults) {
  const requests = [];
  const server = createServer(async ({ url }, response) => {
    requests.push(url);
    const [status, body] = faults.shift() ?? [200, await readFile(fileOf(url.split('/').at(-1)))];
    response.writeHead(status, { connection: 'close' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  // Modules are cached by URL, and a port may be used again.
  const base = `http://127.0.0.1:${server.address().port}/${crypto.randomUUID()}`;
  return { requests, engine: `${base}/engine.wasm`, sandbox: `${base}/sandbox.wasm` };
}

test('the engine loads from a module, bytes, a file URL or a path', async (t) => {
  const url = fileOf('engine.wasm');
  const bytes = await readFile(url);
  for (const engine of [await WebAssembly.compile(bytes), bytes, url, fileURLToPath(url)]) {
    assert.equal((await engineWith(t, line('p'), { wasm: { engine } })).start('p').status, 'completed');
  }
});

test('a failed load says why and can be retried, and a good one serves all engines', async (t) => {
  const { engine, requests } = await serve(t, [503, ''], [200, '\n<!doctype html>'], [200, 'garbage']);
  for (const message of [/status 503/, /returned HTML/, /engine\.wasm cannot be loaded/]) {
    await assert.rejects(createEngine({ wasm: { engine } }), { code: 'LOAD_FAILED', message });
  }
  await Promise.all([1, 2].map(() => engineWith(t, line('p'), { wasm: { engine } })));
  assert.equal(requests.length, 4);
});

test('a module in the place of the other is refused', async (t) => {
  await assert.rejects(createEngine({ wasm: { engine: fileOf('sandbox.wasm') } }), { code: 'LOAD_FAILED' });
  await assert.rejects(engineWith(t, SCRIPTED, { wasm: { sandbox: fileOf('engine.wasm') } }), { code: 'LOAD_FAILED' });
});

test('the sandbox is fetched only for a model that needs it, and again after a failure', async (t) => {
  const { sandbox, requests } = await serve(t, [404, '']);
  const engine = await engineWith(t, line('plain', task('a')), { wasm: { sandbox } });
  assert.deepEqual([engine.start('plain').status, requests], ['completed', []]);

  await assert.rejects(engine.deploy(SCRIPTED), { code: 'LOAD_FAILED', message: /sandbox\.wasm/ });
  await engine.deploy(SCRIPTED);
  assert.deepEqual([engine.start('p', { n: 2 }).variables.doubled, requests.length], [4, 2]);
});

/** A file whose process has these bytes as its name. */
function named(encoding, name) {
  const before = '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p" name="';
  const after = '"><startEvent id="s"/></process></definitions>';
  const declaration = `<?xml version="1.0" encoding="${encoding}"?>\n`;
  return Buffer.concat([Buffer.from(declaration + before), Buffer.from(name), Buffer.from(after)]);
}

test('the sandbox is fetched to decode a file, unless that is in UTF-8', async (t) => {
  const { sandbox, requests } = await serve(t);
  const engine = await engineWith(t, [], { wasm: { sandbox } });
  const nameIn = async (file) => (await engine.deploy(file)).processes[0].name;
  assert.deepEqual([await nameIn(named('utf-8', '5 €')), requests.length], ['5 €', 0]);

  assert.equal(await nameIn(named('windows-1252', [0x35, 0x20, 0x80])), '5 €');
  assert.equal(await nameIn(named('Shift_JIS', [0x93, 0xfa, 0x96, 0x7b])), '日本');
  assert.equal(await nameIn(Buffer.from(`\ufeff${named('UTF-16', '5 €')}`, 'utf16le')), '5 €');
  assert.equal(requests.length, 1);

  await assert.rejects(engine.deploy(named('UTF-8', [0xe9])), ({ diagnostics: [{ code, line }] }) => {
    assert.deepEqual([code, line], ['INVALID_ENCODING', 2]);
    return true;
  });
});

test('the first deploy of a model with a script compiles both modules side by side', () => {
  const program = `import { deploy } from 'bpmn-wasm';
    const { compile } = WebAssembly;
    const waiting = [];
    // Neither is compiled before the other has been asked for.
    WebAssembly.compile = (bytes) => new Promise((resolve) => {
      waiting.push(() => resolve(compile(bytes)));
      if (waiting.length === 2) for (const release of waiting) release();
    });
    process.stdout.write((await deploy(${JSON.stringify(SCRIPTED)})).processes[0].id);`;
  const flags = ['--input-type=module', '--eval', program];
  assert.equal(execFileSync(process.execPath, flags, { cwd: new URL('.', import.meta.url), encoding: 'utf8' }), 'p');
});

test('restore and evaluate load the sandbox too', async (t) => {
  const restored = await engineWith(t, []);
  await restored.restore((await engineWith(t, SCRIPTED)).snapshot());
  assert.equal(restored.start('p', { n: 4 }).variables.doubled, 8);
  assert.deepEqual(await (await engineWith(t, [])).evaluate('[n + 1]', { n: 1 }), [2]);
});

test('deploys and restores take effect in call order, though one waits for the sandbox', async (t) => {
  const engine = await engineWith(t, []);
  const deployments = await Promise.all([engine.deploy(SCRIPTED), engine.deploy(line('p'))]);
  assert.deepEqual(
    deployments.map(({ processes }) => processes[0].version),
    [1, 2],
  );
  const other = await engineWith(t, []);
  await Promise.all([other.restore(engine.snapshot()), other.deploy(line('q'))]);
  assert.deepEqual([other.start('p').status, other.start('q').status], ['completed', 'completed']);
});

test('scripts run where making code from strings is forbidden', () => {
  const program = `
    import { deploy, start } from 'bpmn-wasm';
    await deploy(${JSON.stringify(SCRIPTED)});
    process.stdout.write(String(start('p', { n: 21 }).variables.doubled));`;
  const flags = ['--disallow-code-generation-from-strings', '--input-type=module', '--eval', program];
  assert.equal(execFileSync(process.execPath, flags, { cwd: new URL('.', import.meta.url), encoding: 'utf8' }), '42');
});
