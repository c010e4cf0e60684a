// Holds the settings against the documents, and works out what all runs share.
import { invalid } from '../errors.js';
import { endsProcess, isActivity, isAwaited, isCatch, isSideEvent, isTask, isWork, tidy } from './model.js';
import type { FlowElement, Model, Process } from './model.js';
import { hashOf } from './random.js';
import type { Problems } from './settings/problems.js';
import { probability, type CalendarSettings, type Settings } from './settings/settings.js';
import { startsOf, type Start } from './starts.js';
import { samplerOf, type Measure, type Sampler } from './time/distribution.js';
import { ALL_HOURS, CalendarHours, type Hours } from './time/hours.js';
import type { Distribution } from './types.js';

/** An element with its settings, and with what a run asks about it at each visit. */
export interface Step {
  element: FlowElement;
  /** Its place among all steps. */
  index: number;
  /** Tells its random numbers from those of the other elements. */
  hash: number;
  isCatch: boolean;
  isSideEvent: boolean;
  endsProcess: boolean;
  /** An event log has an entry for each of its runs. */
  isLogged: boolean;
  weight?: number;
  chance?: number;
  duration?: Sampler;
  priority: number;
  pools: PoolPlan[];
  /** At an event-based gateway that has any weights: the weight of each arm. */
  arms?: Map<FlowElement, number>;
}

export interface PoolPlan {
  name: string;
  index: number;
  count: number;
  costPerHour: number;
  hours: Hours;
}

export interface Plan {
  model: Model;
  settings: Settings;
  steps: Map<FlowElement, Step>;
  /** For each process, the steps of its document by id. */
  scopes: Map<Process, Map<string, Step>>;
  starts: Start[];
  pools: PoolPlan[];
  arrivals?: { every: Sampler; hours: Hours };
  /** It has pools or arrivals. */
  hasQueues: boolean;
  /** The ids of the activities that must not pass at once. */
  pauses: string[];
}

const DEFAULT_PRIORITY = 50;

/** A lane often holds such tasks although no person does them. */
const isAutomatic = ({ type }: FlowElement): boolean => /^(service|script|businessRule|send)Task$/.test(type);
const canBeDone = (element: FlowElement): boolean => isActivity(element) && !isCatch(element);

export async function makePlan(model: Model, settings: Settings, problems: Problems, measure: Measure): Promise<Plan> {
  const planner = new Planner(model, settings, problems, measure);
  planner.weigh();
  await planner.time();
  const pools = planner.staff();
  const arrivals = await planner.arrivals();
  const { steps } = planner;

  const byDocument = model.documents.map(({ scope }) => new Map([...scope].map(([id, one]) => [id, steps.get(one)!])));
  const scopes = new Map([...model.processes.values()].map((process) => [process, byDocument[process.document]!]));
  // A side event can come only while its scope lives, however short the tasks are.
  const holdsAll = [...steps.values()].some((step) => step.isSideEvent && step.chance !== undefined);
  const isHeld = ({ element, duration, pools }: Step): boolean =>
    isActivity(element) && (holdsAll || duration !== undefined || pools.length > 0);
  return {
    model,
    settings,
    steps,
    scopes,
    starts: problems.attempt(() => startsOf(model, settings)) ?? [],
    pools,
    arrivals,
    hasQueues: pools.length > 0 || arrivals !== undefined,
    pauses: [...steps.values()].filter(isHeld).map(({ element }) => element.id),
  };
}

/** The names by which a pool gets a task without listing it. */
export const rolesOf = ({ candidateGroups = [], lanes }: FlowElement): string[] => [
  ...new Set([...candidateGroups, ...lanes]),
];

class Planner {
  readonly steps = new Map<FlowElement, Step>();
  readonly #model: Model;
  readonly #settings: Settings;
  readonly #problems: Problems;
  readonly #measure: Measure;
  /** Equal calendars are worked out only once. */
  readonly #calendars = new Map<string, Hours>();

  constructor(model: Model, settings: Settings, problems: Problems, measure: Measure) {
    this.#model = model;
    this.#settings = settings;
    this.#problems = problems;
    this.#measure = measure;
    for (const element of model.elements.values()) {
      this.steps.set(element, {
        element,
        index: this.steps.size,
        hash: hashOf(element.key),
        isCatch: isCatch(element),
        isSideEvent: isSideEvent(element),
        endsProcess: endsProcess(element),
        isLogged: isTask(element) || isWork(element),
        weight: undefined,
        chance: undefined,
        duration: undefined,
        priority: element.priority ?? DEFAULT_PRIORITY,
        pools: [],
        arms: undefined,
      });
    }
  }

