// The histories and traces that a release has stored open whole in every later one. Format 1 had neither.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import Database from 'better-sqlite3';
import pg from 'pg';
import { createEngine } from 'bpmn-wasm';
import { openTelemetry } from 'bpmn-wasm/opentelemetry';
import { postgresStore } from 'bpmn-wasm/postgres';
import { sqliteStore } from 'bpmn-wasm/sqlite';
import { root } from '../../scripts/shell.js';
import { optionsWith, readHistory } from './formats/history.js';
import { needsPostgres, Postgres } from './postgres.js';

const fixtures = join(root, 'tests', 'fixtures', 'releases');

async function readsAndGoesOn(store, { traceIds, ...expected }) {
  const seenTraces = new Set();
  const onEnd = (span) => seenTraces.add(span.spanContext().traceId);
  const engine = await createEngine({ ...optionsWith(openTelemetry, [{ onStart() {}, onEnd }]), store });
  try {
    assert.deepEqual(await readHistory(engine), expected);

    engine.complete(engine.tasks().items[0].id);
    const { status, variables, events } = await engine.inspect('migrated');
    const earlier = expected.inspections.at(-1).events;
    assert.deepEqual([status, variables.version], ['completed', 2]);
    assert.deepEqual(events.slice(0, earlier.length), earlier);
    assert.deepEqual([...seenTraces], traceIds);
  } finally {
    await engine.close();
  }
}

for (const format of readdirSync(fixtures).filter((name) => name !== 'format-1')) {
  const unzipped = (name) => gunzipSync(readFileSync(join(fixtures, format, name)));
  const expected = JSON.parse(unzipped('history.expected.json.gz'));

  test(`a history and a trace of ${format} on SQLite are read, and go on`, async () => {
    await readsAndGoesOn(sqliteStore(new Database(unzipped('history.sqlite.gz'))), expected.sqlite);
  });

  test(`a history and a trace of ${format} on PostgreSQL are read, and go on`, needsPostgres, async (t) => {
    const server = await Postgres.create();
    const pool = new pg.Pool({ connectionString: server.url() });
    t.after(() => pool.end().then(() => server.stop()));
    await server.run(unzipped('history.postgres.sql.gz').toString());
    await readsAndGoesOn(postgresStore(pool), expected.postgres);
  });
}
