// The `simulation` service: switching on and off, and the calls behind the controls.
import { list, text } from '../check.js';
import { EngineError, type Diagnostic, type Engine, type Variables } from '../public.js';
import type { SimulateOptions, Simulation as SimulationResult } from '../simulate/browser.js';
import { messageOf } from './format.js';
import { finishEditing, lockWhile } from './lock.js';
import { Runner } from './many/runner.js';
import type { LogRow } from './run/history.js';
import type { Injector, Services } from './services.js';
import type { Session } from './session.js';
import { SAVE_SETTINGS, variablesOf, type Settings, type SimulationConfig } from './settings.js';
import { View } from './view.js';

/** Simulates the diagram of a modeler or viewer. Most calls throw `CLOSED` until `toggle` has switched it on. */
export class Simulation {
  static $inject = ['config.simulation', 'injector'];

  readonly #config: SimulationConfig;
  readonly #injector: Injector;
  readonly #services: Services;
  readonly #settings: Settings;
  readonly #view: View;
  #sources: readonly string[] = [];
  readonly #runner: Runner;
  #active = false;
  #session?: Session;
  #failure?: Diagnostic[];
  #opening = Promise.resolve();
  /** Counts the openings, so that a session which is still loading notices when a later one has replaced it. */
  #generation = 0;
  #isStale = false;

