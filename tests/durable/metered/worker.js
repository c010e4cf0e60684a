// A Durable Object that counts what Cloudflare bills. Its settings are kept outside its storage, so that can be empty.
import { DurableEngine, errorCode } from 'bpmn-wasm/cloudflare';
import { watch } from './instances.js';

/** By the object's id: its settings, what it has cost, and what it has to tell. These outlast an eviction. */
const accounts = new Map();

function accountOf(id) {
  if (!accounts.has(String(id))) accounts.set(String(id), { settings: {}, rows: 0, alarms: 0, log: [] });
  return accounts.get(String(id));
}

function meter(storage, account) {
  const exec = storage.sql.exec.bind(storage.sql);
  storage.sql.exec = (...query) => {
    const cursor = exec(...query);
    const rows = cursor.toArray();
    account.rows += cursor.rowsWritten;
    return { toArray: () => rows };
  };
  for (const name of ['setAlarm', 'deleteAlarm']) {
    const original = storage[name].bind(storage);
    storage[name] = (...args) => {
      account.alarms++;
      return original(...args);
    };
  }
}

export class Metered extends DurableEngine {
  #account = accountOf(this.ctx.id);
  #held = [];

  models = this.#account.settings.models;
  handlers = {
    quick: async () => {},
    held: {
      concurrency: this.#account.settings.concurrency,
      timeout: this.#account.settings.timeout,
      handler: ({ id }) => {
        this.#account.log.push(`job ${id}`);
        return new Promise((resolve) => this.#held.push(resolve));
      },
    },
  };
  options = { ...this.#account.settings.options, onError: (error) => this.#account.log.push(`error ${error.code}`) };

  constructor(ctx, env) {
    super(ctx, env);
    meter(ctx.storage, this.#account);
  }

  /** Lets the handlers of `held` return. */
  release() {
    for (const resolve of this.#held.splice(0)) resolve();
  }

  async evict() {
    await this.ctx.storage.sync();
    this.ctx.abort('evicted');
  }

  sql(query) {
    return this.ctx.storage.sql.exec(query).toArray();
  }

  storage(method, ...args) {
    return this.ctx.storage[method](...args);
  }

  /** This moves the clock of the whole isolate. */
  ringAfter(milliseconds) {
    const { now } = Date;
    Date.now = () => now() + milliseconds;
    return this.alarm();
  }

  trapIn(method, ...args) {
    watch.trapsNext = true;
    return this[method](...args);
  }
}

/** These do not wake the object. */
const aside = {
  configure: (account, settings) => void (account.settings = settings),
  log: (account) => account.log,
  memories: () => watch.memories.map(({ buffer }) => buffer.byteLength),
  /** What has been billed since the last time. */
  bill(account) {
    const { rows, alarms } = account;
    account.rows = account.alarms = 0;
    return { rows, alarms };
  },
};

export default {
  async fetch(request, { METERED }) {
    const { object, method, args } = await request.json();
    const id = METERED.idFromName(object);
    try {
      const result = aside[method] ? aside[method](accountOf(id), ...args) : await METERED.get(id)[method](...args);
      return Response.json({ result });
    } catch (error) {
      return Response.json({ error: { code: errorCode(error), message: error.message } });
    }
  },
};
