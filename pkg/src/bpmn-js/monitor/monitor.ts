// The service `monitor`: it imports an instance's diagram, and keeps the marks and the panel on the chosen moment.
import { fields, flag, isRecord, mismatch, text, whole } from '../../check.js';
import type { Inspection } from '../../public.js';
import { Diagram } from '../canvas/diagram.js';
import { messageOf } from '../format.js';
import { Model, type ModdleElement } from '../model.js';
import type { Injector, Services } from '../services.js';
import { Marks } from './marks.js';
import { momentOf } from './moment.js';
import { Panel } from './panel.js';
import { withPresentIds } from './renaming.js';
import { stepsOf, type FormatTime, type Step } from './steps.js';

/** The option `monitor` of the viewer. */
export interface MonitorConfig {
  /** With false there are only the marks on the diagram. */
  panel?: boolean;
  /** An IANA name, for the times that are shown. The default is the browser's. */
  timeZone?: string;
}

interface Definitions extends ModdleElement {
  diagrams?: { id: string; plane?: { bpmnElement?: ModdleElement } }[];
}

interface Imported {
  document: string;
  processId: string;
  model: Model;
  /** Why there is no diagram. */
  notice?: string;
}

const checkConfig = fields({ panel: flag, timeZone: text });
/** The room around a fitted diagram, in pixels. */
const MARGIN = 30;

/** Shows an instance in the viewer. */
export class Monitor {
  static $inject = ['injector', 'config.monitor'];

  readonly #services: Services;
  readonly #marks: Marks;
  readonly #panel?: Panel;
  readonly #formatTime: FormatTime;
  #imported?: Imported;
  #inspection?: Inspection;
  #steps: Step[] = [];
  /** The index of the step that is shown, or undefined for the present. */
  #position?: number;
  /** Counts the calls of `show` and `clear`, so that only the last one has its way. */
  #calls = 0;
  #lastInLine: Promise<unknown> = Promise.resolve();