  weigh(): void {
    const isAdHoc = (element?: FlowElement): boolean => element?.type === 'adHocSubProcess';
    const fits = (element: FlowElement): boolean =>
      element.type === 'sequenceFlow' ||
      this.#model.processes.get(element.processId)!.startEvents.some((start) => start.element.id === element.id) ||
      isAdHoc(element) ||
      (isAdHoc(element.parent) && !element.hasIncoming);
    const expected =
      "a sequence flow or a process's start event, or an ad-hoc sub-process or an element that it starts";
    const races = new Set<FlowElement>();
    for (const [key, weight] of this.#settings.weights) {
      const step = this.#find('weights', key, expected, fits);
      if (!step) continue;
      step.weight = weight;
      const { source } = step.element;
      if (source?.type === 'eventBasedGateway') races.add(source);
      else if (source && source.type !== 'exclusiveGateway') {
        this.#problems.attempt(() => probability(weight, `options.weights.${key}`));
      }
    }
    for (const gateway of races) {
      const arms = gateway.outgoing.map((flow) => [flow.target!, this.steps.get(flow)!.weight ?? 1] as const);
      this.steps.get(gateway)!.arms = new Map(arms);
    }
    for (const [key, chance] of this.#settings.chances) {
      const step = this.#find('chances', key, 'an event that is awaited', isAwaited);
      if (step) step.chance = chance;
    }
  }

  async time(): Promise<void> {
    const { taskDuration, durations } = this.#settings;
    const usual = taskDuration === undefined ? undefined : await this.#sampler(taskDuration, 'taskDuration');
    for (const step of this.steps.values()) {
      const { element } = step;
      if (isWork(element) && (isTask(element) || element.type === 'callActivity')) step.duration = usual;
    }
    const fits = (element: FlowElement): boolean => isActivity(element) || isAwaited(element);
    for (const [key, distribution] of durations) {
      const step = this.#find('durations', key, 'an activity or an event that is awaited', fits);
      if (step) step.duration = await this.#sampler(distribution, `durations.${key}`);
    }
  }

  /** Call this after `time`. */
  staff(): PoolPlan[] {
    const pools: PoolPlan[] = [];
    const byRole = new Map<string, PoolPlan>();
    for (const [name, { count, costPerHour, calendar, elements }] of this.#settings.resources) {
      const pool = { name, index: pools.length, count, costPerHour, hours: this.#hours(calendar) };
      pools.push(pool);
      if (!elements) byRole.set(tidy(name), pool);
      for (const key of new Set(elements)) {
        const option = `resources.${name}.elements`;
        this.#find(option, key, 'an activity that awaits no message', canBeDone)?.pools.push(pool);
      }
    }

    const roles = new Set<string>();
    for (const step of this.steps.values()) {
      const { element } = step;
      if (!isWork(element)) continue;
      for (const role of rolesOf(element)) roles.add(role);
      if (step.pools.length > 0 || (isAutomatic(element) && !step.duration)) continue;
      const poolsOf = (names: string[] = []): PoolPlan[] => [...new Set(names)].flatMap((one) => byRole.get(one) ?? []);
      const ofGroups = poolsOf(element.candidateGroups);
      step.pools = ofGroups.length > 0 ? ofGroups : poolsOf(element.lanes).slice(0, 1);
    }
    for (const [role, { name }] of byRole) {
      // In a file, the pool may have been made before its lane. As an option, it is most likely misspelt.
      if (roles.has(role) || this.#problems.placeOf(`resources.${name}`)) continue;
      const known = roles.size > 0 ? `, or take one of the names ${[...roles].join(', ')}` : '';
      const message = `options.resources.${name}: no lane or candidate group with tasks has this name. List the pool's tasks${known}`;
      this.#problems.refuse(invalid(message, `options.resources.${name}`));
    }

    for (const [key, priority] of this.#settings.priorities) {
      const step = this.#find('priorities', key, 'an activity that awaits no message', canBeDone);
      if (step) step.priority = priority;
    }
    return pools;
  }

  async arrivals(): Promise<Plan['arrivals']> {
    const { arrivals } = this.#settings;
    const every = arrivals && (await this.#sampler(arrivals.every, 'arrivals.every'));
    return every && { every, hours: this.#hours(arrivals.calendar) };
  }

  #hours(calendar: CalendarSettings | undefined): Hours {
    if (!calendar) return ALL_HOURS;
    const { timeZone = 'UTC', now } = this.#settings;
    const key = JSON.stringify(calendar);
    const hours =
      this.#calendars.get(key) ??
      new CalendarHours(calendar.hours, calendar.timeZone ?? timeZone, calendar.holidays ?? [], now);
    this.#calendars.set(key, hours);
    return hours;
  }

  #sampler(distribution: Distribution, setting: string): Promise<Sampler | undefined> {
    return samplerOf(distribution, `options.${setting}`, this.#measure).catch(this.#problems.refuse);
  }

  /** An editor leaves a setting behind when its element changes type, so in a file one that does not fit is no error. */
  #find(option: string, key: string, expected: string, fits: (element: FlowElement) => boolean): Step | undefined {
    const element = this.#model.elements.get(key);
    if (element && fits(element)) return this.steps.get(element);
    const fault = element
      ? `'${key}' must be ${expected}, found ${element.type}`
      : `the document has no element '${key}'`;
    const setting = `${option}.${key}`;
    const place = this.#problems.placeOf(setting);
    if (!place) return this.#problems.refuse(invalid(`options.${option}: ${fault}`, `options.${setting}`));
    const message = `one of the ${option} is ignored: ${fault}`;
    this.#problems.notes.push({ code: 'IGNORED_SETTING', message, setting, ...place, elementId: key });
    return undefined;
  }
}
