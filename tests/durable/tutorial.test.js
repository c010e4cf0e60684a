// Follows docs/tutorial.md in an empty folder: saves its files, types its commands, and compares what they print.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/shell.js';
import { until } from './servers.js';

const page = readFileSync(join(root, 'docs', 'tutorial.md'), 'utf8').replaceAll('\r\n', '\n');
const blocks = [...page.matchAll(/(?:^Save this as `([^`]+)`:\n\n)?^```(\w+)\n(.*?)^```$/gms)].map(
  ([, file, language, text]) => ({ file, language, text }),
);

const env = { ...process.env, PORT: '0', FORCE_COLOR: '0', npm_config_offline: 'true', no_proxy: '127.0.0.1' };
// With this variable, the tutorial's `node --test` would take itself for a part of this run, and run nothing.
delete env.NODE_TEST_CONTEXT;

const shell = (commands, cwd) => execFileSync('sh', ['-ec', commands], { cwd, env, encoding: 'utf8', stdio: 'pipe' });

/** Starts the service on a free port. */
async function serve(t, cwd) {
  const child = spawn(process.execPath, ['server.js'], { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(() => child.kill('SIGKILL'));
  const closed = once(child, 'close');
  let output = '';
  child.stdout.on('data', (text) => (output += text));
  const port = await until('the service is ready', () => {
    assert.equal(child.exitCode, null);
    return /^Ready on port (\d+)$/m.exec(output)?.[1];
  });
  async function pressCtrlC() {
    child.kill('SIGINT');
    assert.deepEqual(await closed, [0, null]);
    return output.trimEnd().split('\n').slice(1);
  }
  return { port, pressCtrlC };
}

const options = { skip: process.platform === 'win32' && 'the tutorial needs a POSIX shell', timeout: 300_000 };

test('the tutorial works as it is written', options, async (t) => {
  const scratch = mkdtempSync(join(tmpdir(), 'bpmn-wasm-tutorial-'));
  t.after(() => rmSync(scratch, { recursive: true }));
  const project = join(scratch, 'expenses');
  mkdirSync(project);
  shell(`npm pack --ignore-scripts --pack-destination "${scratch}"`, root);

  // better-sqlite3 is taken from the repository, which saves a download and a build.
  const [setup, ...steps] = blocks;
  shell(setup.text.replace('path/to', '..').replace(/ better-sqlite3@\S+/, ''), project);
  symlinkSync(join(root, 'node_modules', 'better-sqlite3'), join(project, 'node_modules', 'better-sqlite3'));

  let service;
  let printed;
  for (const { file, language, text } of steps) {
    if (file) {
      writeFileSync(join(project, file), text);
    } else if (language === 'text') {
      assert.equal(printed, text);
    } else if (text === 'node server.js\n') {
      if (service) assert.deepEqual(await service.pressCtrlC(), []);
      service = await serve(t, project);
    } else {
      assert.equal(language, 'sh', `the page does not say where to save this:\n${text}`);
      printed = shell(text.replaceAll(':3000/', `:${service?.port}/`), project);
      if (text === 'node --test\n') assert.match(printed, /^. pass 3$/m);
    }
  }
  assert.deepEqual(await service.pressCtrlC(), ['Paying 250 to Ann']);
});
