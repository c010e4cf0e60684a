// The calls that list and describe instances, user tasks and deployments.
import { ids, key } from './arguments.js';
import { count, fields, flag, oneOf, rule, text } from './check.js';
import { time } from './clock.js';
import { EngineError, invalid, wellFormed } from './errors.js';
import { decoderOf } from './history/texts.js';
import { DEFAULT_LIMIT, newestFirst, pageOf, pagingChecks } from './paging.js';
import type { Cursor, Listed } from './reports.js';
import type { Runtime } from './runtime.js';
import type { Engine } from './types/engine.js';
import type { EngineEvent } from './types/events.js';
import type { StoredRun } from './types/history.js';
import type { DeployedVersion, Inspection } from './types/queries.js';
import type { Variables } from './types/values.js';

const instanceFilter = fields({
  processId: text,
  version: count,
  status: oneOf('active', 'completed', 'terminated', 'failed'),
  key,
  waitingAt: text,
  hasIncident: flag,
  startedAfter: time,
  startedBefore: time,
  ...pagingChecks,
});

const taskFilter = fields({
  assignee: rule<string | null>('a string or null', (value) => value === null || typeof value === 'string'),
  candidate: fields({ user: text, groups: ids }),
  processId: text,
  instanceId: text,
  dueBefore: time,
  ...pagingChecks,
});

const toJson = (filter: object): string =>
  JSON.stringify(filter, (_, value: unknown) => (typeof value === 'string' ? wellFormed(value) : value));

type Queries = Pick<Engine, 'find' | 'inspect' | 'forget' | 'tasks' | 'deployments'>;

export function queriesOf(runtime: Runtime): Queries {
  const { link, history } = runtime;

  /** Gives a page, and at least one more if more follow. */
  async function findEnded(filter: ReturnType<typeof instanceFilter>, limit: number): Promise<Listed[]> {
    const { processId, version, status, key, startedAfter = -(2 ** 53), startedBefore, after } = filter;
    if (!history || status === 'active' || filter.hasIncident || filter.waitingAt !== undefined) return [];
    let before: Cursor = [startedBefore ?? Number.MAX_SAFE_INTEGER, 0];
    if (after && newestFirst(before, after) < 0) before = after;
    for (let wanted = limit + 1; ; wanted *= 2) {
      const found = await history.find({ processId, version, status, key, before, startedAfter, limit: wanted });
      const ended = distinct(found);
      if (found.length < wanted || firstPage(ended, limit).length < ended.length) return ended;
    }
  }

  async function inspectLive(json: string): Promise<Inspection> {
    const [summary, cursor] = JSON.parse(json) as Listed;
    const lastSeq = link.core.lastSeq();
    const inspection: Inspection = {
      ...summary,
      variables: JSON.parse(link.core.variables(summary.id)) as Variables,
      waits: link.waiting({ instanceId: summary.id }),
      document: link.core.document(summary.processId, summary.version)!,
      events: [],
    };
    const run = await history?.lastRun(summary.id);
    if (!run || (run.outcome && newestFirst(run.outcome.cursor, cursor) !== 0)) return inspection;
    const events = run.events.map(decoderOf(run.values)) as EngineEvent[];
    // The instance may have moved on while the store was being read.
    while (events.length > 0 && events.at(-1)!.seq > lastSeq) events.pop();
    return { ...inspection, events };
  }

  function refuseIfLive(instanceId: string): void {
    if (!link.core.instance(instanceId)) return;
    throw new EngineError('IN_USE', `the instance '${instanceId}' has not ended`, { details: { instanceId } });
  }

  return {
    async find(given) {
      const filter = instanceFilter(given, 'filter');
      const { limit = DEFAULT_LIMIT, status = 'active' } = filter;
      link.refuseIfClosed();
      // The live ones come first. One that ends in between is then found twice, which is better than not at all.
      const live = status === 'active' ? (JSON.parse(link.core.find(toJson(filter), limit + 1)) as [Listed[]])[0] : [];
      const ended = await findEnded(filter, limit);
      const merged = distinct([...live, ...ended]).sort((one, other) => newestFirst(one[1], other[1]));
      const page = firstPage(merged, limit);
      const hasMore = merged.length > page.length;
      return pageOf(
        page.map(([summary]) => summary),
        hasMore ? page.at(-1)![1] : undefined,
      );
    },

    async inspect(instanceId) {
      const live = link.core.summary(text(instanceId, 'instanceId'));
      if (live !== undefined) return inspectLive(live);
      const run = await history?.lastRun(wellFormed(instanceId));
      return run && inspectEnded(run);
    },

    async forget(instanceId) {
      refuseIfLive(text(instanceId, 'instanceId'));
      if (!history) {
        if (!(await runtime.storesHistoryOf(wellFormed(instanceId)))) return;
        const message = `the store has a history of '${instanceId}', which only an engine with options.history removes`;
        throw invalid(message, 'options.history');
      }
      // A write removes before it adds, so the last events must have been written by then.
      await runtime.flush();
      refuseIfLive(instanceId);
      await history.remove([{ instanceId: wellFormed(instanceId) }]);
    },

    tasks(given) {
      const { limit = DEFAULT_LIMIT, ...filter } = taskFilter(given, 'filter');
      const json = toJson({ ...filter, unassigned: filter.assignee === null });
      const { items, next } = link.reader.tasks(link.core.tasks(json, limit));
      return pageOf(items, next);
    },

    deployments: () => JSON.parse(link.core.deployments()) as DeployedVersion[],
  };
}

/** An instance that a restore has brought back has several runs. The first in the list is the latest, and is kept. */
function distinct(list: Listed[]): Listed[] {
  const byStart = new Map<string, Listed>();
  for (const listed of list) {
    const start = `${listed[1].join()} ${listed[0].id}`;
    if (!byStart.has(start)) byStart.set(start, listed);
  }
  return [...byStart.values()];
}

/** A restore sets the count of starts back, so two instances may share a cursor. No page can end between those. */
function firstPage(sorted: Listed[], limit: number): Listed[] {
  return sorted.filter(([, cursor], at) => at < limit || newestFirst(cursor, sorted[limit - 1]![1]) === 0);
}

function inspectEnded({ events, values, outcome }: StoredRun): Inspection | undefined {
  if (!outcome) return undefined;
  const decode = decoderOf(values);
  const ending = decode(outcome.json) as Pick<Inspection, 'variables' | 'error'>;
  return {
    ...outcome.summary,
    ...ending,
    waits: [],
    document: outcome.document,
    events: events.map(decode) as EngineEvent[],
  };
}
