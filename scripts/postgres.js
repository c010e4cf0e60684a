import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ask } from './shell.js';

export const POSTGRES_ADVICE = "Install PostgreSQL's server, or set POSTGRES_BIN to the folder of initdb and postgres.";

/**
 * The folder of PostgreSQL's server programs. Debian keeps them off PATH, and its `pg_config` knows where.
 * @type {() => string | undefined}
 */
export const findPostgres = () => {
  const { POSTGRES_BIN, PATH = '' } = process.env;
  const folders = POSTGRES_BIN ? [POSTGRES_BIN] : [...PATH.split(delimiter), ask('pg_config', ['--bindir']) ?? ''];
  return folders.find((folder) => ['initdb', 'postgres'].every((program) => existsSync(join(folder, program))));
};