  constructor(config: SimulationConfig | undefined, injector: Injector) {
    this.#injector = injector;
    this.#config = config ?? {};
    this.#settings = {
      variables: config?.variables ?? {},
      savedVariables: {},
      overrulesSaved: false,
      speed: 1,
      pauses: new Set(),
      edition: 0,
      isSaving: false,
    };
    this.#services = {
      bpmnjs: injector.get('bpmnjs'),
      canvas: injector.get('canvas'),
      elementRegistry: injector.get('elementRegistry'),
      eventBus: injector.get<Services['eventBus']>('eventBus'),
      overlays: injector.get('overlays'),
    };
    const { eventBus } = this.#services;
    this.#runner = new Runner(config?.worker);
    eventBus.on('diagram.destroy', () => this.#runner.close());
    this.#view = new View(this, this.#services, config?.gestures);
    lockWhile(() => this.#active, eventBus);
    this.speed = config?.speed ?? 1;
    this.sources = config?.sources ?? [];
    eventBus.on(['diagram.clear', 'diagram.destroy'], 2000, () => {
      void this.toggle(false);
      this.#settings.pauses.clear();
      Object.assign(this.#settings, { savedVariables: {}, overrulesSaved: false, kept: undefined });
    });
    eventBus.on<{ command: string }>(['commandStack.executed', 'commandStack.reverted'], ({ command }) => {
      if (command !== SAVE_SETTINGS) this.#settings.edition++;
      // After an undo or a redo, the next simulation reads the variables from the file.
      else if (!this.#settings.isSaving) this.#settings.savedVariables = {};
    });
    // The lock stops the user, but not the page's own code.
    eventBus.on('commandStack.changed', () => {
      if (this.#active && !this.#settings.isSaving) this.#opening = this.#reopen();
    });
  }

  /** Whether it is switched on, which locks editing. */
  get active(): boolean {
    return this.#active;
  }

  /** The engine, once the diagram is deployed. Its clock is manual, and every token pauses in every node. */
  get engine(): Engine | undefined {
    return this.#session?.engine;
  }

  /** The warnings of the deployment, or why it failed. */
  get diagnostics(): readonly Diagnostic[] {
    return this.#failure ?? this.#session?.deployment.warnings ?? [];
  }

  /** The latest rows of the log, oldest first. */
  get log(): readonly LogRow[] {
    return [...(this.#session?.run.history.rows ?? [])];
  }

  get playing(): boolean {
    return this.#session?.player.playing ?? false;
  }

  /** What new instances start with. Those of the file are added once it is simulated. Setting them changes no file. */
  get variables(): Variables {
    return variablesOf(this.#settings);
  }

  set variables(variables: Variables) {
    this.#settings.variables = variables;
    this.#settings.overrulesSaved = true;
    this.#changed();
  }

  /** The XML of the BPMN and DMN documents that the diagram calls. Setting them begins a simulation again. */
  get sources(): readonly string[] {
    return this.#sources;
  }

  set sources(sources: readonly string[]) {
    this.#sources = list(text)(sources, 'sources');
    if (this.#active) this.#opening = this.#reopen();
    this.#services.eventBus.fire('simulation.sourcesChanged');
  }

  /** How fast tokens move; 1 is normal. */
  get speed(): number {
    return this.#settings.speed;
  }

  set speed(speed: number) {
    if (!(Number.isFinite(speed) && speed > 0))
      throw new EngineError('INVALID_ARGUMENT', 'speed must be a number above 0');
    this.#settings.speed = speed;
    this.#changed();
  }

  /** Switches it on or off. Resolves once the diagram is deployed, or `diagnostics` says why not. */
  toggle(active = !this.#active): Promise<void> {
    if (active === this.#active) return this.#opening;
    if (active) finishEditing(this.#injector);
    this.#active = active;
    this.#opening = this.#reopen();
    // The page is told before the controls appear, because it may want to make room for them.
    this.#services.eventBus.fire('simulation.toggled', { active });
    this.#view.showActive();
    return this.#opening;
  }

  /** Does what a click on the element does: starts, fires, chooses, continues or retries. False if it offers nothing. */
  trigger(elementId: string): boolean {
    const action = this.#open.actions.get(elementId);
    action?.take();
    return action !== undefined;
  }

  /** Sets or removes the pause that holds tokens in an activity. */
  togglePause(activityId: string, paused = !this.#settings.pauses.has(activityId)): void {
    if (!this.#open.model.is(activityId, 'Activity'))
      throw new EngineError('NOT_FOUND', `there is no activity '${activityId}'`);
    if (paused) this.#settings.pauses.add(activityId);
    else this.#settings.pauses.delete(activityId);
    this.#changed();
  }

  play(): void {
    this.#open.setPlaying(true);
  }

  /** Tokens finish the flow that they are on, and stay there. */
  pause(): void {
    this.#open.setPlaying(false);
  }

  /** Pauses, and moves each token on by one node. */
  step(): void {
    this.#open.step();
  }

  /** If a timer is set, brings all tokens to rest and moves the clock to the next. Fails if they keep moving. */
  async skip(): Promise<void> {
    await this.#open.skip();
  }

  /** Goes back to just before a row of the log, and pauses. */
  async rewind(rowId: number): Promise<void> {
    await this.#open.rewind(rowId);
  }

  /** Removes all instances, empties the log and sets the clock back. Pauses stay. */
  async reset(): Promise<void> {
    await this.#open.rewind();
  }

  /** Runs the diagram many times, and shows the result. The options of `bpmn-wasm/simulate` overrule its settings. */
  async runMany(options?: SimulateOptions): Promise<SimulationResult> {
    const { batch } = this.#open;
    this.#view.showMany();
    return batch.run(options);
  }

  get #open(): Session {
    if (!this.#session) throw new EngineError('CLOSED', 'the simulation is not running; await toggle(true) first');
    return this.#session;
  }

  async #reopen(): Promise<void> {
    const generation = ++this.#generation;
    const closing = this.#session?.close();
    this.#session = this.#failure = undefined;
    this.#view.show(undefined);
    await closing;
    if (!this.#active || generation !== this.#generation) return;
    const listener = { frame: () => this.#view.frame(), changed: () => this.#changed() };
    try {
      // The engine's JavaScript loads with the first simulation, as its WebAssembly does.
      const { Session } = await import('./session.js');
      const config = { ...this.#config, sources: this.#sources };
      const session = await Session.open(this.#services, config, this.#settings, listener, this.#runner);
      if (generation !== this.#generation) return await session.close();
      this.#session = session;
    } catch (error) {
      if (generation !== this.#generation) return;
      const found = error instanceof EngineError ? error : new EngineError('LOAD_FAILED', messageOf(error));
      this.#failure = found.diagnostics.length > 0 ? found.diagnostics : [{ code: found.code, message: found.message }];
    }
    this.#view.show(this.#session);
    this.#changed();
  }

  /** Draws once for all that happens in one call. */
  #changed(): void {
    if (this.#isStale || !this.#active) return;
    this.#isStale = true;
    queueMicrotask(() => {
      this.#isStale = false;
      this.#session?.player.wake();
      this.#view.render();
      this.#services.eventBus.fire('simulation.changed');
    });
  }
}
