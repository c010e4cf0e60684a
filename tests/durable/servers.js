// Starts servers on loopback with their storage on disk, and kills them.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import workerd from 'workerd';
import { root } from '../../scripts/shell.js';
import { WRANGLER, WRANGLER_OFFLINE } from '../../scripts/wrangler.js';

const scratch = mkdtempSync(join(tmpdir(), 'bpmn-wasm-durable-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const newFolder = () => mkdtempSync(join(scratch, 'run-'));

/** Gives the first truthy result. The limit only keeps a failure from hanging. */
export async function until(what, check) {
  for (const limit = Date.now() + 120_000; Date.now() < limit; await sleep(20)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`gave up waiting until ${what}`);
}

/** Each start takes a free port, and `url` is set only while this server holds it. */
class Server {
  lines = [];
  url;
  #launch;
  #child;
  #closed;

  constructor(launch) {
    this.#launch = launch;
  }

  async start() {
    const [program, args, env] = this.#launch;
    const child = (this.#child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'pipe', 'pipe'] }));
    this.#closed = once(child, 'close');
    const port = await new Promise((resolve, reject) => {
      for (const input of child.stdio.slice(1)) {
        createInterface({ input }).on('line', (line) => {
          this.lines.push(line);
          const found = /(?:^Ready on http:\/\/127\.0\.0\.1:|"event":"listen".*"port":)(\d+)/.exec(line);
          if (found) resolve(found[1]);
        });
      }
      this.#closed.then(() => reject(new Error(`the server ended:\n${this.lines.slice(-20).join('\n')}`)), reject);
    });
    this.url = `http://127.0.0.1:${port}`;
    return this;
  }

  async kill() {
    this.url = undefined;
    this.#child?.kill('SIGKILL');
    await this.#closed;
  }
}

export function nodeServer(variables, example = 'service') {
  const env = { PORT: '0', DATABASE: join(newFolder(), 'engine.sqlite'), ...variables };
  return new Server([process.execPath, [join(root, 'examples', example, 'server.js')], env]);
}

/** What `wrangler deploy` would upload from this folder, and its configuration. */
export async function bundle(...path) {
  const [cwd, folder] = [join(root, ...path), newFolder()];
  const env = { ...process.env, ...WRANGLER_OFFLINE, WRANGLER_LOG_PATH: newFolder() };
  await promisify(execFile)(process.execPath, [WRANGLER, 'deploy', '--dry-run', '--outdir', folder], { cwd, env });
  return { folder, ...JSON.parse(readFileSync(join(cwd, 'wrangler.json'), 'utf8')) };
}

/** Runs workerd's own binary and no wrapper, so that the process that is killed is the server. It has no network. */
export function workerServer({ folder, main, durable_objects: { bindings }, compatibility_date: date }, variables) {
  const kinds = { '.js': 'esModule', '.wasm': 'wasm', '.bpmn': 'text' };
  const files = [main, ...readdirSync(folder).filter((file) => file !== main && kinds[extname(file)])];
  const list = (items, write) => `[${items.map((item) => `(${write(item)})`).join(', ')}]`;
  const names = [
    ...bindings.map(({ name, class_name: type }) => `name = "${name}", durableObjectNamespace = "${type}"`),
    ...Object.entries(variables).map(([name, value]) => `name = "${name}", text = "${value}"`),
  ];
  const disk = mkdtempSync(join(folder, 'disk-'));
  writeFileSync(
    `${disk}.capnp`,
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "main", worker = (
          modules = ${list(files, (file) => `name = "${file}", ${kinds[extname(file)]} = embed "${file}"`)},
          compatibilityDate = "${date}",
          bindings = ${list(names, String)},
          durableObjectNamespaces = ${list(bindings, ({ class_name: type }) => `className = "${type}", uniqueKey = "${type}", enableSql = true`)},
          durableObjectStorage = (localDisk = "disk"))),
        (name = "disk", disk = (path = ${JSON.stringify(disk)}, writable = true)),
        (name = "internet", network = (allow = []))],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")]);`,
  );
  return new Server([workerd.default, ['serve', `${disk}.capnp`, '--control-fd=3'], {}]);
}
