// Reads a file's `bw:scenario` and `bw:simulation` elements. `pkg/moddle.json` describes them.
import { messageOf } from '../../errors.js';
import type { SimulationSetting } from '../../public.js';
import type { Model } from '../model.js';
import type { Problems } from './problems.js';
import { addHours, addTask, attributesOf, childOf, childrenOf, defined, numberOf } from './xml.js';
import { partOf, placeOf, put, type Unchecked } from './xml.js';

const DISTRIBUTION = { attributes: ['value', 'min', 'max', 'mode', 'shape', 'mean', 'deviation'] };
const NUMBERS = ['runs', 'seed', 'replications', 'warmUp', 'maxSteps', 'now'];

/** Only resources and hours may be repeated. */
const FORMAT: Record<string, { attributes?: string[]; children?: string[]; required?: string[] }> = {
  scenario: {
    attributes: [...NUMBERS, 'timeZone', 'process', 'startEvent'],
    children: ['variables', 'taskDuration', 'arrivals', 'resource'],
  },
  simulation: { attributes: ['weight', 'chance', 'priority', 'resource'], children: ['duration'] },
  variables: {},
  duration: DISTRIBUTION,
  taskDuration: DISTRIBUTION,
  every: DISTRIBUTION,
  arrivals: { children: ['every', 'calendar'] },
  resource: { attributes: ['name', 'count', 'costPerHour'], children: ['calendar'], required: ['name'] },
  calendar: { attributes: ['timeZone', 'holidays'], children: ['hours'] },
  hours: { attributes: ['days', 'times'], required: ['days', 'times'] },
};

/** The scenario is that of the main document. The elements of all documents have their own settings. */
export function readOwnSettings(model: Model, problems: Problems): Unchecked {
  const scenario: Unchecked = {};
  const [first, ...others] = model.documents[model.main]?.settings.filter(({ name }) => name === 'scenario') ?? [];
  if (first) new Reader(scenario, problems, model.main, first.ownerId).scenario(first);
  for (const other of others) {
    const message = 'only the first <bw:scenario> of a document counts, so this one is ignored';
    problems.notes.push({ code: 'IGNORED_SETTING', message, ...placeOf(other, model.main, other.ownerId) });
  }

  for (const [document, { settings, scope }] of model.documents.entries()) {
    for (const setting of settings.filter(({ name }) => name === 'simulation')) {
      const id = setting.ownerId ?? '';
      // An element of a process that another has replaced must not lend its settings to one with the same id.
      if (!scope.has(id) && model.elements.has(id)) continue;
      new Reader(scenario, problems, document, id).element(setting, scope.get(id)?.key ?? id);
    }
  }
  return scenario;
}

/** Reads the settings that extend one element. */
class Reader {
  readonly #scenario: Unchecked;
  readonly #problems: Problems;
  readonly #document: number;
  readonly #ownerId?: string;

  constructor(scenario: Unchecked, problems: Problems, document: number, ownerId?: string) {
    this.#scenario = scenario;
    this.#problems = problems;
    this.#document = document;
    this.#ownerId = ownerId;
  }

