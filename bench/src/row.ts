// A row of the report: what is measured side by side, and the target for it.
import type { Maybe } from './contender.js';

export const OURS = 'bpmn-wasm';

/** Takes one checked sample, in the row's unit. */
export type Sampler = () => Maybe<number>;
/** Leaves a clean-up for when the row is done. */
export type Defer = (cleanUp: () => unknown) => void;
/** Sets up, checks and warms up. */
export type Entry = (defer: Defer) => Maybe<Sampler>;
export type Unit = 'µs' | 'bytes' | 'a second';

export interface Row {
  name: string;
  unit: Unit;
  /** By column. */
  entries: Record<string, Entry>;
  target?: Target;
  /** The most samples worth taking. */
  samples?: number;
}

export interface Table {
  title: string;
  rows: Row[];
}

/** A bound on one column's median, or on the ratio of two. */
export interface Target {
  of: string;
  over?: string;
  bound: 'at least' | 'at most';
  limit: number;
  /** What follows the limit in the report. */
  suffix?: string;
}

/** The samples of one entry, or why it has none. */
export interface Cell {
  samples: number[];
  failure?: string;
}

export interface Result {
  row: Row;
  cells: Record<string, Cell>;
}

export function faster(limit: number, peer: string): Target {
  return { of: peer, over: OURS, bound: 'at least', limit, suffix: ` as fast as ${peer}` };
}

export function median(cell?: Cell): number {
  if (!cell || cell.failure !== undefined) return NaN;
  const sorted = [...cell.samples].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** A target whose entry failed is missed. */
export function judge({ of, over, bound, limit }: Target, cells: Result['cells']): { value: number; met: boolean } {
  const value = median(cells[of]) / (over === undefined ? 1 : median(cells[over]));
  return { value, met: bound === 'at least' ? value >= limit : value <= limit };
}
