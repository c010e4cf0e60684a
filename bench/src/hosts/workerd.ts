// Measures worker.ts over loopback. Requests wait for the disk, so their time is elapsed time and not CPU time.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { pathOf } from '../installed.js';
import { check, repeat } from '../measure.js';
import type { Defer, Sampler } from '../row.js';

const REQUESTS_PER_SAMPLE = 20;
const WARM_UP_REQUESTS = 200;
const WARM_UP_WAKES = 3;

const configuration = (disk: string): string => `using Workerd = import "/workerd/workerd.capnp";
  const config :Workerd.Config = (
    services = [
      (name = "main", worker = (
        modules = [
          (name = "worker.js", esModule = embed "worker.js"),
          (name = "engine.wasm", wasm = embed "engine.wasm"),
          (name = "sandbox.wasm", wasm = embed "sandbox.wasm")],
        compatibilityDate = "2025-09-01",
        bindings = [(name = "PARKING", durableObjectNamespace = "Parking")],
        durableObjectNamespaces = [(className = "Parking", uniqueKey = "parking", enableSql = true, preventEviction = true)],
        durableObjectStorage = (localDisk = "disk"))),
      (name = "disk", disk = (path = ${JSON.stringify(disk)}, writable = true)),
      (name = "internet", network = (allow = []))],
    sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")]);`;

/** Gives the addresses of the server and of its inspector. */
async function serve(defer: Defer): Promise<{ server: string; inspector: string }> {
  const disk = mkdtempSync(pathOf('.tools/bench/disk-'));
  const file = `${disk}.capnp`;
  writeFileSync(file, configuration(disk));
  defer(() => [disk, file].forEach((path) => rmSync(path, { recursive: true })));
  const { default: binary } = createRequire(import.meta.url)('workerd') as { default: string };
  const server = spawn(binary, ['serve', file, '--control-fd=3', '--inspector-addr=127.0.0.1:0'], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  const closed = once(server, 'close');
  defer(() => server.kill('SIGKILL') && closed);
  const ports = new Map<string, number>();
  for await (const line of createInterface({ input: server.stdio[3] as Readable })) {
    const { event, port } = JSON.parse(line) as { event: string; port: number };
    ports.set(event, port);
    const [http, inspector] = [ports.get('listen'), ports.get('listen-inspector')];
    if (http && inspector) return { server: `http://127.0.0.1:${http}`, inspector: `ws://127.0.0.1:${inspector}/main` };
  }
  throw new Error('workerd did not start');
}

async function ask(url: string): Promise<{ isActive: boolean; woke: boolean }> {
  const response = await fetch(url);
  check(response.ok, `the status is ${response.status}`);
  const { status, woke } = (await response.json()) as { status?: string; woke: boolean };
  return { isActive: status === 'active', woke };
}

function starter(server: string): (count: number) => Promise<void> {
  let started = 0;
  return (count) => repeat(count, async () => (await ask(`${server}/start/${started++}`)).isActive);
}

async function elapsed(action: () => Promise<void>): Promise<number> {
  const before = performance.now();
  await action();
  return (performance.now() - before) * 1000;
}

export async function startAndStore(defer: Defer): Promise<Sampler> {
  const start = starter((await serve(defer)).server);
  await start(WARM_UP_REQUESTS);
  return async () => (await elapsed(() => start(REQUESTS_PER_SAMPLE))) / REQUESTS_PER_SAMPLE;
}

export async function waking(instances: number, defer: Defer): Promise<Sampler> {
  const { server } = await serve(defer);
  await starter(server)(instances);
  async function sample(): Promise<number> {
    await (await fetch(`${server}/evict`)).arrayBuffer();
    return elapsed(async () => {
      const { isActive, woke } = await ask(`${server}/status/${instances - 1}`);
      check(isActive && woke);
    });
  }
  for (let count = 0; count < WARM_UP_WAKES; count++) await sample();
  return sample;
}

/** The isolate's JavaScript heap, with its garbage and its spare room. */
async function heapBytes(inspector: string): Promise<number> {
  const socket = new WebSocket(inspector);
  await once(socket, 'open');
  socket.send(JSON.stringify({ id: 1, method: 'Runtime.getHeapUsage' }));
  const [{ data }] = (await once(socket, 'message')) as [{ data: string }];
  socket.close();
  return (JSON.parse(data) as { result: { totalSize: number } }).result.totalSize;
}

/** The memory of an isolate whose objects have one instance each. None of them is evicted. */
export function isolateWith(objects: number, defer: Defer): Sampler {
  return async () => {
    const { server, inspector } = await serve(defer);
    await repeat(objects, async (object) => (await ask(`${server}/start/0?object=${object}`)).isActive);
    const wasmBytes = (await (await fetch(`${server}/wasm`)).json()) as number;
    return wasmBytes + (await heapBytes(inspector));
  };
}