  scenario(xml: SimulationSetting): void {
    this.#checkFormat(xml);
    for (const [name, text] of xml.attributes) {
      if (FORMAT.scenario!.attributes!.includes(name))
        this.#set([name], NUMBERS.includes(name) ? numberOf(text) : text, xml);
    }
    const variables = childOf(xml, 'variables');
    if (variables?.text) this.#variables(variables);
    this.#distribution(['taskDuration'], childOf(xml, 'taskDuration'));

    for (const arrivals of childrenOf(xml, 'arrivals')) {
      this.#set(['arrivals'], {}, arrivals);
      this.#distribution(['arrivals', 'every'], childOf(arrivals, 'every'));
      this.#calendar(['arrivals', 'calendar'], childOf(arrivals, 'calendar'));
    }
    for (const resource of childrenOf(xml, 'resource')) {
      const { name, count, costPerHour } = attributesOf(resource);
      if (name === undefined) continue;
      if (this.#problems.places.has(`resources.${name}`)) this.#refuse(resource, `two pools have the name '${name}'`);
      this.#set(['resources', name], defined({ count: numberOf(count), costPerHour: numberOf(costPerHour) }), resource);
      this.#calendar(['resources', name, 'calendar'], childOf(resource, 'calendar'));
    }
  }

  element(xml: SimulationSetting, key: string): void {
    this.#checkFormat(xml);
    const { weight, chance, priority, resource } = attributesOf(xml);
    this.#set(['weights', key], numberOf(weight), xml);
    this.#set(['chances', key], numberOf(chance), xml);
    this.#set(['priorities', key], numberOf(priority), xml);
    this.#distribution(['durations', key], childOf(xml, 'duration'));
    if (resource === undefined) return;
    if (!this.#problems.places.has(`resources.${resource}`)) this.#set(['resources', resource], {}, xml);
    addTask(this.#scenario, resource, key);
  }

  #variables(xml: SimulationSetting): void {
    try {
      this.#set(['variables'], JSON.parse(xml.text), xml);
    } catch (error) {
      this.#refuse(xml, `<bw:variables> must hold a JSON object: ${messageOf(error)}`, 'variables');
    }
  }

  #distribution(path: string[], xml: SimulationSetting | undefined): void {
    if (!xml) return;
    const known = xml.attributes.filter(([name]) => DISTRIBUTION.attributes.includes(name));
    const { value, ...parts } = Object.fromEntries(known.map(([name, text]) => [name, numberOf(text)]));
    if (value !== undefined && known.length > 1) {
      this.#refuse(xml, `<bw:${xml.name}> has a fixed value, and so must have no other attribute`, path.join('.'));
    }
    if (known.length > 0) this.#set(path, value ?? parts, xml);
  }

  #calendar(path: string[], xml: SimulationSetting | undefined): void {
    if (!xml) return;
    const { timeZone, holidays } = attributesOf(xml);
    const hours: Unchecked = {};
    for (const { days, times } of childrenOf(xml, 'hours').map(attributesOf)) {
      if (days !== undefined && times !== undefined) addHours(hours, days, times);
    }
    this.#set(path, defined({ hours, timeZone, holidays: holidays?.split(/[\s,;]+/).filter(Boolean) }), xml);
  }

  #set(path: string[], value: unknown, xml: SimulationSetting): void {
    if (value === undefined) return;
    put(path.slice(0, -1).reduce(partOf, this.#scenario), path.at(-1)!, value);
    this.#problems.places.set(path.join('.'), placeOf(xml, this.#document, this.#ownerId));
  }

  /** Refuses what would otherwise be dropped in silence, such as a misspelt attribute. */
  #checkFormat(xml: SimulationSetting): void {
    const { attributes = [], children = [], required = [] } = FORMAT[xml.name]!;
    const given = xml.attributes.map(([name]) => name);
    for (const name of given) {
      if (!attributes.includes(name)) this.#refuse(xml, `<bw:${xml.name}> has no attribute ${name}`);
    }
    for (const name of required) {
      if (!given.includes(name)) this.#refuse(xml, `<bw:${xml.name}> needs the attribute ${name}`);
    }
    if (xml.text && xml.name !== 'variables') this.#refuse(xml, `<bw:${xml.name}> takes attributes, and no text`);
    for (const child of xml.children) {
      const isRepeated = child.name !== 'resource' && child.name !== 'hours' && child !== childOf(xml, child.name);
      if (!children.includes(child.name)) this.#refuse(child, `<bw:${xml.name}> has no part <bw:${child.name}>`);
      else if (isRepeated) this.#refuse(child, `<bw:${xml.name}> takes only one <bw:${child.name}>`);
      else this.#checkFormat(child);
    }
  }

  #refuse(xml: SimulationSetting, message: string, setting?: string): void {
    const place = placeOf(xml, this.#document, this.#ownerId);
    this.#problems.errors.push({ code: 'INVALID_ATTRIBUTE', message, setting, ...place });
  }
}
