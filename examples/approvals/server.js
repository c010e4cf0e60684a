// Serves the page, and its calls behind a token, on loopback.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import Database from 'better-sqlite3';
import { EngineError } from 'bpmn-wasm';
import { sqliteStore } from 'bpmn-wasm/sqlite';
import { build } from 'esbuild';
import { refusal } from '../service/token.js';
import { calls, filled, Refusal } from './calls.js';
import { openPurchases } from './purchases.js';

const { PORT = '8788', DATABASE = 'approvals.sqlite', API_TOKEN } = process.env;
const MAX_BODY = 65_536;
// bpmn-js and form-js set styles inline.
const POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";
/** @type {Record<string, number>} */
const STATUSES = { INVALID_ARGUMENT: 400, NOT_FOUND: 404, IN_USE: 409, LIMIT_EXCEEDED: 413 };

const page = new URL('page/', import.meta.url);
const entryPoints = ['main.js', 'style.css'].map((file) => fileURLToPath(new URL(file, page)));
const { outputFiles } = await build({ entryPoints, bundle: true, format: 'esm', outdir: 'page', write: false });
/** @type {(name: string) => Uint8Array | undefined} */
const built = (name) => outputFiles.find(({ path }) => path.endsWith(name))?.contents;
const files = new Map([
  ['/', { type: 'text/html', body: /** @type {Uint8Array} */ (await readFile(new URL('index.html', page))) }],
  ['/main.js', { type: 'text/javascript', body: built('main.js') }],
  ['/style.css', { type: 'text/css', body: built('style.css') }],
]);

const database = new Database(DATABASE);
for (const pragma of ['journal_mode = WAL', 'synchronous = FULL']) database.pragma(pragma);

/**
 * A failed write stops the engine. The next process goes on from the last good one.
 * @type {(error: unknown) => void}
 */
const onError = (error) => {
  console.error(error);
  process.exit(1);
};
const engine = await openPurchases({ store: sqliteStore(database), onError }, console.log);

/** @type {(incoming: import('node:http').IncomingMessage) => Promise<Response>} */
const answer = async (incoming) => {
  const { method, url = '/', headers } = incoming;
  const file = files.get(url);
  if (method === 'GET' && file) {
    const body = /** @type {BodyInit} */ (file.body);
    return new Response(body, { headers: { 'content-type': `${file.type}; charset=utf-8` } });
  }

  const credentials = new Request('http://localhost', { headers: { authorization: headers.authorization ?? '' } });
  const refused = await refusal(credentials, API_TOKEN);
  if (refused) return refused;
  const [, call] = Object.entries(calls).find(([name]) => url === `/api/${name}`) ?? [];
  if (method !== 'POST' || !call) throw new Refusal(404, 'there is no such call');
  if (headers['transfer-encoding'] || Number(headers['content-length']) > MAX_BODY) {
    throw new Refusal(413, `a body needs a Content-Length of at most ${MAX_BODY}`);
  }

  // Whoever has the token may say who they are. A real service takes the user from its login.
  const { user, input } = Object(await json(incoming).catch(() => undefined));
  const result = await call(engine, { name: filled(user?.name, 'your name'), group: user.group }, Object(input));
  await engine.flush();
  return Response.json(result ?? {});
};

/** @type {(error: unknown) => Response} */
const answerToError = (error) => {
  if (error instanceof Refusal) return Response.json({ error: error.message }, { status: error.status });
  if (error instanceof EngineError && error.code in STATUSES) {
    return Response.json({ error: error.message }, { status: STATUSES[error.code] });
  }
  console.error(error);
  return Response.json({ error: 'the request failed' }, { status: 500 });
};

const server = createServer(async (incoming, outgoing) => {
  const response = await answer(incoming).catch(answerToError);
  outgoing.writeHead(response.status, { ...Object.fromEntries(response.headers), 'content-security-policy': POLICY });
  outgoing.end(await response.text());
});

server.listen(Number(PORT), '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`Ready on http://127.0.0.1:${port}`);
});
