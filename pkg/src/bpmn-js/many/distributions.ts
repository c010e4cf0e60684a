// Durations and their distributions, as people read and type them.
import { DAY, HOUR, MINUTE, WEEK } from '../../simulate/time/zone.js';
import type { Duration } from '../../public.js';
import type { Distribution } from '../../simulate/types.js';
import { formatExactDuration } from '../format.js';

export const SHAPES = {
  fixed: { label: 'Fixed', example: '10 min', parts: 'The duration' },
  even: { label: 'Even', example: '5-15 min', parts: 'The shortest and the longest' },
  triangular: { label: 'Triangular', example: '5-10-20 min', parts: 'The shortest, the most likely and the longest' },
  exponential: { label: 'Exponential', example: '10 min', parts: 'The mean' },
  normal: { label: 'Normal', example: '10 ± 2 min', parts: 'The mean and the standard deviation. Type +- for ±' },
  logNormal: {
    label: 'Log-normal',
    example: '10 ± 2 min',
    parts: 'The mean and the standard deviation. Type +- for ±',
  },
};
export type Shape = keyof typeof SHAPES;

const SECOND = 1000;

/** Months and years differ in length, so they are left to ISO 8601. */
const SPELLINGS: [RegExp, number][] = [
  [/^(w|wks?|weeks?)$/, WEEK],
  [/^(d|days?)$/, DAY],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(s|secs?|seconds?)$/, SECOND],
  [/^(ms|milliseconds?)$/, 1],
];

