// A Durable Object that the tests configure by its name and look into, and a Worker that passes on their calls.
import { createEngine } from 'bpmn-wasm';
import { DurableEngine, errorCode } from 'bpmn-wasm/cloudflare';
import { sqliteStore } from 'bpmn-wasm/sqlite';
import { adHoc, catchMessage, line, script, service, user } from '../../node/support.js';
import { objectStorage } from '../contract.js';
import { everyHistory, storedHistory } from '../history-contract.js';

const timer = (text) => `<timerEventDefinition><timeDuration>${text}</timeDuration></timerEventDefinition>`;
const pause = (text) => `<intermediateCatchEvent id="pause">${timer(text)}</intermediateCatchEvent>`;
const guarded = (id, task, definition) =>
  line(id, task).replace(
    '</process>',
    `<boundaryEvent id="guard" attachedToRef="work">${definition}</boundaryEvent>$&`,
  );

const MODELS = [
  line('review', user('work')),
  line('instant', script('work', 'doubled = amount * 2')),
  line('receiver', catchMessage('note')),
  line('sender', '<intermediateThrowEvent id="note"><messageEventDefinition/></intermediateThrowEvent>'),
  line('soon', pause('PT0.5S'), service('log')),
  line('late', pause('P1000Y')),
  line('selected', adHoc('any', '<adHoc/>', user('work'))),
  line('stall', service('work')),
  guarded('caught', user('work'), '<errorEventDefinition errorRef="no"/>').replace(
    '<process',
    '<error id="no" errorCode="NO"/>$&',
  ),
  guarded('impatient', service('work'), timer('PT0.5S')),
];

const timeouts = new Set();
const { setTimeout: set, clearTimeout: clear } = globalThis;
globalThis.setTimeout = (action, delay) => {
  const id = set(() => (timeouts.delete(id), action()), delay);
  return (timeouts.add(id), id);
};
globalThis.clearTimeout = (id) => (timeouts.delete(id), clear(id));

const stub = ({ PROBES }, name) => PROBES.get(PROBES.idFromName(name));

export class Probe extends DurableEngine {
  #settings = this.ctx.storage.kv.get('settings') ?? {};
  #log = (text) => console.log(`${this.#settings.name}: ${text}`);

  models = this.#settings.models?.map((text) => new TextEncoder().encode(text).buffer) ?? MODELS;
  handlers = {
    log: ({ id }) => this.#log(`job ${id}`),
    work: ({ id }) => new Promise(() => this.#log(`job ${id}`)),
  };
  options = {
    ...this.#settings.options,
    onError: (error) => this.#log(`error ${error.code ?? error.message}`),
    onEvents: this.#settings.feeds && ((events) => this.#take(events)),
    forward: async ({ name, id, variables }) => {
      this.#log(`forward ${id}`);
      await stub(this.env, this.#settings.receiver).publish({ message: name, id, variables });
    },
  };

  async #take(events) {
    const isRefusing = this.sql("SELECT 1 FROM sqlite_master WHERE name = 'refusing'").length > 0;
    await new Promise((resolve) => set(resolve, 5));
    if (isRefusing && !this.#settings.accepts) throw new Error('refused');
    this.#log(`events ${events.map(({ seq }) => seq)}`);
  }

  /** The settings count from the object's next life. */
  async configure(settings) {
    this.ctx.storage.kv.put('settings', settings);
    await this.ctx.storage.sync();
    this.ctx.abort('configured');
  }

  /** They count for the rest of this life, and no longer keep the storage from being deleted. */
  dropSettings() {
    this.ctx.storage.kv.delete('settings');
  }

  sql(query) {
    return this.ctx.storage.sql.exec(query).toArray();
  }

  async pending() {
    return { alarm: await this.ctx.storage.getAlarm(), timeouts: timeouts.size };
  }

  ring() {
    return this.alarm();
  }

  check(name) {
    const { storage } = this.ctx;
    const open = (options) => sqliteStore(storage, options);
    return { ...objectStorage, ...everyHistory, ...storedHistory }[name]({
      open,
      createEngine,
      sql: (query) => this.sql(query),
    });
  }
}

export default {
  async fetch(request, env) {
    const { object, method, args } = await request.json();
    try {
      return Response.json({ result: await stub(env, object)[method](...args) });
    } catch (error) {
      return Response.json({ error: { code: errorCode(error), own: error.code, message: error.message } });
    }
  },
};
