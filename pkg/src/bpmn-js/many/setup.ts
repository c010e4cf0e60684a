// The settings of the open diagram. `simulate` reads them from the file, and each edit is written back at once.
import { DAY } from '../../simulate/time/zone.js';
import { isRecord } from '../../check.js';
import type { Variables } from '../../public.js';
import type { Scenario, SimulateOptions, SimulationDescription } from '../../simulate/types.js';
import { messageOf } from '../format.js';
import type { Model } from '../model.js';
import type { Services } from '../services.js';
import { variablesOf, type Settings, type SimulationConfig } from '../settings.js';
import { SettingsFile } from './file.js';
import type { Runner } from './runner.js';

interface Surroundings {
  services: Services;
  model: Model;
  config: SimulationConfig;
  settings: Settings;
  runner: Runner;
  /** The XML of the documents that the diagram calls. */
  called: string[];
  changed: () => void;
}

export class Setup {
  /** What `simulate` makes of the file. It follows an edit a little later. */
  description?: SimulationDescription;
  /** Why there is no description. */
  failure?: string;
  /** Counts the edits. */
  revision = 0;
  readonly #around: Surroundings;
  readonly #file: SettingsFile;
  #scenario: Scenario = {};
  #describing?: Promise<void>;

  constructor(around: Surroundings) {
    this.#around = around;
    this.#file = new SettingsFile(around.services, around.model);
    around.settings.savedVariables = {};
  }

  /** A file with a scenario decides alone, as it does on the command line. Until then the modeler's options count. */
  get scenario(): Scenario {
    const { config, settings } = this.#around;
    const today = Math.floor(Date.now() / DAY) * DAY;
    const defaults = this.#file.hasScenario ? {} : { seed: config.seed, now: config.now ?? today };
    return { ...this.#scenario, ...defaults, variables: variablesOf(settings) };
  }

  /** What a batch needs beside the documents. */
  get options(): SimulateOptions {
    const { wasm, inclusiveJoin } = this.#around.config;
    const { seed, now, variables } = this.scenario;
    return { wasm, inclusiveJoin, seed, now, variables };
  }

  /** Single runs need only the variables of the file, so a file without any settings is not read for them. */
  async open(): Promise<void> {
    if (this.#file.hasScenario) await this.described();
  }

  /** Resolves once `description` or `failure` is about the file as it is now. */
  described(): Promise<void> {
    return (this.#describing ??= this.#describe());
  }

  /** The diagram with its present settings, and the documents that it calls. */
  async documents(): Promise<string[]> {
    const { xml = '' } = await this.#around.services.bpmnjs.saveXML();
    return [xml, ...this.#around.called];
  }

  /** The modeler's own variables, seed and time are saved too, because the figures depend on them. */
  save(scenario: Scenario): void {
    const { settings, changed } = this.#around;
    if (this.#file.hasScenario && !this.description && this.failure !== undefined)
      throw new Error(`The settings in the file could not be read: ${this.failure}`);
    settings.isSaving = true;
    try {
      this.#file.write(this.#scenario, scenario);
    } finally {
      settings.isSaving = false;
    }
    this.#scenario = scenario;
    const { variables = {} } = scenario;
    const stillGiven = Object.entries(settings.variables).filter(([name]) => Object.hasOwn(variables, name));
    settings.variables = Object.fromEntries(stillGiven);
    settings.savedVariables = variables;
    settings.overrulesSaved = false;
    this.revision++;
    this.#describing &&= this.#describe();
    changed();
  }

  saveVariables(variables: Variables): void {
    this.save({ ...this.scenario, variables });
  }

  /** Puts BIMP's parameters in the place of the settings. It resolves to what could not be taken over as it was. */
  async importBimp(): Promise<SimulationDescription['notes']> {
    const { scenario, notes, errors } = await this.#ask({ settings: 'bimp' });
    this.save({ ...scenario, variables: this.scenario.variables });
    return [...errors, ...notes];
  }

  async #ask(options?: SimulateOptions): Promise<SimulationDescription> {
    const { runner, config } = this.#around;
    const { wasm, inclusiveJoin } = config;
    return runner.describe(await this.documents(), { wasm, inclusiveJoin, ...options });
  }

  async #describe(): Promise<void> {
    const revision = this.revision;
    try {
      const description = await this.#ask();
      if (revision !== this.revision) return await this.#describing;
      if (!this.description) {
        // The scenario is as the file has it, and the description's errors tell of what is wrong in it.
        const { now, variables } = description.scenario;
        this.#scenario = {
          ...description.scenario,
          now: Number.isNaN(new Date(now ?? NaN).getTime()) ? undefined : now,
        };
        this.#around.settings.savedVariables = isRecord(variables) ? variables : {};
      }
      this.description = description;
      this.failure = undefined;
    } catch (error) {
      this.failure = messageOf(error);
    }
    this.#around.changed();
  }
}
