// `bpmn-wasm/postgres`: a store in the database behind the user's pool.
import { callable, fields, mismatch, rule } from '../check.js';
import { duration } from '../clock.js';
import { ownerChecks, type OwnerOptions } from '../stores/options.js';
import { Owner, OWNER_SUFFIX } from '../stores/owner.js';
import { millisecondsOf, Sessions } from '../stores/sessions.js';
import type { Store, StoreSession } from '../types/options.js';
import type { Duration } from '../types/values.js';
import { Tenure } from './tenure.js';
import { Transactions, type Client, type Pool } from './transactions.js';

export type { LockOptions } from '../stores/options.js';
export type { Client, OwnerOptions, Pool };

/** The settings of `postgresStore`. */
export interface PostgresOptions<C extends Client = Client> extends OwnerOptions {
  /** `NAME` or `SCHEMA.NAME`, made when it is first needed. The default is `bpmn_records`. Give each engine its own. */
  table?: string;
  /** How long to go on trying once the database is out of reach, before the engine stops. The default is a minute. */
  retryFor?: Duration;
  /**
   * Runs within the transaction of each write. What it does through `client` is committed with the engine's state or
   * not at all. Listeners run ahead of the write, so `seq` names the last of their events that it holds. If the
   * transaction has to be repeated, so is this call.
   */
  onWrite?(client: C, write: { seq: number }): Promise<unknown> | void;
  /** Runs once for each write, after its commit and before `flush()` resolves. It must not be asynchronous. */
  onWritten?(write: { seq: number }): void;
}

/** PostgreSQL cuts a name off after 63 bytes. */
const LONGEST_NAME = 63 - OWNER_SUFFIX.length;
const TABLE = new RegExp(`^(?:[a-z_]\\w{0,62}\\.)?[a-z_]\\w{0,${LONGEST_NAME - 1}}$`, 'i');

const postgresOptions = fields<PostgresOptions>({
  table: rule(
    `a name of at most ${LONGEST_NAME} letters, digits and _, which a schema and a dot may precede`,
    (value) => typeof value === 'string' && TABLE.test(value),
  ),
  retryFor: duration,
  onWrite: callable,
  onWritten: callable,
  ...ownerChecks,
});

const ignore = (): void => {};

/** Makes the `store` of an engine from a `Pool` of the package `pg`. You end the pool, after the engine has closed. */
export function postgresStore<C extends Client>(pool: Pool<C>, options?: PostgresOptions<C>): Store {
  // A `Client` has `connect` too, but it cannot replace a connection that is lost.
  const { connect, totalCount } = Object(pool) as Record<string, unknown>;
  if (typeof connect !== 'function' || typeof totalCount !== 'number') {
    throw mismatch('pool', 'a Pool of the package pg', pool);
  }
  const checked = postgresOptions(options, 'options');
  const { table = 'bpmn_records', retryFor = 60_000, onWrite, onWritten, ...ownerOptions } = checked;

  // When the server restarts, the pool drops each idle client and emits its error, which with no listener ends the
  // process. The listener is removed first so that many stores on one pool add only one.
  pool.off('error', ignore);
  pool.on('error', ignore);

  const tenures = new Sessions<Tenure<C>>();
  const begin = (session: StoreSession | undefined): Tenure<C> => {
    const owner = new Owner(ownerOptions, session);
    const transactions = new Transactions(pool, owner, millisecondsOf(retryFor, 'options.retryFor', session));
    return tenures.set(session, new Tenure(transactions, owner, table));
  };

  const tenureOf = (session: StoreSession | undefined): Tenure<C> => tenures.get(session) ?? begin(session);

  return {
    load: async (session) => begin(session).load(),
    async write(changes, session) {
      const seq = session?.seq ?? Infinity;
      await tenureOf(session).write(changes, session?.history?.(), (client) => onWrite?.(client, { seq }));
      onWritten?.({ seq });
    },
    close: async (session) => tenures.get(session)?.close(),
    findHistory: (wanted, session) => tenureOf(session).fromHistory((tables, query) => tables.find(query, wanted)),
    readHistory: (id, session) => tenureOf(session).fromHistory((tables, query) => tables.read(query, id)),
    oldestHistory: (limit, session) => tenureOf(session).fromHistory((tables, query) => tables.oldest(query, limit)),
  };
}
