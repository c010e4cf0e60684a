// Orders in one engine on SQLite. The engine forgets an instance at its end, so a table of ours keeps each outcome.
import { readFile } from 'node:fs/promises';
import { createEngine } from 'bpmn-wasm';
import { sqliteStore } from 'bpmn-wasm/sqlite';
import { handlers } from './handlers.js';

/** @type {(database: import('better-sqlite3').Database, onError: (error: unknown) => void) => Promise<import('./routes.js').Orders>} */
export const openOrders = async (database, onError) => {
  database.exec('CREATE TABLE IF NOT EXISTS outcomes (id TEXT PRIMARY KEY, json TEXT NOT NULL)');
  const insert = database.prepare('INSERT INTO outcomes VALUES (?, ?)');
  const select = database.prepare('SELECT json FROM outcomes WHERE id = ?').pluck();

  /** @type {Map<string, string>} */
  const unwritten = new Map();
  const onWrite = () => {
    for (const [id, json] of unwritten) insert.run(id, json);
    unwritten.clear();
  };

  const engine = await createEngine({
    store: sqliteStore(database, { onWrite }),
    handlers,
    onFault: 'incident',
    onError,
  });
  engine.subscribe(
    (event) => {
      const [id, status] = [event.instanceId, event.type.replace('instance.', '')];
      const variables = event.type === 'instance.completed' ? event.variables : {};
      unwritten.set(id, JSON.stringify({ id, processId: 'order', status, variables, endedAt: event.time }));
    },
    { types: ['instance.completed', 'instance.terminated', 'instance.failed'] },
  );
  await engine.deploy(await readFile(new URL('order.bpmn', import.meta.url)));

  /** @type {(id: string) => unknown} */
  const describe = (id) => {
    const live = engine.instance(id);
    if (live) return { id, processId: live.processId, status: live.status, variables: live.variables };
    const json = unwritten.get(id) ?? select.get(id);
    return json && JSON.parse(String(json));
  };

  /** @type {(answer: unknown) => Promise<unknown>} */
  const stored = (answer) => engine.flush().then(() => answer);

  return {
    place(id, variables) {
      if (!describe(id)) engine.start('order', variables, { id });
      return stored(describe(id));
    },
    find: (id) => stored(describe(id)),
    publish: (message) => stored(engine.publish(message)),
    cancel: (id) => stored(engine.instance(id)?.cancel()),
  };
};