  constructor(injector: Injector, config?: MonitorConfig) {
    const { panel = true, timeZone } = checkConfig(config, 'monitor');
    const format = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium', timeZone });
    this.#formatTime = (time) => format.format(time);
    this.#services = {
      bpmnjs: injector.get('bpmnjs'),
      canvas: injector.get('canvas'),
      elementRegistry: injector.get('elementRegistry'),
      eventBus: injector.get('eventBus'),
      overlays: injector.get('overlays'),
    };
    this.#marks = new Marks(this.#services);
    const actions = { choose: (position?: number) => this.#choose(position), reveal: (id: string) => this.#reveal(id) };
    if (panel) this.#panel = new Panel(actions, this.#formatTime);
    // Somebody else may import another diagram. This runs while the marked elements are still there.
    this.#services.eventBus.on(['diagram.clear', 'diagram.destroy'], 2000, () => {
      this.#imported = undefined;
      this.#hide();
    });
  }

  /** The `seq` of the step that is shown, or undefined while the present is. */
  get seq(): number | undefined {
    return this.#position === undefined ? undefined : this.#steps[this.#position]?.seq;
  }

  /**
   * Shows what `engine.inspect` gave, and imports its document if that is another. For the same instance the zoom and
   * the chosen step stay, so call it again to refresh.
   */
  async show(inspection: Inspection): Promise<void> {
    if (!isInspection(inspection)) throw mismatch('inspection', 'the result of inspect', inspection);
    const call = ++this.#calls;
    const shown = this.#lastInLine.then(() => this.#show(inspection, call));
    this.#lastInLine = shown.catch(() => {});
    await shown;
  }

  /** Goes back to the step that holds the event with this `seq`. Without one, it returns to the present. */
  seek(seq?: number): void {
    if (seq === undefined) return this.#choose(undefined);
    whole(0, Number.MAX_SAFE_INTEGER)(seq, 'seq');
    this.#choose(this.#positionOf(seq));
  }

  /** Removes the marks and the panel. The diagram stays. */
  clear(): void {
    this.#calls++;
    this.#hide();
  }

  async #show(inspection: Inspection, call: number): Promise<void> {
    if (call !== this.#calls) return;
    const { id, startedAt, document, processId } = inspection;
    const isSame = this.#inspection?.id === id && this.#inspection.startedAt === startedAt;
    const { seq } = this;
    const position = isSame ? this.#position : undefined;
    const needsImport = this.#imported?.document !== document || this.#imported.processId !== processId;
    if (needsImport) this.#imported = await this.#import(document, processId);
    if (call !== this.#calls) return;

    const wasHidden = this.#inspection === undefined;
    const events = withPresentIds(inspection.events);
    this.#inspection = { ...inspection, events };
    this.#steps = stepsOf(events, this.#imported!.model, this.#formatTime);
    // A history only grows at its end, so the chosen step has kept its position, unless the events were dropped.
    this.#position = position !== undefined && this.#steps[position]?.seq === seq ? position : undefined;
    if (wasHidden) {
      this.#dock(true);
      this.#fit();
    }
    this.#render();
  }

  async #import(document: string, processId: string): Promise<Imported> {
    const { bpmnjs } = this.#services;
    const before = bpmnjs.getDefinitions() as Definitions | undefined;
    let notice;
    try {
      await bpmnjs.importXML(document);
    } catch (error) {
      // A model need not be drawn to run, and the panel is of use without a diagram.
      if (bpmnjs.getDefinitions() === before) throw error;
      bpmnjs.clear();
      notice = `The diagram cannot be shown: ${messageOf(error)}`;
    }
    const definitions = bpmnjs.getDefinitions() as Definitions;
    const diagram = definitions.diagrams?.find(({ plane }) => showsProcess(plane?.bpmnElement, processId));
    if (diagram && diagram !== definitions.diagrams![0]) await bpmnjs.open(diagram.id);
    return { document, processId, model: new Model(definitions), notice };
  }

  /** A restore sets `seq` back, so several events may have it. The latest is meant. */
  #positionOf(seq: number): number {
    const index = this.#inspection?.events.map((event) => event.seq).lastIndexOf(seq) ?? -1;
    if (index >= 0) return this.#steps.findIndex(({ count }) => count > index);
    const next = this.#steps.findIndex((step) => step.seq > seq);
    return next < 0 ? this.#steps.length - 1 : Math.max(0, next - 1);
  }

  /** The last step is the present, so that the view follows the instance again. */
  #choose(position?: number): void {
    if (!this.#inspection) return;
    this.#position = position !== undefined && position < this.#steps.length - 1 ? position : undefined;
    this.#render();
    this.#services.eventBus.fire('monitor.seek', { seq: this.seq });
  }

  #reveal(elementId: string): void {
    new Diagram(this.#services, this.#imported!.model).reveal(elementId);
  }

  #render(): void {
    const [inspection, steps, position] = [this.#inspection!, this.#steps, this.#position];
    const { model, notice } = this.#imported!;
    const step = position === undefined ? undefined : steps[position];
    const moment = momentOf(inspection, model, step?.count);
    this.#marks.show(moment, model, step?.elementId);
    this.#panel?.show({ inspection, model, moment, steps, position, notice });
  }

  #hide(): void {
    if (!this.#inspection) return;
    this.#inspection = undefined;
    this.#position = undefined;
    this.#steps = [];
    this.#marks.clear();
    this.#dock(false);
  }

  #dock(isShown: boolean): void {
    if (!this.#panel) return;
    const { canvas } = this.#services;
    const container = canvas.getContainer().parentElement!;
    container.classList.toggle('bw-monitored', isShown);
    if (isShown) container.append(this.#panel.node);
    else this.#panel.remove();
    canvas.resized();
  }

  #fit(): void {
    if (this.#imported!.notice !== undefined) return;
    const { canvas } = this.#services;
    const { inner, outer } = canvas.viewbox();
    const scale = Math.min(1, (outer.width - 2 * MARGIN) / inner.width, (outer.height - 2 * MARGIN) / inner.height);
    // A viewer that is hidden has no size.
    if (!(scale > 0)) return;
    const [width, height] = [outer.width / scale, outer.height / scale];
    canvas.viewbox({ x: inner.x + (inner.width - width) / 2, y: inner.y + (inner.height - height) / 2, width, height });
  }
}

function isInspection(value: unknown): boolean {
  if (!isRecord(value) || typeof value.document !== 'string') return false;
  return Array.isArray(value.events) && Array.isArray(value.waits) && isRecord(value.variables);
}

function showsProcess(root: ModdleElement | undefined, processId: string): boolean {
  return root?.id === processId || (root?.participants ?? []).some(({ processRef }) => processRef?.id === processId);
}
