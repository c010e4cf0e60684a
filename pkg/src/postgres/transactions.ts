// Runs transactions on the user's pool, and runs one again if the server or the way to it failed.
// Nothing outlives a transaction, neither a setting nor a lock, so any connection will do, and so will PgBouncer's.
import { sleep, type Owner } from '../stores/owner.js';

/** The part of a `PoolClient` of the package `pg` that the store uses. */
export interface Client {
  query(text: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
  release(destroy?: boolean): void;
  on(event: 'error', listener: (error: Error) => void): unknown;
  off(event: 'error', listener: (error: Error) => void): unknown;
}

/** The part of a `Pool` of the package `pg` that the store uses. */
export interface Pool<C extends Client = Client> {
  connect(): Promise<C>;
  /** The form with a callback. It is listed only so that TypeScript infers the client's type from the first. */
  connect(callback: never): void;
  on(event: 'error', listener: (error: Error) => void): unknown;
  off(event: 'error', listener: (error: Error) => void): unknown;
  readonly totalCount: number;
  readonly ending?: boolean;
}

export type Query = <Row>(text: string, ...values: unknown[]) => Promise<Row[]>;
export type Work<C, T> = (query: Query, client: C) => Promise<T>;
type Outcome<T> = { result: T } | { error: unknown; mayPass: boolean };

/**
 * SQLSTATEs that can pass: a broken connection, a deadlock, a lack of resources, a shutdown or a cancelled statement,
 * a transaction that was idle for too long, and a lock that was not to be had.
 */
const PASSING = /^(?:08|40|53|57|25P03|55P03)/;

/** Only an error that the server sent has one. */
function sqlStateOf(error: unknown): string | undefined {
  const { severity, code } = Object(error) as { severity?: string; code?: string };
  return severity === undefined ? undefined : code;
}

export class Transactions<C extends Client> {
  readonly #pool: Pool<C>;
  readonly #owner: Owner;
  readonly #retryFor: number;
  /** Until then a failure is more likely a wrong address than an outage, and is reported at once. */
  #hasConnected = false;

  constructor(pool: Pool<C>, owner: Owner, retryFor: number) {
    this.#pool = pool;
    this.#owner = owner;
    this.#retryFor = retryFor;
  }

  /** `work` may run again even though it was committed, if the answer to the commit was lost. */
  async run<T>(work: Work<C, T>, limits: { retryFor?: number; signal?: AbortSignal } = {}): Promise<T> {
    const { retryFor = this.#retryFor, signal } = limits;
    // The holder of a lock has to be back within a lease of the server.
    const longestPause = Math.min(1000, this.#owner.lease / 4);
    let deadline: number | undefined;
    for (let pause = 10; ; pause = Math.min(pause * 2, longestPause)) {
      signal?.throwIfAborted();
      const outcome = await this.#attempt(work);
      if ('result' in outcome) return outcome.result;
      deadline ??= performance.now() + retryFor;
      if (!outcome.mayPass || performance.now() >= deadline) throw outcome.error;
      await sleep(pause);
      this.#owner.interrupted();
    }
  }

  async #attempt<T>(work: Work<C, T>): Promise<Outcome<T>> {
    let client: C;
    try {
      client = await this.#pool.connect();
    } catch (error) {
      const state = sqlStateOf(error);
      // A server that says it is starting or full is at the right address, even if it has never been reached.
      const isOutage = state === undefined ? this.#hasConnected : PASSING.test(state);
      return { error, mayPass: isOutage && !this.#pool.ending };
    }
    this.#hasConnected = true;
    return transact(client, this.#owner.lease, work);
  }
}

/** Gives the client back to its pool. */
async function transact<C extends Client, T>(client: C, lease: number, work: Work<C, T>): Promise<Outcome<T>> {
  let isBroken = false;
  let onError!: (error: Error) => void;
  // The pool does not listen to a client that it has lent, and an error with no listener ends the process.
  const broken = new Promise<never>((_, reject) => {
    onError = (error) => {
      isBroken = true;
      reject(error);
    };
  });
  client.on('error', onError);

  const query: Query = async <Row>(text: string, ...values: unknown[]) => {
    try {
      return (await client.query(text, values)).rows as Row[];
    } catch (error) {
      if (sqlStateOf(error) === undefined) isBroken = true;
      throw error;
    }
  };
  const commit = async (): Promise<T> => {
    // The server ends the transaction of an engine that has frozen or been cut off, which would hold up the next one.
    await query(`BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = ${lease}`);
    const result = await work(query, client);
    await query('COMMIT');
    return result;
  };

  try {
    return { result: await Promise.race([commit(), broken]) };
  } catch (error) {
    if (!isBroken) await query('ROLLBACK').catch(() => (isBroken = true));
    return { error, mayPass: isBroken || PASSING.test(sqlStateOf(error) ?? '') };
  } finally {
    client.release(isBroken);
    client.off('error', onError);
  }
}
