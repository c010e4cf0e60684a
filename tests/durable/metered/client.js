// Starts worker.js, and calls its objects.
import assert from 'node:assert/strict';
import { bundle, workerServer } from '../servers.js';

const worker = await bundle('tests', 'durable', 'metered');

/** Gives a function that makes a new object with some settings. All of them are in one isolate. */
export async function isolate(t, date = worker.compatibility_date) {
  const server = await workerServer({ ...worker, compatibility_date: date }, {}).start();
  t.after(() => server.kill());
  let count = 0;

  return async (settings) => {
    const object = `object-${++count}`;
    async function call(method, ...args) {
      const response = await fetch(server.url, { method: 'POST', body: JSON.stringify({ object, method, args }) });
      const { result, error } = await response.json();
      if (error) throw Object.assign(new Error(), error);
      return result;
    }
    const own = {
      then: undefined,
      /** New settings count from the object's next life. */
      async evict(next) {
        if (next) await call('configure', next);
        await assert.rejects(call('evict'), /evicted/);
      },
      tables: async () => (await call('sql', 'SELECT name FROM sqlite_master')).map(({ name }) => name),
    };
    await call('configure', settings);
    return new Proxy(own, { get: (_, key) => (key in own ? own[key] : (...args) => call(key, ...args)) });
  };
}

const timer = (kind, text) => `<timerEventDefinition><${kind}>${text}</${kind}></timerEventDefinition>`;

export const pause = (text) =>
  `<intermediateCatchEvent id="pause">${timer('timeDuration', text)}</intermediateCatchEvent>`;

/** Gives the model's start event a timer. */
export const onTimer = (model, kind, text) =>
  model.replace('<startEvent id="start"/>', `<startEvent id="start">${timer(kind, text)}</startEvent>`);
