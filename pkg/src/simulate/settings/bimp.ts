// Translates the `qbp:` parameters that the simulator BIMP saves in a file. All of their durations are in seconds.
import type { SimulationSetting } from '../../public.js';
import { isActivity, tidy, type Model } from '../model.js';
import type { Problems } from './problems.js';
import { addHours, addTask, attributesOf, childOf, childrenOf, defined, numberOf } from './xml.js';
import { partOf, placeOf, put, type Unchecked } from './xml.js';

export function findBimp({ documents, main }: Model): SimulationSetting | undefined {
  return documents[main]?.settings.find(({ name }) => name === 'processSimulationInfo');
}

export function readBimp(root: SimulationSetting, model: Model, problems: Problems): Unchecked {
  return new Translator(root, model, problems).translate();
}

class Translator {
  readonly #scenario: Unchecked = {};
  readonly #root: SimulationSetting;
  readonly #model: Model;
  readonly #problems: Problems;
  /** The name of the pool for each id of a resource that a task has named. */
  readonly #pools = new Map<string, string>();

  constructor(root: SimulationSetting, model: Model, problems: Problems) {
    this.#root = root;
    this.#model = model;
    this.#problems = problems;
  }

  translate(): Unchecked {
    const root = this.#root;
    const { processInstances, startDateTime } = attributesOf(root);
    this.#set(['runs'], numberOf(processInstances), root);
    this.#set(['now'], startDateTime, root);
    for (const options of childrenOf(root, 'statsOptions')) this.#trim(options, Number(processInstances));

    for (const every of childrenOf(root, 'arrivalRateDistribution')) {
      this.#set(['arrivals', 'every'], this.#distribution(every), every);
      this.#calendar(['arrivals', 'calendar'], undefined);
    }
    for (const element of this.#list('element')) this.#element(element);
    for (const flow of this.#list('sequenceFlow')) {
      const { elementId = '', executionProbability } = attributesOf(flow);
      this.#set(['weights', elementId], numberOf(executionProbability), flow);
    }
    return this.#scenario;
  }

  /** A number below 1 is a share of all cases. */
  #trim(xml: SimulationSetting, runs: number): void {
    const { trimStartProcessInstances: atStart, trimEndProcessInstances: atEnd } = attributesOf(xml);
    const first = Number(atStart);
    if (first > 0) this.#set(['warmUp'], Math.round(first < 1 ? first * runs : first), xml);
    if (Number(atEnd) > 0) this.#note(xml, 'trimEndProcessInstances is ignored, so the last cases count too');
  }

  #element(xml: SimulationSetting): void {
    const { elementId = '', fixedCost, simulateAsTask } = attributesOf(xml);
    const element = this.#model.elements.get(elementId);
    if (Number(fixedCost) > 0) this.#note(xml, 'fixedCost is ignored, because only working time has a cost', elementId);
    if (element?.hasBody) {
      // BIMP uses the duration of a sub-process only in place of its body.
      if (simulateAsTask === 'true') this.#note(xml, 'simulateAsTask is ignored, so the body runs', elementId);
      return;
    }
    for (const duration of childrenOf(xml, 'durationDistribution')) {
      this.#set(['durations', elementId], this.#distribution(duration, elementId), duration);
    }
    const resource = childOf(childOf(xml, 'resourceIds'), 'resourceId');
    if (resource?.text && element && isActivity(element)) addTask(this.#scenario, this.#pool(resource), elementId);
  }

  /** Gives the name of the pool, which is added when a task first names it. */
  #pool(reference: SimulationSetting): string {
    const id = reference.text;
    const known = this.#pools.get(id);
    if (known !== undefined) return known;

