// One document in one engine, from switching the simulation on until switching it off.
import { createEngine, type Deployment, type Engine, type EngineEvent, type Wait } from '../hosts/browser.js';
import { EngineError } from '../public.js';
import { lengthOf } from './canvas/geometry.js';
import { Diagram } from './canvas/diagram.js';
import { formatExactDuration } from './format.js';
import { Batch } from './many/batch.js';
import type { Runner } from './many/runner.js';
import { Setup } from './many/setup.js';
import { Model, type ModdleElement } from './model.js';
import { actionsOf, startActions, type Action } from './run/actions.js';
import { Player, type PlayerListener } from './run/player.js';
import { Run } from './run/run.js';
import type { Services } from './services.js';
import type { Settings, SimulationConfig } from './settings.js';
import { readSources, type Source } from './sources.js';

export class Session {
  readonly model: Model;
  readonly diagram: Diagram;
  readonly run: Run;
  readonly player: Player;
  readonly setup: Setup;
  readonly batch: Batch;
  /** The flows picked so far where several can be chosen. */
  readonly picked = new Set<string>();
  /** The instance that the user is looking at. A click serves it first. */
  selected?: string;
  #isRewound = false;
  #skipping = Promise.resolve();

  static async open(
    services: Services,
    config: SimulationConfig,
    settings: Settings,
    listener: PlayerListener,
    runner: Runner,
  ): Promise<Session> {
    const { handlers, wasm, seed = 1, now = Date.now(), limits, onError, inclusiveJoin } = config;
    const { xml = '' } = await services.bpmnjs.saveXML();
    const sources = await readSources(services, config.sources ?? []);
    const engine = await createEngine({
      handlers,
      wasm,
      seed,
      now,
      limits,
      onError,
      clock: 'manual',
      onFault: 'incident',
    });
    try {
      for (const source of sources) await engine.deploy(source.xml, { simulate: true, inclusiveJoin });
      const deployment = await engine.deploy(xml, { simulate: true, inclusiveJoin });
      const session = new Session(engine, deployment, config, settings, listener, services, runner, sources);
      await session.setup.open();
      return session;
    } catch (error) {
      await engine.close();
      throw error;
    }
  }

  private constructor(
    readonly engine: Engine,
    readonly deployment: Deployment,
    config: SimulationConfig,
    readonly settings: Settings,
    private readonly listener: PlayerListener,
    services: Services,
    runner: Runner,
    sources: Source[],
  ) {
    this.model = new Model(
      services.bpmnjs.getDefinitions() as ModdleElement,
      ...sources.flatMap(({ definitions }) => definitions ?? []),
    );
    this.diagram = new Diagram(services, this.model);
    this.run = new Run(engine, this.model, settings.pauses);
    this.player = new Player(this.run, settings, listener);
    const changed = (): void => this.changed();
    const called = sources.map(({ xml }) => xml);
    this.setup = new Setup({ services, model: this.model, config, settings, runner, called, changed });
    this.batch = new Batch(this.setup, runner, changed);
    engine.subscribe((event) => {
      this.#animate(event);
      this.changed();
      services.eventBus.fire('simulation.event', { event });
    });
  }

  changed(): void {
    this.listener.changed();
  }

  /** The waits to show. A token that only passes through a node is left out, and so are that node's boundary events. */
  get waits(): Wait[] {
    const { run, model, player } = this;
    const keyOf = (instanceId: string, elementId?: string): string => `${instanceId} ${elementId}`;
    const passing = player.playing ? run.waits.filter((wait) => run.isMoving(wait)) : [];
    const hosts = new Set(passing.map(({ instanceId, elementId }) => keyOf(instanceId, elementId)));
    return run.waits.filter(
      (wait) => !run.isMoving(wait) && !hosts.has(keyOf(wait.instanceId, model.get(wait.elementId)?.attachedToRef?.id)),
    );
  }

  /** Says for each element what a click on it does. Incidents come first, and then the selected instance. */
  get actions(): Map<string, Action> {
    const rank = ({ instanceId, kind }: Wait): number =>
      (kind === 'incident' ? 0 : 2) + Number(instanceId !== this.selected);
    const waits = this.waits.sort((a, b) => rank(a) - rank(b));
    const all = [...waits.flatMap((wait) => actionsOf(wait, this)), ...startActions(this)];
    const actions = new Map<string, Action>();
    for (const action of all) if (!actions.has(action.elementId)) actions.set(action.elementId, action);
    return actions;
  }

  /** Does what the user chose. If only a rewind had paused the tokens, they go on. */
  goOn(action: () => void): void {
    action();
    if (this.#isRewound) this.setPlaying(true);
    this.changed();
  }

  setPlaying(playing: boolean): void {
    this.#isRewound = false;
    this.player.playing = playing;
    this.changed();
  }

  step(): void {
    this.setPlaying(false);
    this.player.step();
  }

  /** Skips run one at a time, because each has to wait for the tokens that the one before it set off. */
  skip(): Promise<void> {
    const next = (): Promise<void> => this.#skip();
    this.#skipping = this.#skipping.then(next, next);
    return this.#skipping;
  }

  /** Without a row it goes back to the beginning, and stays ready to play. */
  async rewind(rowId?: number): Promise<void> {
    await this.run.rewind(rowId);
    this.player.stop();
    this.picked.clear();
    this.setPlaying(rowId === undefined);
    this.#isRewound = rowId !== undefined;
  }

  async close(): Promise<void> {
    this.player.stop();
    this.batch.stop();
    await this.engine.close();
  }

  async #skip(): Promise<void> {
    const { run, player } = this;
    if (run.nextTimer === undefined) return;
    // Moving takes no simulated time, so it all comes before the timer.
    const isAtRest = await run.settle();
    player.movingTokens = [];
    if (!isAtRest && run.hasOverrun) player.playing = false;
    this.changed();
    if (!isAtRest && run.hasOverrun)
      throw new EngineError(
        'LIMIT_EXCEEDED',
        'An element has passed a limit, so the other tokens have not been moved on.',
      );
    if (!isAtRest)
      throw new EngineError(
        'INVALID_ARGUMENT',
        'Tokens keep moving, so no time can pass. Set a pause, or fire the timer.',
      );
    const time = run.nextTimer;
    if (time !== undefined) await run.advance(time, `Skipped ${formatExactDuration(time)}`);
    this.goOn(() => {});
  }

  #animate(event: EngineEvent): void {
    if (event.type !== 'flow.taken' && event.type !== 'message.thrown') return;
    const { elementId, instanceId } = event;
    const flows = event.type === 'flow.taken' ? [{ id: elementId }] : this.model.outgoing(elementId, 'MessageFlow');
    for (const { id } of flows) this.player.send(id, instanceId, lengthOf(this.diagram.drawn(id)?.waypoints ?? []));
  }
}
