// The `verification` service: has a worker verify the diagram after each edit, and marks what it finds.
import type { DeployDiagnostic } from '../../verify/diagnose.js';
import type { Finding, Verification as Result, VerifyOptions } from '../../verify/types.js';
import type { Answer, Question } from '../../verify/worker.js';
import { messageOf } from '../format.js';
import type { Drawn, Injector, Services } from '../services.js';
import { readSources } from '../sources.js';
import { Card } from './card.js';
import { Playback } from './playback.js';

/** The `verification` entry of the options of a bpmn-js modeler or viewer. Without it, nothing is verified. */
export interface VerificationConfig extends Pick<VerifyOptions, 'inclusiveJoin' | 'maxStates' | 'wasm'> {
  /** Makes a Web Worker whose script calls `serveModeler` of `bpmn-wasm/verify`. */
  worker(this: void): Worker;
  /** Nothing is verified, and so nothing is downloaded for it, until this has resolved. */
  ready?: Promise<unknown>;
}

/** In milliseconds. Edits that follow each other more quickly are verified once. */
const QUIET_TIME = 250;

const REPLACEMENTS: Record<string, string> = {
  exclusiveGateway: 'bpmn:ExclusiveGateway',
  parallelGateway: 'bpmn:ParallelGateway',
  inclusiveGateway: 'bpmn:InclusiveGateway',
};

interface Replace {
  replaceElement(element: Drawn, target: { type: string }): unknown;
}

/** Verifies the diagram of a modeler or viewer. */
export class Verification {
  static $inject = ['config.verification', 'injector'];

  readonly #services: Services;
  readonly #replace: Replace | null;
  readonly #playback: Playback;
  readonly #simulation: { readonly sources: readonly string[] };
  #diagnostics: readonly DeployDiagnostic[] = [];
  #card?: Card;
  #worker?: Worker;
  #result?: Result;
  #marks: [elementId: string, marker: string][] = [];
  /** Counts the changes, so that an answer about an earlier diagram is dropped. */
  #revision = 0;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(config: VerificationConfig | undefined, injector: Injector) {
    this.#services = {
      bpmnjs: injector.get('bpmnjs'),
      canvas: injector.get('canvas'),
      elementRegistry: injector.get('elementRegistry'),
      eventBus: injector.get<Services['eventBus']>('eventBus'),
      overlays: injector.get('overlays'),
    };
    this.#replace = injector.get<Replace | null>('bpmnReplace', false);
    this.#simulation = injector.get('simulation');
    this.#playback = new Playback(this.#services);
    if (!config) return;

    const { eventBus, canvas } = this.#services;
    const canRepair = (finding: Finding): boolean => this.#replacementFor(finding) !== undefined;
    const card = new Card({ canRepair, show: (found) => void this.show(found), repair: (found) => this.repair(found) });
    this.#card = card;
    if (config.ready) {
      card.node.style.display = 'none';
      const appear = (): string => card.node.style.removeProperty('display');
      config.ready.then(appear, appear);
    }
    canvas.getContainer().after(card.node);
    eventBus.on(['import.done', 'commandStack.changed', 'simulation.sourcesChanged'], () => {
      this.#forget();
      this.#timer = setTimeout(() => void this.#ask(config), QUIET_TIME);
    });
    eventBus.on('simulation.toggled', () => this.#playback.stop());
    eventBus.on('diagram.clear', 2000, () => {
      this.#forget();
      this.#setDiagnostics([]);
    });
    eventBus.on('diagram.destroy', 2000, () => {
      this.#forget();
      this.#worker?.terminate();
      card.node.remove();
    });
  }

  /** The result for the diagram as it is now. There is none from an edit until the worker has answered. */
  get result(): Result | undefined {
    return this.#result;
  }

  /** The errors and warnings of deploying the diagram. After an edit they stay until the worker has answered. */
  get diagnostics(): readonly DeployDiagnostic[] {
    return this.#diagnostics;
  }

  /** Plays the finding's trace with tokens, and resolves when they have come to rest or an edit has removed them. */
  show(finding: Finding): Promise<void> {
    return this.#playback.play(finding);
  }

  /** Replaces a mismatched gateway, as one step that can be undone. False if the finding has no such repair. */
  repair(finding: Finding): boolean {
    const replacement = this.#replacementFor(finding);
    if (replacement) this.#replace?.replaceElement(replacement.gateway, { type: replacement.type });
    return replacement !== undefined;
  }

  #replacementFor(finding: Finding): { gateway: Drawn; type: string } | undefined {
    const tag = finding.details?.replaceWith;
    const type = typeof tag === 'string' ? REPLACEMENTS[tag] : undefined;
    const gateway = this.#services.elementRegistry.get(finding.elementId ?? '') as Drawn | undefined;
    const isPresent = this.#result?.findings.includes(finding);
    return this.#replace && isPresent && type && gateway ? { gateway, type } : undefined;
  }

  async #ask({ worker: createWorker, ready, inclusiveJoin, maxStates, wasm }: VerificationConfig): Promise<void> {
    const id = this.#revision;
    try {
      await ready;
      if (id !== this.#revision) return;
      const { xml = '' } = await this.#services.bpmnjs.saveXML();
      const sources = (await readSources(this.#services, this.#simulation.sources)).map((source) => source.xml);
      if (id !== this.#revision) return;
      this.#worker ??= this.#listenTo(createWorker());
      const question: Question = { id, xml, sources, options: { inclusiveJoin, maxStates, wasm } };
      this.#worker.postMessage(question);
    } catch (error) {
      this.#receive({ id, failure: messageOf(error) });
    }
  }

  #listenTo(worker: Worker): Worker {
    worker.addEventListener('message', ({ data }: MessageEvent<Answer>) => this.#receive(data));
    worker.addEventListener('error', () => {
      // The next edit tries a new one.
      worker.terminate();
      this.#worker = undefined;
      this.#receive({ id: this.#revision, failure: 'the worker could not be run' });
    });
    return worker;
  }

  #receive(answer: Answer): void {
    if (answer.id !== this.#revision) return;
    if ('diagnostics' in answer) return this.#setDiagnostics(answer.diagnostics);
    if ('failure' in answer) return this.#card?.showFailure(answer.failure);
    const { canvas, elementRegistry, eventBus } = this.#services;
    this.#result = answer.result;
    for (const { elements, severity } of answer.result.findings) {
      for (const id of elements.filter((id) => elementRegistry.get(id))) this.#marks.push([id, `bw-found-${severity}`]);
    }
    for (const [id, marker] of this.#marks) canvas.addMarker(id, marker);
    this.#card?.showResult(answer.result);
    eventBus.fire('verification.changed', { result: answer.result });
  }

  #setDiagnostics(diagnostics: DeployDiagnostic[]): void {
    this.#diagnostics = diagnostics;
    this.#services.eventBus.fire('verification.diagnosed', { diagnostics });
  }

  #forget(): void {
    const { canvas, elementRegistry } = this.#services;
    this.#revision++;
    clearTimeout(this.#timer);
    this.#result = undefined;
    this.#playback.stop();
    for (const [id, marker] of this.#marks.splice(0)) if (elementRegistry.get(id)) canvas.removeMarker(id, marker);
    this.#card?.showBusy();
  }
}