const ISO = /^P(?!$)(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?!$)(?:#H)?(?:#M)?(?:#S)?)?$/;
const ISO_DURATION = new RegExp(ISO.source.replaceAll('#', String.raw`(\d+(?:\.\d+)?)`));
/** Years and months have their mean length, which serves to order two durations and to suggest others. */
const ISO_UNITS = [365.25 * DAY, 30.4375 * DAY, WEEK, DAY, HOUR, MINUTE, SECOND];

/** In milliseconds. It is NaN for text that is not ISO 8601. */
function lengthOf(duration: Duration): number {
  if (typeof duration === 'number') return duration;
  const match = ISO_DURATION.exec(duration);
  return match ? ISO_UNITS.reduce((sum, unit, index) => sum + unit * Number(match[index + 1] ?? 0), 0) : NaN;
}

const hasFixedLength = (duration: Duration): boolean =>
  !Number.isNaN(lengthOf(duration)) && !/^P[^T]*[YM]/.test(String(duration));

/** Files keep ISO 8601, which people can read too. */
export function toIso(milliseconds: number): string {
  const whole = Math.round(milliseconds);
  const amounts = { H: Math.floor(whole / HOUR), M: Math.floor((whole % HOUR) / MINUTE), S: (whole % MINUTE) / SECOND };
  const parts = Object.entries(amounts).map(([unit, amount]) => (amount > 0 ? amount + unit : ''));
  return `PT${parts.join('') || '0S'}`;
}

export function shapeOf(distribution: Distribution): Shape {
  if (typeof distribution !== 'object') return 'fixed';
  // A file may name a shape that there is not.
  if ('shape' in distribution) return Object.hasOwn(SHAPES, distribution.shape) ? distribution.shape : 'normal';
  return distribution.mode === undefined ? 'even' : 'triangular';
}

function partsOf(distribution: Distribution): Duration[] {
  if (typeof distribution !== 'object') return [distribution];
  if ('deviation' in distribution) return [distribution.mean, distribution.deviation];
  if ('shape' in distribution) return [distribution.mean];
  const { min, mode, max } = distribution;
  return mode === undefined ? [min, max] : [min, mode, max];
}

function fromParts(shape: Shape, [first = 0, second = 0, third = 0]: Duration[]): Distribution {
  if (shape === 'fixed') return first;
  if (shape === 'even') return { min: first, max: second };
  if (shape === 'triangular') return { min: first, mode: second, max: third };
  return shape === 'exponential' ? { shape, mean: first } : { shape, mean: first, deviation: second };
}

/** In milliseconds. */
export function meanOf(distribution: Distribution): number {
  if (typeof distribution === 'object' && 'shape' in distribution) return lengthOf(distribution.mean);
  const lengths = partsOf(distribution).map(lengthOf);
  return lengths.reduce((sum, length) => sum + length) / lengths.length;
}

/** Gives the distribution another mean, and stretches its spread along. */
export function withMean(distribution: Distribution, mean: number): Distribution {
  const factor = mean / meanOf(distribution);
  if (!Number.isFinite(factor)) return toIso(mean);
  const parts = partsOf(distribution).map((part) => toIso(lengthOf(part) * factor));
  return fromParts(shapeOf(distribution), parts);
}

/** Gives the distribution another shape with the same mean. */
export function withShape(distribution: Distribution, shape: Shape): Distribution {
  const mean = meanOf(distribution);
  const isBell = typeof distribution === 'object' && 'deviation' in distribution;
  const deviation = isBell ? lengthOf(distribution.deviation) : mean / 4;
  const [min, max] = [mean / 2, mean * 1.5];
  const lengths = shape === 'even' ? [min, max] : shape === 'triangular' ? [min, mean, max] : [mean, deviation];
  return fromParts(shape, lengths.map(toIso));
}

/** Gives the text that `parseDistribution` reads, such as `5-10 min`. It does not name the shape. */
export function formatDistribution(distribution: Distribution): string {
  const texts = partsOf(distribution).map((part) =>
    hasFixedLength(part) ? formatExactDuration(lengthOf(part)).replaceAll(',', '') : String(part ?? '?'),
  );
  const unit = /^\d+( [a-z]+)$/.exec(texts.at(-1)!)?.[1];
  const isShared = unit !== undefined && texts.every((text) => text.replace(/^\d+/, '') === unit);
  const separator = typeof distribution === 'object' && 'deviation' in distribution ? ' ± ' : '-';
  return isShared ? texts.map((text) => parseInt(text)).join(separator) + unit : texts.join(separator);
}

/** Gives, for example, `10 min (exponential)`. */
export function describeDistribution(distribution: Distribution): string {
  const hasName = typeof distribution === 'object' && 'shape' in distribution;
  return formatDistribution(distribution) + (hasName ? ` (${SHAPES[shapeOf(distribution)].label.toLowerCase()})` : '');
}

/** The text decides the shape. `chosen` counts where two shapes are written alike. */
export function parseDistribution(text: string, chosen: Shape): Distribution {
  const lower = text.toLowerCase();
  const spread = lower.split(/±|\+\/?-/);
  const texts = (spread.length > 1 ? spread : lower.split(/[-–]|\bto\b/)).map((part) => part.trim());
  const sharedUnit = /^[\d.\s]+([a-z]+)/.exec(texts.at(-1)!)?.[1] ?? '';
  const parts = texts.map((part) => parseDuration(/^[\d.]+$/.test(part) ? part + sharedUnit : part));
  if (!parts.every((part) => part !== undefined) || parts.length > (spread.length > 1 ? 2 : 3))
    throw new Error(`“${text}” is not a duration. Try 10 min, 2 days, 1 h 30 min, 5-10 min or PT10M.`);

  if (spread.length > 1) return fromParts(chosen === 'logNormal' ? chosen : 'normal', parts);
  if (parts.length === 1) return fromParts(chosen === 'exponential' ? chosen : 'fixed', parts);
  if (parts.some((part, index) => lengthOf(part) < lengthOf(parts[index - 1] ?? 0)))
    throw new Error(`“${text}” runs backwards. Put the shorter duration first.`);
  return fromParts(parts.length === 2 ? 'even' : 'triangular', parts);
}

/** Reads `90 s`, `1 hour 30 min` or ISO 8601, in lower case. */
function parseDuration(text: string): string | undefined {
  if (ISO_DURATION.test(text.toUpperCase())) return text.toUpperCase();
  if (text === '0') return toIso(0);
  let total = 0;
  const rest = text.replace(/(\d*\.?\d+)\s*([a-z]+)[\s,]*(?:and\s+)?/gy, (_, amount: string, unit: string) => {
    total += Number(amount) * (SPELLINGS.find(([pattern]) => pattern.test(unit))?.[1] ?? NaN);
    return '';
  });
  return text && !rest && total <= Number.MAX_SAFE_INTEGER ? toIso(total) : undefined;
}
