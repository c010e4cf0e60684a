// A PostgreSQL server of the tests' own: in a temporary folder, on a free port of loopback, with a random password.
import { execFile, spawn } from 'node:child_process';
import { randomInt, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import pg from 'pg';
import { findPostgres } from '../../scripts/postgres.js';
import { ask } from '../../scripts/shell.js';

const programs = findPostgres();

/** For the options of a test. */
export const needsPostgres = { skip: !programs && 'PostgreSQL is missing' };

/** PostgreSQL refuses to run as root. */
function account() {
  if (process.getuid?.() !== 0) return {};
  return { uid: Number(ask('id', ['-u', 'nobody'])), gid: Number(ask('id', ['-g', 'nobody'])) };
}

/** It is below the ports that the system hands out, so nobody is given it while the server restarts. */
async function freePort() {
  for (;;) {
    const port = randomInt(20_000, 32_000);
    const probe = createServer().listen(port, '127.0.0.1');
    const isFree = await once(probe, 'listening').catch(() => false);
    await once(probe.close(), 'close');
    if (isFree) return port;
  }
}

export class Postgres {
  port;
  #folder = mkdtempSync(join(tmpdir(), 'bpmn-wasm-postgres-'));
  #password = randomUUID();
  #options = { ...account(), cwd: this.#folder, env: { LC_ALL: 'C' } };
  #child;
  #closed;
  #schemas = 0;
  #fsync = 'off';

  /** Without `fsync` a commit still survives a crash of the server, though not one of the machine. */
  static async create({ fsync = false } = {}) {
    const server = new Postgres();
    if (fsync) server.#fsync = 'on';
    await server.#initialise();
    await server.start();
    return server;
  }

  async #initialise() {
    const { uid, gid } = this.#options;
    if (uid !== undefined) chownSync(this.#folder, uid, gid);
    process.on('exit', () => {
      this.#child?.kill('SIGQUIT');
      rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
    });
    writeFileSync(join(this.#folder, 'password'), this.#password);
    const settings = ['--username=test', '--pwfile=password', '--auth=scram-sha-256', '--encoding=UTF8', '--no-sync'];
    await promisify(execFile)(join(programs, 'initdb'), [...settings, 'data'], this.#options);
    this.port = await freePort();
  }

  async start() {
    const settings = [
      'listen_addresses=127.0.0.1',
      `port=${this.port}`,
      'unix_socket_directories=',
      `fsync=${this.#fsync}`,
    ];
    const args = ['-D', 'data', ...settings.flatMap((setting) => ['-c', setting])];
    this.#child = spawn(join(programs, 'postgres'), args, { ...this.#options, stdio: ['ignore', 'ignore', 'pipe'] });
    this.#closed = once(this.#child, 'close');
    const lines = [];
    await new Promise((resolve, reject) => {
      createInterface({ input: this.#child.stderr }).on('line', (line) => {
        lines.push(line);
        if (line.includes('ready to accept connections')) resolve();
      });
      this.#closed.then(() => reject(new Error(`PostgreSQL ended:\n${lines.slice(-20).join('\n')}`)), reject);
    });
  }

  /** A fast shutdown says goodbye to its clients. After an immediate one, the next start recovers as from a crash. */
  async stop(mode = 'immediate') {
    this.#child.kill({ fast: 'SIGINT', immediate: 'SIGQUIT' }[mode]);
    await this.#closed;
  }

  url(database = 'postgres', port = this.port) {
    return `postgres://test:${this.#password}@127.0.0.1:${port}/${database}`;
  }

  /** The address of a place with no tables. A schema is made much faster than a database. */
  async newSchema() {
    const name = `test_${++this.#schemas}`;
    await this.run(`CREATE SCHEMA ${name}`);
    return `${this.url()}?options=-c%20search_path%3D${name}`;
  }

  /** Runs one statement on a connection of its own, and gives the rows. */
  async run(statement, connectionString = this.url()) {
    const client = new pg.Client({ connectionString });
    await client.connect();
    return client
      .query(statement)
      .then(({ rows }) => rows)
      .finally(() => client.end());
  }
}
