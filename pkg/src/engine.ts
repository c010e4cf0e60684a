// The public calls: each checks its arguments and hands them on.
import { actingAs, actorOptions } from './actor.js';
import * as takes from './arguments.js';
import { changesOf } from './changes.js';
import { callable, count, isRecord, text } from './check.js';
import { duration, time } from './clock.js';
import { EngineError, exceeded, invalid, messageOf } from './errors.js';
import type { Identity } from './instances.js';
import { queriesOf } from './queries.js';
import type { Runtime } from './runtime.js';
import type { Engine } from './types/engine.js';
import type { Deployment, Json, Receipt, Reference, Snapshot, Stats } from './types/values.js';
import type { Move } from './types/work.js';

export function engineOf(runtime: Runtime): Engine {
  const { clock, link, loop, listeners, jobs, instances } = runtime;

  /** Keeps what is plainly too large out of the core's memory, which never shrinks. */
  function checkSize({ length }: string | Uint8Array): void {
    const { documentBytes } = link.limits;
    if (length > documentBytes) throw exceeded('documentBytes', documentBytes);
  }

  /** Only the core reads the text of a duration, so an engine that has stopped takes any text as 0. */
  function timeoutOf(options: unknown): number | undefined {
    const { timeout } = takes.closeOptions(options, 'options');
    if (timeout === undefined) return undefined;
    return link.isOpen || typeof timeout === 'number' ? link.milliseconds(timeout, 'options.timeout') : 0;
  }

  const idle: Engine['idle'] = async (options) => {
    const { handlers } = takes.settle(options, 'options');
    await runtime.idle(handlers !== 'ignore');
  };

  return {
    ...queriesOf(runtime),
    ...changesOf(runtime),

    async deploy(source, options) {
      const document = takes.documentSource(source, 'source');
      const checked = takes.deployOptions(options, 'options');
      const deployment = await runtime.inOrder(() => {
        checkSize(document);
        runtime.history?.recorder.forgetDocuments();
        return loop.command<unknown>((core) =>
          typeof document === 'string' ? core.deploy(document, checked) : core.deployBytes(document, checked),
        );
      });
      return deployment as Deployment;
    },

    undeploy(processId, version) {
      text(processId, 'processId');
      if (version !== undefined) count(version, 'version');
      loop.command((core) => core.undeploy(processId, version));
    },

    references(processId, version) {
      text(processId, 'processId');
      if (version !== undefined) count(version, 'version');
      return JSON.parse(link.core.references(processId, version)) as Reference[];
    },

    start(processId, variables, options) {
      text(processId, 'processId');
      const checked = options === undefined ? undefined : takes.startOptions(options, 'options');
      const json = link.encode(variables);
      return loop.command(
        actingAs(checked, (core) => {
          const isPlaced = checked?.startBefore || checked?.startAfter;
          const number = isPlaced ? core.startAt(processId, json, checked) : core.start(processId, json, checked);
          return instances.handleOf(checked?.id ?? link.ids.prepare().instance(number), processId, number);
        }),
      );
    },

    publish(event) {
      if (isRecord(event) && event.signal !== undefined) {
        const { signal = '', variables, ...actor } = takes.signal(event, 'event');
        const json = link.encode(variables);
        return loop.command(actingAs(actor, (core) => core.broadcast(signal, json) as Receipt));
      }
      const { variables, ...message } = takes.message(event, 'event');
      text(message.message, 'event.message');
      if (message.ttl !== undefined) message.ttl = link.milliseconds(message.ttl, 'event.ttl');
      const json = link.encode(variables);
      return loop.command(actingAs(message, (core) => core.publish(message, json) as Receipt));
    },

    subscribe(listener, filter) {
      link.refuseIfClosed();
      return listeners.add({ listener: callable(listener, 'listener'), ...takes.eventFilter(filter, 'filter') });
    },

    handle(type, handler, options) {
      link.refuseIfClosed();
      return jobs.handle({
        name: text(type, 'type'),
        handler: callable(handler, 'handler'),
        ...takes.handlerOptions(options, 'options'),
        optionsName: 'options',
      });
    },

    waiting: (filter) => link.waiting(takes.waitFilter(filter, 'filter')) as never[],
    complete: (waitId, variables, options) =>
      jobs.complete(text(waitId, 'waitId'), variables, actorOptions(options, 'options')),
    fail: (waitId, error, options) => jobs.fail(text(waitId, 'waitId'), error, actorOptions(options, 'options')),
    assign(waitId, assignee, options) {
      text(waitId, 'waitId');
      if (assignee !== null) text(assignee, 'assignee');
      const { ifUnassigned = false, ...actor } = takes.assignOptions(options, 'options');
      loop.command(actingAs(actor, (core) => core.assign(waitId, assignee, ifUnassigned)));
    },

    activate(instanceId, elementId, variables, options) {
      text(instanceId, 'instanceId');
      text(elementId, 'elementId');
      const { trackId, ...actor } = takes.activateOptions(options, 'options');
      const json = link.encode(variables);
      loop.command(actingAs(actor, (core) => core.activate(instanceId, elementId, json, trackId)));
    },

    choose(choiceId, flowIds) {
      const ids = takes.ids(flowIds, 'flowIds');
      loop.command((core) => core.choose(text(choiceId, 'choiceId'), ids));
    },

    pauseAt: (elementIds) => link.core.pauseAt(elementIds === 'all' ? undefined : takes.ids(elementIds, 'elementIds')),
    moves(options) {
      const { held = [] } = takes.moveOptions(options, 'options');
      return JSON.parse(link.call((core) => core.moves(held))) as Move[];
    },

    step(move) {
      const checked = takes.move(move, 'move');
      text(checked.kind, 'move.kind');
      loop.command((core) => core.step(JSON.stringify(checked)));
    },

    retry(incidentId, variables, options) {
      const actor = actorOptions(options, 'options');
      const json = link.encode(variables);
      loop.command(actingAs(actor, (core) => core.retry(text(incidentId, 'incidentId'), json)));
    },

    instance(id) {
      const found = link.core.instance(text(id, 'id')) as Identity | null;
      return found ? instances.handleOf(found.id, found.processId) : undefined;
    },

    instances(filter) {
      const found = JSON.parse(link.core.instances(takes.instanceFilter(filter, 'filter').processId)) as Identity[];
      return found.map(({ id, processId }) => instances.handleOf(id, processId));
    },

    get now() {
      return clock.now();
    },

    async advance(by, options) {
      duration(by, 'by');
      if (!clock.set) throw invalid("advance needs clock: 'manual'");
      await idle(options);
      const end = time(clock.now() + link.milliseconds(by, 'by'), 'the time');
      for (let due = -Infinity; due < end;) {
        due = Math.min(link.core.nextDue() ?? end, jobs.nextDeadline, end);
        clock.set(Math.max(due, clock.now()));
        loop.resume(() => jobs.checkDeadlines());
        await idle(options);
      }
    },

    tick: () => loop.command(() => runtime.woken()),
    idle,

    async flush() {
      link.refuseIfClosed();
      await runtime.flush();
    },

    snapshot: () => JSON.parse(link.call((core) => core.snapshot())) as Snapshot,

    async restore(snapshot) {
      const json = snapshotText(snapshot);
      await runtime.inOrder(() => runtime.restore(json));
      await runtime.flush();
    },

    async close(options) {
      return { unfinishedJobs: await runtime.close(timeoutOf(options)) };
    },

    async drain(options) {
      return { unfinishedJobs: await runtime.drain(timeoutOf(options)) };
    },

    async evaluate(expression, variables) {
      checkSize(text(expression, 'expression'));
      const json = link.encode(variables);
      return JSON.parse(await link.withSandbox(() => link.call((core) => core.evaluate(expression, json)))) as Json;
    },

    decide(decisionId, variables) {
      text(decisionId, 'decisionId');
      const json = link.encode(variables);
      return JSON.parse(link.call((core) => core.decide(decisionId, json))) as Json;
    },

    stats: () => ({ ...(link.call<unknown>((core) => core.stats()) as Stats), memoryBytes: link.core.memoryBytes() }),
  };
}

function snapshotText(snapshot: unknown): string {
  try {
    if (typeof snapshot === 'string') throw new Error('it is text, so give it to JSON.parse first');
    return JSON.stringify(snapshot) ?? 'null';
  } catch (cause) {
    throw new EngineError('INVALID_SNAPSHOT', `the snapshot cannot be read: ${messageOf(cause)}`, { cause });
  }
}
