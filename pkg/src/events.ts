// Makes events from the rows of numbers that the core leaves in its memory. `src/wasm/events.rs` is the other side.
import type { EngineEvent } from './types/events.js';

/** What many events share. The core sends each once, and then refers to it by its index. */
type Label = [type: string, elementId: string | null, elementName: string | null, elementType: string | null];

/** `facts` are the fields that only some types of event have. */
export type Batch = [
  address: number,
  count: number,
  firstLabel: number,
  labels: Label[],
  instanceIds: string[],
  facts: object[],
];

/** Where each number stands in a row. */
const [LABEL, SEQ, TIME, INSTANCE, TRACK, ITERATION, ACTIVATION, PARENT, FACTS] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const ROW_LENGTH = 9;
const NONE = -1;

/** Gives all of the core's memory, as it is now. */
export type MemoryView = () => Float64Array;

/** For a core that has its memory to itself. */
export function lastingView(memory: WebAssembly.Memory): MemoryView {
  let view = new Float64Array(0);
  return () => {
    // A view is emptied when its memory grows.
    if (view.length === 0) view = new Float64Array(memory.buffer);
    return view;
  };
}

export class EventReader {
  readonly #view: MemoryView;
  readonly #labels: Label[] = [];

  constructor(view: MemoryView) {
    this.#view = view;
  }

  /** Call this before the core makes another report. */
  read([address, count, firstLabel, newLabels, instanceIds, facts]: Batch): EngineEvent[] {
    const numbers = this.#view();
    const labels = this.#labels;
    if (newLabels.length > 0) labels.length = firstLabel;
    for (const label of newLabels) labels.push(label);

    const events: object[] = [];
    let lastInstance = NONE;
    let lastTrack = NONE;
    let trackId = '';
    let at = address / Float64Array.BYTES_PER_ELEMENT;
    for (let row = 0; row < count; row++, at += ROW_LENGTH) {
      const label = labels[numbers[at + LABEL]!]!;
      const type = label[0];
      const elementId = label[1];
      const elementName = label[2];
      const elementType = label[3];
      const seq = numbers[at + SEQ]!;
      const time = numbers[at + TIME]!;
      const instance = numbers[at + INSTANCE]!;
      const track = numbers[at + TRACK]!;
      const activationId = numbers[at + ACTIVATION]!;
      const instanceId = instance === NONE ? undefined : instanceIds[instance];
      if (track !== NONE && (track !== lastTrack || instance !== lastInstance)) {
        trackId = `${instanceId}:${track}`;
        lastTrack = track;
        lastInstance = instance;
      }

      // An object is made much faster in one piece than field by field, so each common shape has a literal.
      let event: Record<string, unknown>;
      if (track === NONE) {
        event = instanceId === undefined ? { type, seq, time } : { type, seq, time, instanceId };
        if (elementId !== null) Object.assign(event, { elementId, elementType });
        if (elementName !== null) event.elementName = elementName;
        if (activationId !== NONE) event.activationId = activationId;
      } else if (activationId === NONE) {
        event = { type, seq, time, instanceId, elementId, elementType, trackId };
        if (elementName !== null) event.elementName = elementName;
      } else if (elementName === null) {
        event = { type, seq, time, instanceId, elementId, elementType, trackId, activationId };
      } else {
        event = { type, seq, time, instanceId, elementId, elementName, elementType, trackId, activationId };
      }
      if (numbers[at + ITERATION] !== NONE) event.iteration = numbers[at + ITERATION];
      if (numbers[at + PARENT] !== NONE) event.parentActivationId = numbers[at + PARENT];
      if (numbers[at + FACTS] !== NONE) Object.assign(event, facts[numbers[at + FACTS]!]);
      events.push(event);
    }
    return events as EngineEvent[];
  }
}
