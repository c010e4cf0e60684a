// What the tests of simulations with queues share.
import assert from 'node:assert/strict';
import { simulate } from 'bpmn-wasm/simulate';
import { flow } from './support.js';

export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
export const OFFICE = { hours: { 'MON-FRI': '09:00-17:00' } };

export const exponential = (minutes) => ({ shape: 'exponential', mean: minutes * MINUTE });
export const timer = (duration) =>
  `<timerEventDefinition><timeDuration>${duration}</timeDuration></timerEventDefinition>`;
export const boundary = (id, host, definition) =>
  `<boundaryEvent id="${id}" attachedToRef="${host}">${definition}</boundaryEvent>`;
export const path = (...ids) =>
  ids
    .slice(1)
    .map((id, at) => flow(ids[at], id))
    .join('');

/** Adds elements to the end of the first process. */
export const extended = (xml, ...elements) => xml.replace('</process>', () => `${elements.join('')}</process>`);

export function assertNear(measured, expected, tolerance) {
  const message = `${measured} is not within ${tolerance * 100}% of ${expected}`;
  assert.ok(Math.abs(measured - expected) <= tolerance * Math.abs(expected), message);
}

/** Gives the result with its log, as text and as rows. No cell may need quotes. */
export async function logged(source, options, format = 'csv') {
  let text = '';
  const result = await simulate(source, { ...options, log: { format, write: (piece) => (text += piece) } });
  const [head, ...lines] = text.trimEnd().split('\r\n');
  const rowOf = (line) => Object.fromEntries(line.split(',').map((cell, at) => [head.split(',')[at], cell]));
  return { ...result, text, rows: lines.map(rowOf) };
}
