// The store of the server that hands over, and a table of outcomes that each write adds to.
import Database from 'better-sqlite3';
import { postgresStore } from 'bpmn-wasm/postgres';
import { sqliteStore } from 'bpmn-wasm/sqlite';
import pg from 'pg';

/** The table has no unique key, so that an instance that ends twice shows. */
export const OUTCOMES = 'CREATE TABLE outcomes (id text, variables text)';

const OWNER = { lock: true, lease: 1000 };
const rowOf = ({ instanceId, variables }) => [instanceId, JSON.stringify(variables)];

/** `ended` holds the events of the instances that have ended and are not in the table yet. */
export function openDatabase(address, ended) {
  if (!address.startsWith('postgres:')) {
    const database = new Database(address);
    const insert = database.prepare('INSERT INTO outcomes VALUES (?, ?)');
    const onWrite = () => ended.splice(0).forEach((event) => insert.run(rowOf(event)));
    const hasEnded = (id) => database.prepare('SELECT 1 FROM outcomes WHERE id = ?').get(id) !== undefined;
    return { store: sqliteStore(database, { ...OWNER, onWrite }), hasEnded, end: () => database.close() };
  }

  const pool = new pg.Pool({ connectionString: address });
  const heldBy = ({ seq }) => ended.filter((event) => event.seq <= seq);
  const store = postgresStore(pool, {
    ...OWNER,
    async onWrite(client, write) {
      for (const event of heldBy(write)) await client.query('INSERT INTO outcomes VALUES ($1, $2)', rowOf(event));
    },
    onWritten: (write) => ended.splice(0, heldBy(write).length),
  });
  const hasEnded = async (id) => (await pool.query('SELECT FROM outcomes WHERE id = $1', [id])).rowCount > 0;
  return { store, hasEnded, end: () => pool.end() };
}
