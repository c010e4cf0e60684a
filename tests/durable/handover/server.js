// A service that waits for the lock, takes orders over HTTP, and drains at SIGTERM. It prints what it does as JSON.
import { writeSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { createEngine } from 'bpmn-wasm';
import { line, service } from '../../node/support.js';
import { openDatabase } from './database.js';

const PAUSE = `<intermediateCatchEvent id="pause">
  <timerEventDefinition><timeDuration>PT0.05S</timeDuration></timerEventDefinition>
</intermediateCatchEvent>`;

const say = (news) => writeSync(1, `${JSON.stringify(news)}\n`);
const ended = [];
const database = openDatabase(process.argv[2], ended);

let running = 0;
async function work({ id, type, instanceId }) {
  say({ job: { id, type, instanceId } });
  running++;
  await sleep(100);
  running--;
  return { [type]: id };
}

function onError(error) {
  say({ error: error.message });
  process.exit(1);
}

// The test has gone if its pipe closes.
process.stdin.on('close', () => process.exit(1)).resume();

say({ isWaiting: true });
const engine = await createEngine({ store: database.store, history: true, handlers: { '*': work }, onError }).catch(
  onError,
);
engine.subscribe((event) => say({ event }));
engine.subscribe((event) => ended.push(event), { types: ['instance.completed'] });
await engine.deploy(line('order', service('reserve'), PAUSE, service('ship')));

/** A client that got no answer sends its id again. */
async function place(id) {
  const isKnown =
    engine.instance(id) || ended.some((event) => event.instanceId === id) || (await database.hasEnded(id));
  if (!isKnown) engine.start('order', {}, { id });
  await engine.flush();
}

const server = createServer((request, response) => {
  place(request.url.slice(1)).then(
    () => response.end(),
    () => response.writeHead(503).end(),
  );
});

// Requests go on arriving during the drain.
process.on('SIGTERM', async () => {
  const runningAtDrain = running;
  const { unfinishedJobs } = await engine.drain({ timeout: 'PT2M' }).catch(onError);
  say({ drained: { runningAtDrain, unfinishedJobs } });
  await database.end();
  process.exit(0);
});

server.listen(0, '127.0.0.1', () => say({ port: server.address().port }));
