// Writes a scenario into the diagram, with or without the descriptor of `bw:`, as one step that can be undone.
import type { Scenario } from '../../simulate/types.js';
import type { Model, ModdleElement } from '../model.js';
import type { Services } from '../services.js';
import { SAVE_SETTINGS } from '../settings.js';
import { scenarioElement, simulationElements, type Extension } from './elements.js';

const NAMESPACE = 'urn:bpmn-wasm:1';

interface Part {
  $type: string;
  $parent?: object;
  $descriptor: { ns: { uri?: string; localName: string } };
  values?: Part[];
}

type Owner = ModdleElement & { extensionElements?: Part };

interface Moddle {
  getPackage(uri: string): object | undefined;
  create(type: string, properties: object): Part;
  createAny(name: string, uri: string, properties: object): Part;
}

interface Change {
  owner: Owner;
  before: Part[] | undefined;
  after: Part[];
}

interface Command {
  execute(context: { changes: Change[] }): never[];
  revert(context: { changes: Change[] }): never[];
}

interface CommandStack {
  register(name: string, handler: Command): void;
  execute(name: string, context: { changes: Change[] }): void;
}

const stacksWithCommand = new WeakSet<CommandStack>();

export class SettingsFile {
  readonly #moddle: Moddle;
  readonly #definitions: ModdleElement;
  /** A viewer has none. */
  readonly #commandStack: CommandStack | null | undefined;
  readonly #command: Command;

  constructor(
    { bpmnjs }: Services,
    private readonly model: Model,
  ) {
    const moddle = bpmnjs.get<Moddle>('moddle');
    this.#moddle = moddle;
    this.#definitions = bpmnjs.getDefinitions() as ModdleElement;
    this.#commandStack = bpmnjs.get<CommandStack | null>('commandStack', false);
    this.#command = commandFor(moddle);
    if (this.#commandStack && !stacksWithCommand.has(this.#commandStack)) {
      stacksWithCommand.add(this.#commandStack);
      this.#commandStack.register(SAVE_SETTINGS, this.#command);
    }
  }

  get hasScenario(): boolean {
    return this.#scenarioOwner !== undefined;
  }

  /** Writes only the elements that differ, so that the others stay as the file has them. */
  write(before: Scenario, after: Scenario): void {
    const differ = (a?: Extension, b?: Extension): boolean => JSON.stringify(a) !== JSON.stringify(b);
    const changes: Change[] = [];
    if (!this.hasScenario || differ(scenarioElement(before), scenarioElement(after))) {
      // A collaboration outlasts the removal of any one of its pools.
      const owner = this.#scenarioOwner ?? this.#roots('Collaboration')[0] ?? this.#roots('Process')[0];
      if (owner) changes.push(this.#replacement(owner, 'Scenario', scenarioElement(after)));
    }
    const [old, fresh] = [simulationElements(before), simulationElements(after)];
    for (const id of new Set([...old.keys(), ...fresh.keys()])) {
      const owner = this.model.get(id);
      if (owner && differ(old.get(id), fresh.get(id)))
        changes.push(this.#replacement(owner, 'Simulation', fresh.get(id)));
    }
    if (changes.length === 0) return;
    if (this.#commandStack) this.#commandStack.execute(SAVE_SETTINGS, { changes });
    else this.#command.execute({ changes });
  }

  get #scenarioOwner(): Owner | undefined {
    return [...this.#roots('Collaboration'), ...this.#roots('Process')].find((owner) =>
      owner.extensionElements?.values?.some((part) => isOfType(part, 'Scenario')),
    );
  }

  #roots(type: string): Owner[] {
    return (this.#definitions.rootElements ?? []).filter((root) => root.$instanceOf(`bpmn:${type}`));
  }

  #replacement(owner: Owner, type: string, extension: Extension | undefined): Change {
    const before = owner.extensionElements?.values;
    const others = (before ?? []).filter((part) => !isOfType(part, type));
    return { owner, before, after: extension ? [...others, this.#create(extension)] : others };
  }

  #create({ type, attributes = {}, children = {}, body }: Extension): Part {
    const properties: Record<string, unknown> = {};
    for (const [name, value] of Object.entries(attributes)) if (value !== undefined) properties[name] = value;
    const hasDescriptor = this.#moddle.getPackage(NAMESPACE) !== undefined;
    const inner: Part[] = [];
    for (const [name, child] of Object.entries(children)) {
      const parts = [child ?? []].flat().map((one) => this.#create(one));
      if (hasDescriptor && parts.length > 0) properties[name] = Array.isArray(child) ? parts : parts[0];
      inner.push(...parts);
    }
    const part = hasDescriptor
      ? this.#moddle.create(`bw:${type}`, body === undefined ? properties : { ...properties, body })
      : this.#moddle.createAny(`bw:${tagOf(type)}`, NAMESPACE, { ...properties, $children: inner, $body: body });
    for (const child of inner) child.$parent = part;
    return part;
  }
}

const tagOf = (type: string): string => type.charAt(0).toLowerCase() + type.slice(1);

function isOfType({ $type, $descriptor: { ns } }: Part, type: string): boolean {
  return $type === `bw:${type}` || (ns.uri === NAMESPACE && ns.localName === tagOf(type));
}

function commandFor(moddle: Moddle): Command {
  const setExtensions = (owner: Owner, values: Part[] = []): void => {
    const holder = owner.extensionElements ?? moddle.create('bpmn:ExtensionElements', {});
    holder.$parent = owner;
    holder.values = values;
    for (const part of values) part.$parent = holder;
    owner.extensionElements = values.length > 0 ? holder : undefined;
  };
  // Both return the shapes to draw again, and a setting changes none.
  return {
    execute({ changes }) {
      for (const { owner, after } of changes) setExtensions(owner, after);
      return [];
    },
    revert({ changes }) {
      for (const { owner, before } of changes) setExtensions(owner, before);
      return [];
    },
  };
}
