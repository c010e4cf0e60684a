// Writes an event log for process mining, as CSV or as XES (IEEE 1849).
import { tidy } from '../model.js';
import { DAY, HOUR, MINUTE } from '../time/zone.js';
import type { SimulateOptions } from '../types.js';
import type { Outcome, Run } from '../world/run.js';
import { cell } from './csv.js';

/** One run of an activity. */
interface Entry {
  activity: string;
  elementId: string;
  pool?: string;
  resource?: string;
  enabled: string;
  /** It is missing if the activity was interrupted in the queue. */
  start?: string;
  end: string;
  isCompleted: boolean;
  cost: number;
  /** The times of `start` and `end` as numbers. */
  startedAt: number;
  endedAt: number;
}

interface Format {
  head: string;
  trace(caseId: number, entries: Entry[], outcome: Outcome): string;
  foot: string;
}

/** The caller gets the text in pieces of about this many characters. */
const PIECE = 65_536;

export class EventLog {
  readonly #format: Format;
  readonly #write: (text: string) => void;
  #text: string;

  constructor({ format, write }: NonNullable<SimulateOptions['log']>) {
    this.#format = format === 'csv' ? CSV : XES;
    this.#write = write;
    this.#text = this.#format.head;
  }

  add(run: Run, outcome: Outcome, now: number): void {
    this.#text += this.#format.trace(run.number + 1, entriesOf(run, now), outcome);
    if (this.#text.length < PIECE) return;
    this.#write(this.#text);
    this.#text = '';
  }

  close(): void {
    this.#write(this.#text + this.#format.foot);
  }
}

/** They are in the order of their starts. */
function entriesOf({ activations }: Run, now: number): Entry[] {
  const entries: Entry[] = [];
  for (const { step, enteredAt, leftAt: left, isCompleted, work } of activations) {
    const leftAt = Math.min(left, now);
    const startedAt = work ? work.startedAt : enteredAt;
    const pool = work?.pool;
    entries.push({
      activity: tidy(step.element.name ?? '') || step.element.key,
      elementId: step.element.key,
      pool: pool?.name,
      resource: pool && `${pool.name} ${work.worker}`,
      enabled: stamp(enteredAt),
      start: startedAt === undefined ? undefined : stamp(startedAt),
      end: stamp(leftAt),
      isCompleted,
      cost: pool ? Math.round(((pool.costPerHour * work.done) / HOUR) * 10_000) / 10_000 : 0,
      startedAt: startedAt ?? leftAt,
      endedAt: leftAt,
    });
  }
  return entries.sort((one, other) => one.startedAt - other.startedAt);
}

/** The date of the last stamp. Most stamps share theirs, and `toISOString` costs as much as a step of the engine. */
let recent = { day: NaN, date: '' };

const digits = (value: number, length: number): string => String(Math.floor(value)).padStart(length, '0');

function stamp(time: number): string {
  const day = Math.floor(time / DAY);
  if (day !== recent.day) recent = { day, date: new Date(time).toISOString().split('T')[0]! };
  const rest = time - day * DAY;
  const clock = `${digits(rest / HOUR, 2)}:${digits((rest % HOUR) / MINUTE, 2)}:${digits((rest % MINUTE) / 1000, 2)}`;
  return `${recent.date}T${clock}.${digits(rest % 1000, 3)}Z`;
}

const CSV: Format = {
  head: 'case_id,activity,element_id,resource,pool,enable_time,start_time,end_time,outcome,cost\r\n',
  trace(caseId, entries) {
    let rows = '';
    for (const { activity, elementId, resource, pool, enabled, start = '', end, isCompleted, cost } of entries) {
      const names = `${cell(activity)},${cell(elementId)},${cell(resource)},${cell(pool)}`;
      rows += `${caseId},${names},${enabled},${start},${end},${isCompleted ? 'completed' : 'interrupted'},${cost}\r\n`;
    }
    return rows;
  },
  foot: '',
};

/** XML cannot hold most control characters, even as references. */
function attribute(type: string, key: string, value: string | number | undefined): string {
  if (value === undefined) return '';
  const text = String(value)
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<${type} key="${key}" value="${text}"/>`;
}

const EXTENSIONS = { Concept: 'concept', Time: 'time', Lifecycle: 'lifecycle', Organizational: 'org', Cost: 'cost' };

const XES: Format = {
  head: [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<log xes.version="1849-2016" xes.features="" xmlns="http://www.xes-standard.org/">',
    ...Object.entries(EXTENSIONS).map(
      ([name, prefix]) =>
        `<extension name="${name}" prefix="${prefix}" uri="http://www.xes-standard.org/${prefix}.xesext"/>`,
    ),
    '<classifier name="Activity" keys="concept:name"/>',
    '<string key="lifecycle:model" value="standard"/>\n',
  ].join('\n'),
  trace(caseId, entries, { kind }) {
    const events = entries.flatMap(eventsOf).sort((one, other) => one.time - other.time);
    const facts = attribute('string', 'concept:name', caseId) + attribute('string', 'ending', kind);
    return `<trace>${facts}\n${events.map(({ xml }) => xml).join('')}</trace>\n`;
  },
  foot: '</log>\n',
};

/** An activity has an event for its start and one for its end, which `concept:instance` ties together. */
function eventsOf(entry: Entry, index: number): { time: number; xml: string }[] {
  const { activity, elementId, resource, pool, enabled, start, end, isCompleted, cost } = entry;
  const shared =
    attribute('string', 'concept:name', activity) +
    attribute('string', 'concept:instance', index + 1) +
    attribute('string', 'elementId', elementId) +
    attribute('string', 'org:resource', resource) +
    attribute('string', 'org:role', pool) +
    attribute('date', 'enabled', enabled);
  const event = (transition: string, time: string, more = ''): string =>
    `<event>${shared}${attribute('string', 'lifecycle:transition', transition)}${attribute('date', 'time:timestamp', time)}${more}</event>\n`;

  if (start === undefined) return [{ time: entry.endedAt, xml: event('withdraw', end) }];
  const last = event(isCompleted ? 'complete' : 'ate_abort', end, attribute('float', 'cost:total', cost));
  return [
    { time: entry.startedAt, xml: event('start', start) },
    { time: entry.endedAt, xml: last },
  ];
}
