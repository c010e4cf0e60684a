// Starts the order service on this machine, on `workers` or `node`. Further arguments go to Wrangler.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { installSqlite } from './setup.js';
import { node, root } from './shell.js';
import { WRANGLER, WRANGLER_OFFLINE } from './wrangler.js';

const [host, ...rest] = process.argv.slice(2);
const API_TOKEN = process.env.API_TOKEN || randomUUID();
const options = { cwd: join(root, 'examples', 'service'), env: { ...WRANGLER_OFFLINE, ...process.env, API_TOKEN } };

if (host === 'node') installSqlite();
if (!process.env.API_TOKEN) console.log(`API_TOKEN is not set, so this run takes the token ${API_TOKEN}`);
node(host === 'node' ? ['server.js'] : [WRANGLER, 'dev', ...rest], options);
