// An event log as XES (IEEE 1849). An activity has an event for its start and one for its end.
import type { Activation, Outcome } from '../world/run.js';
import { costOf, NamePhrases, startOf, type Format } from './log-format.js';
import { phrase, type Phrase, type TextBuffer } from './text-buffer.js';

const EXTENSIONS = { Concept: 'concept', Time: 'time', Lifecycle: 'lifecycle', Organizational: 'org', Cost: 'cost' };

/** An attribute up to its value, and what follows that. */
const opening = (type: string, key: string): string => `<${type} key="${key}" value="`;
const CLOSING = '"/>';

/** XML cannot hold most control characters, even as references. */
function attribute(key: string, value: string | undefined): string {
  if (value === undefined) return '';
  const text = value
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return opening('string', key) + text + CLOSING;
}

const beforeTimeOf = (transition: string): Phrase =>
  phrase(CLOSING + attribute('lifecycle:transition', transition) + opening('date', 'time:timestamp'));

const START = beforeTimeOf('start');
const COMPLETE = beforeTimeOf('complete');
const ABORT = beforeTimeOf('ate_abort');
const WITHDRAW = beforeTimeOf('withdraw');
const BEFORE_CASE_ID = phrase(`<trace>${opening('string', 'concept:name')}`);
const BEFORE_COST = phrase(CLOSING + opening('float', 'cost:total'));
const END_OF_EVENT = phrase(`${CLOSING}</event>\n`);
const END_OF_TRACE = phrase('</trace>\n');

interface Event {
  activation: Activation;
  /** It ties the two events of an activity together. */
  instance: number;
  transition: Phrase;
  time: number;
}

export class XesFormat implements Format {
  readonly head = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<log xes.version="1849-2016" xes.features="" xmlns="http://www.xes-standard.org/">',
    ...Object.entries(EXTENSIONS).map(
      ([name, prefix]) =>
        `<extension name="${name}" prefix="${prefix}" uri="http://www.xes-standard.org/${prefix}.xesext"/>`,
    ),
    '<classifier name="Activity" keys="concept:name"/>',
    '<string key="lifecycle:model" value="standard"/>\n',
  ].join('\n');
  readonly foot = '</log>\n';
  readonly #beforeInstance = new NamePhrases(
    ({ activity }) => `<event>${attribute('concept:name', activity)}${opening('string', 'concept:instance')}`,
  );
  readonly #beforeEnabled = new NamePhrases(({ elementId, resource, pool }) => {
    const names = attribute('elementId', elementId) + attribute('org:resource', resource) + attribute('org:role', pool);
    return CLOSING + names + opening('date', 'enabled');
  });
  readonly #endings: Partial<Record<Outcome['kind'], Phrase>> = {};

  addCase(text: TextBuffer, caseId: number, activations: Activation[], { kind }: Outcome): void {
    text.add(BEFORE_CASE_ID);
    text.addNumber(caseId);
    text.add((this.#endings[kind] ??= phrase(`${CLOSING}${attribute('ending', kind)}\n`)));
    for (const event of eventsOf(activations)) this.#addEvent(text, event);
    text.add(END_OF_TRACE);
  }

  #addEvent(text: TextBuffer, { activation, instance, transition, time }: Event): void {
    text.add(this.#beforeInstance.of(activation));
    text.addNumber(instance);
    text.add(this.#beforeEnabled.of(activation));
    text.addTime(activation.enteredAt);
    text.add(transition);
    text.addTime(time);
    if (transition === COMPLETE || transition === ABORT) {
      text.add(BEFORE_COST);
      text.addNumber(costOf(activation));
    }
    text.add(END_OF_EVENT);
  }
}

/** They are in the order of their times. */
function eventsOf(activations: Activation[]): Event[] {
  const events: Event[] = [];
  let instance = 0;
  for (const activation of activations) {
    const ending = activation.isCompleted ? COMPLETE : ABORT;
    const start = startOf(activation);
    instance++;
    if (start !== undefined) events.push({ activation, instance, transition: START, time: start });
    events.push({ activation, instance, transition: start === undefined ? WITHDRAW : ending, time: activation.leftAt });
  }
  return events.sort((one, other) => one.time - other.time);
}
