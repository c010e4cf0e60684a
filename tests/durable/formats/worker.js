// A Durable Object whose tables can be read out and put back, and a Worker that passes calls on to it.
import { DurableEngine } from 'bpmn-wasm/cloudflare';
import { OBJECT_MODELS } from './models.js';

export class Stored extends DurableEngine {
  models = OBJECT_MODELS;
  options = {
    onFault: 'fail',
    keepOutcomes: this.ctx.storage.kv.get('keepOutcomes') ?? Infinity,
    onError() {},
    forward: (message) => {
      if (this.env.RECEIVER === 'down') throw new Error('the receiver is down');
      this.ctx.storage.kv.put('forwarded', [...this.forwarded(), message]);
    },
  };

  /** It counts from the object's next life. */
  keepOutcomesFor(duration) {
    this.ctx.storage.kv.put('keepOutcomes', duration);
  }

  forwarded() {
    return this.ctx.storage.kv.get('forwarded') ?? [];
  }

  /** Gives each table and index of the package, with the statement that made it and its rows. */
  readTables() {
    const { sql } = this.ctx.storage;
    const tables = sql.exec("SELECT type, name, sql FROM sqlite_master WHERE tbl_name LIKE 'bpmn%' AND sql NOT NULL");
    return tables.toArray().map((table) => ({
      name: table.name,
      create: table.sql,
      rows: table.type === 'table' ? [...sql.exec(`SELECT * FROM ${table.name}`).raw()] : [],
    }));
  }

  writeTables(tables) {
    const { sql } = this.ctx.storage;
    for (const { name, create, rows } of tables) {
      sql.exec(`DROP TABLE IF EXISTS ${name}`);
      sql.exec(create);
      for (const row of rows) sql.exec(`INSERT INTO ${name} VALUES (${row.map(() => '?')})`, ...row);
    }
  }

  async evict() {
    await this.ctx.storage.sync();
    this.ctx.abort('evicted');
  }
}

export default {
  async fetch(request, { STORED }) {
    const { method, args } = await request.json();
    try {
      return Response.json({ result: await STORED.get(STORED.idFromName('only'))[method](...args) });
    } catch (error) {
      return Response.json({ error: error.message });
    }
  },
};
