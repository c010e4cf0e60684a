// The order service on Node and SQLite.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import Database from 'better-sqlite3';
import { openOrders } from './orders.js';
import { route } from './routes.js';

const { HOST, PORT = '8787', DATABASE = 'orders.sqlite', API_TOKEN, COOLING_OFF } = process.env;
const MAX_BODY = 65_536;

const database = new Database(DATABASE);
// The exclusive lock keeps a second server, and so a second engine, away from the file.
for (const pragma of ['locking_mode = EXCLUSIVE', 'journal_mode = WAL', 'synchronous = FULL']) database.pragma(pragma);

// A failed write stops the engine. The next process goes on from the last good one.
const orders = await openOrders(database, (error) => {
  console.error(error);
  process.exit(1);
});

/** @type {(incoming: import('node:http').IncomingMessage) => Promise<Response>} */
const answer = async (incoming) => {
  const { method, url, headers } = incoming;
  if (headers['transfer-encoding'] || Number(headers['content-length']) > MAX_BODY) {
    return Response.json({ error: `a body needs a Content-Length of at most ${MAX_BODY}` }, { status: 413 });
  }
  const body = method === 'PUT' ? await text(incoming) : undefined;
  const init = { method, body, headers: { authorization: headers.authorization ?? '' } };
  return route(new Request(`http://localhost${url}`, init), { API_TOKEN, COOLING_OFF }, orders);
};

const server = createServer(async (incoming, outgoing) => {
  const response = await answer(incoming).catch((error) => {
    console.error(error);
    return Response.json({ error: 'the request failed' }, { status: 500 });
  });
  outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.text());
});

server.listen(Number(PORT), HOST || '127.0.0.1', () => {
  const { address, port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`Ready on http://${address}:${port}`);
});
