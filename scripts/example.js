// Starts an example on this machine: the order service on `workers` or `node`, or `approvals`. Further arguments go to
// Wrangler.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { installSqlite } from './setup.js';
import { node, root } from './shell.js';
import { WRANGLER, WRANGLER_OFFLINE } from './wrangler.js';

const [host, ...rest] = process.argv.slice(2);
const API_TOKEN = process.env.API_TOKEN || randomUUID();
const cwd = join(root, 'examples', host === 'approvals' ? 'approvals' : 'service');
const options = { cwd, env: { ...WRANGLER_OFFLINE, ...process.env, API_TOKEN } };

if (host !== 'workers') installSqlite();
if (!process.env.API_TOKEN) console.log(`API_TOKEN is not set, so this run takes the token ${API_TOKEN}`);
node(host === 'workers' ? [WRANGLER, 'dev', ...rest] : ['server.js'], options);