    const xml = this.#list('resource').find((one) => attributesOf(one).id === id);
    const { name = id, totalAmount, costPerHour, timetableId } = xml ? attributesOf(xml) : {};
    const isTaken = this.#problems.places.has(`resources.${tidy(name)}`);
    const pool = isTaken ? `${tidy(name)} (${id})` : tidy(name);
    this.#pools.set(id, pool);
    const cost = costPerHour === 'NaN' ? undefined : numberOf(costPerHour);
    this.#set(['resources', pool], defined({ count: numberOf(totalAmount), costPerHour: cost }), xml ?? reference);
    this.#calendar(['resources', pool, 'calendar'], timetableId);
    return pool;
  }

  /** Without an id, the default timetable counts. */
  #calendar(path: string[], id: string | undefined): void {
    const xml = this.#list('timetable').find((one) => {
      const attributes = attributesOf(one);
      return id === undefined ? attributes.default === 'true' : attributes.id === id;
    });
    if (!xml) return id === undefined ? undefined : this.#refuse(this.#root, `there is no timetable '${id}'`);

    const hours: Unchecked = {};
    const offsets = new Set<string>();
    for (const rule of childrenOf(childOf(xml, 'rules'), 'rule')) {
      const { fromWeekDay = '', toWeekDay = fromWeekDay, fromTime = '', toTime = '' } = attributesOf(rule);
      const days = new Set([fromWeekDay.slice(0, 3), toWeekDay.slice(0, 3)]);
      addHours(hours, [...days].join('-'), `${minuteOf(fromTime)}-${minuteOf(toTime)}`);
      for (const time of [fromTime, toTime]) offsets.add(/[+-]\d\d:\d\d$/.exec(time)?.[0] ?? '+00:00');
    }
    const [offset = '+00:00'] = offsets;
    if (offsets.size > 1 || !offset.endsWith(':00')) {
      return this.#refuse(xml, 'the times of a timetable must all have the same offset, in whole hours');
    }
    // These names have the opposite sign.
    const behind = -parseInt(offset);
    const timeZone = behind === 0 ? 'UTC' : `Etc/GMT${behind > 0 ? '+' : ''}${behind}`;
    this.#set(path, { hours, timeZone }, xml);
  }

  #distribution(xml: SimulationSetting, elementId?: string): unknown {
    const { type, mean, arg1, arg2 } = attributesOf(xml);
    switch (type) {
      case 'FIXED':
        return milliseconds(mean);
      case 'UNIFORM':
        return { min: milliseconds(arg1), max: milliseconds(arg2) };
      case 'TRIANGULAR':
        return { min: milliseconds(arg1), mode: milliseconds(mean), max: milliseconds(arg2) };
      case 'EXPONENTIAL':
        return { shape: 'exponential', mean: milliseconds(arg1) };
      case 'NORMAL':
        return { shape: 'normal', mean: milliseconds(mean), deviation: milliseconds(arg1) };
      case 'GAMMA':
      case 'LOGNORMAL': {
        if (type === 'GAMMA') this.#note(xml, 'GAMMA is drawn as log-normal, with its mean and variance', elementId);
        const deviation = Number(arg1) >= 0 ? milliseconds(String(Math.sqrt(Number(arg1)))) : arg1;
        return { shape: 'logNormal', mean: milliseconds(mean), deviation };
      }
      default:
        // The check refuses this by name, unless an option overrules it.
        return { shape: type ?? '' };
    }
  }

  #list(tag: string): SimulationSetting[] {
    return childrenOf(childOf(this.#root, `${tag}s`), tag);
  }

  #set(path: string[], value: unknown, xml: SimulationSetting): void {
    if (value === undefined) return;
    put(path.slice(0, -1).reduce(partOf, this.#scenario), path.at(-1)!, value);
    this.#problems.places.set(path.join('.'), placeOf(xml, this.#model.main));
  }

  #note(xml: SimulationSetting, text: string, elementId?: string): void {
    const place = placeOf(xml, this.#model.main, elementId);
    this.#problems.notes.push({ code: 'IGNORED_SETTING', message: `BIMP's ${text}`, ...place });
  }

  #refuse(xml: SimulationSetting, message: string): void {
    this.#problems.errors.push({ code: 'INVALID_ATTRIBUTE', message, ...placeOf(xml, this.#model.main) });
  }
}

function milliseconds(seconds: string | undefined): unknown {
  const number = numberOf(seconds);
  return typeof number === 'number' ? Math.round(number * 1000) : number;
}

/** Rounds a time to the minute, so that 23:59:59.999 is the end of the day. */
function minuteOf(time: string): string {
  const [, hour, minute, second = '0'] = /^(\d\d):(\d\d)(?::(\d\d))?/.exec(time) ?? [];
  if (hour === undefined) return time;
  const total = Math.round(Number(hour) * 60 + Number(minute) + Number(second) / 60);
  return [Math.floor(total / 60), total % 60].map((part) => String(part).padStart(2, '0')).join(':');
}
