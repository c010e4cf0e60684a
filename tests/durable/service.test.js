// The example order service on both of its hosts: its routes, and what survives `kill -9`.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { bundle, nodeServer, until, workerServer } from './servers.js';

const API_TOKEN = 'a-token-for-tests';
const worker = await bundle('examples', 'service');
const hosts = { workerd: (variables) => workerServer(worker, variables), 'Node on SQLite': nodeServer };

async function started(t, server) {
  t.after(() => server.kill());
  return server.start();
}

async function send({ url }, method, path, body, authorization = `Bearer ${API_TOKEN}`) {
  const headers = authorization === null ? {} : { authorization };
  const response = await fetch(`${url}/orders/${path}`, { method, body, headers });
  const text = await response.text();
  return { code: response.status, ...(text.startsWith('{') ? JSON.parse(text) : { text }) };
}

/** Repeats a request until a server answers it, as a client must. */
async function insist(server, ...request) {
  const answer = await until('the server answers', () => server.url && send(server, ...request).catch(() => false));
  assert.equal(answer.code, 200, JSON.stringify(answer));
  return answer;
}

const place = (server, id) => insist(server, 'PUT', id, '{"quantity":2}');
const pay = (server, id) => insist(server, 'POST', `${id}/payment`);
const jobsOf = ({ lines }) =>
  lines.flatMap((line) => /(?<type>\w+) order (?<order>\S+) with the key (?<key>[^\s"]+)/.exec(line)?.groups ?? []);

function testOn(host, serverWith) {
  test(`${host}: with no token set, every request is refused`, async (t) => {
    for (const variables of [{}, { API_TOKEN: '' }]) {
      const server = await started(t, serverWith(variables));
      for (const authorization of [null, 'Bearer ', 'Bearer undefined']) {
        assert.equal((await send(server, 'PUT', 'a', '{"quantity":1}', authorization)).code, 503);
      }
      await server.kill();
    }
  });

  test(`${host}: the routes need the token, check their input, and place and cancel an order`, async (t) => {
    const server = await started(t, serverWith({ API_TOKEN }));
    const codeOf = async (...request) => (await send(server, ...request)).code;
    for (const [method, path, body] of [
      ['PUT', 'a', '{"quantity":1}'],
      ['GET', 'a'],
      ['DELETE', 'a'],
      ['POST', 'a/payment'],
    ]) {
      for (const wrong of [null, API_TOKEN, `Bearer ${API_TOKEN}x`, `Bearer ${API_TOKEN.slice(0, -1)}`]) {
        assert.equal(await codeOf(method, path, body, wrong), 401);
      }
    }
    for (const body of ['', 'null', '{"quantity":"2"}', '{"quantity":0}'])
      assert.equal(await codeOf('PUT', 'a', body), 400);
    assert.deepEqual(
      [await codeOf('GET', 'a'), await codeOf('GET', 'a/b'), await codeOf('POST', 'a')],
      [404, 404, 405],
    );
    assert.equal((await place(server, 'a')).status, 'active');
    assert.equal((await send(server, 'DELETE', 'a')).status, 'terminated');
    assert.equal((await place(server, 'a')).status, 'terminated');
  });

  test(`${host}: 200 orders each finish once, though the server is killed 11 times`, async (t) => {
    const server = await started(t, serverWith({ API_TOKEN, COOLING_OFF: 'PT2S' }));
    const ids = Array.from({ length: 200 }, (_, number) => `order-${number}`);
    const [early, late] = [ids.slice(0, 190), ids.slice(190)];

    // Each kill comes while requests are on their way and handlers are at work.
    const clients = [];
    for (let round = 0; round < 10; round++) {
      const batch = early.slice(round * 19, round * 19 + 19);
      clients.push(...batch.map((id) => place(server, id).then(() => pay(server, id))));
      await until('jobs run', () => jobsOf(server).filter(({ order }) => batch.includes(order)).length > round);
      await server.kill();
      await server.start();
    }
    await Promise.all(clients);

    // The last orders get as far as their timers. After this kill no request arrives until all have shipped.
    const isReserved = async (id) => (await insist(server, 'GET', id)).variables.reservation;
    await Promise.all(late.map((id) => place(server, id).then(() => until('it is reserved', () => isReserved(id)))));
    for (const id of late) await pay(server, id);
    await server.kill();
    const shipped = () => new Set(jobsOf(server).flatMap(({ type, order }) => (type === 'ship' ? order : [])));
    assert.ok(
      late.some((id) => !shipped().has(id)),
      'some timers have yet to fire',
    );
    await server.start();
    await until('all have shipped', () => shipped().size === ids.length);

    const outcomeOf = (id) => until('it has ended', () => insist(server, 'GET', id).then((one) => one.endedAt && one));
    const outcomes = await Promise.all(ids.map(outcomeOf));
    const jobs = jobsOf(server);
    for (const { id, status, variables } of outcomes) {
      const receipts = new Set(jobs.filter(({ order }) => order === id).map(({ type, key }) => `${type} W-${key}`));
      assert.deepEqual(
        [status, ...receipts],
        ['completed', `reserve ${variables.reservation}`, `ship ${variables.parcel}`],
      );
    }
    assert.equal(new Set(jobs.map(({ key }) => key)).size, 400, 'no two jobs share an id');
    assert.ok(jobs.length > 400, 'some jobs were repeated');
    t.diagnostic(`${jobs.length - 400} jobs were repeated`);

    const again = await Promise.all(ids.map((id) => place(server, id).then(() => pay(server, id))));
    assert.deepEqual([again, jobsOf(server).length], [outcomes, jobs.length]);
  });
}

// Much of the time goes on waiting for timers and leases.
describe('the order service', { concurrency: true }, () => {
  for (const [host, serverWith] of Object.entries(hosts)) testOn(host, serverWith);
});
