// The DMN Technology Compatibility Kit. A case gives inputs, and the value that each of some decisions must have.
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { DOMParser, Element } from '@xmldom/xmldom';
import { createEngine, EngineError, type Engine, type Json, type Variables } from 'bpmn-wasm';
import type { Case, Suite } from './suite.js';

const XSI = 'http://www.w3.org/2001/XMLSchema-instance';
/** The kit writes results to eight decimal places. */
const TOLERANCE = 1e-8;
const DURATION = /^(-?)P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?)?$/;

function children(parent: Element | undefined, name: string): Element[] {
  return [...(parent?.childNodes ?? [])].filter((it): it is Element => it instanceof Element && it.localName === name);
}

const nameOf = (element: Element): string => element.getAttribute('name') ?? '';
const isNil = (element: Element): boolean => element.getAttributeNS(XSI, 'nil') === 'true';
const typeOf = (value: Element | undefined): string => value?.getAttributeNS(XSI, 'type')?.split(':').at(-1) ?? '';
const expectsError = (result: Element): boolean => result.getAttribute('errorResult') === 'true';

/** Dates, times and durations stay text. */
function valueOf(holder: Element | undefined): Json {
  const [value] = children(holder, 'value');
  const [list] = children(holder, 'list');
  if (!holder || isNil(value ?? list ?? holder)) return null;
  if (list) return children(list, 'item').map(valueOf);
  if (!value) return Object.fromEntries(children(holder, 'component').map((it) => [nameOf(it), valueOf(it)]));
  const text = value.textContent ?? '';
  if (['decimal', 'double', 'integer'].includes(typeOf(value))) return Number(text);
  return typeOf(value) === 'boolean' ? text.trim() === 'true' : text;
}

/** One duration has many spellings, such as `P1Y` and `P12M`. */
function lengthOf(duration: string): string {
  const parts = DURATION.exec(duration);
  if (!parts) return duration;
  const part = (index: number): number => Number(parts[index] ?? 0) * (parts[1] ? -1 : 1);
  if (parts[2] ?? parts[3]) return `${part(2) * 12 + part(3)} months`;
  return `${((part(4) * 24 + part(5)) * 60 + part(6)) * 60 + part(7)} seconds`;
}

/** `actual`, with each part that equals the expected one in all but spelling or rounding replaced by that. */
function aligned(actual: Json, holder: Element | undefined): Json {
  if (Array.isArray(actual)) {
    const items = children(children(holder, 'list')[0], 'item');
    return actual.map((item, index) => aligned(item, items[index]));
  }
  if (actual !== null && typeof actual === 'object') {
    const components = new Map(children(holder, 'component').map((it) => [nameOf(it), it]));
    return Object.fromEntries(Object.entries(actual).map(([key, entry]) => [key, aligned(entry, components.get(key))]));
  }
  const expected = valueOf(holder);
  if (typeof actual === 'number' && typeof expected === 'number') {
    return Math.abs(actual - expected) < TOLERANCE ? expected : actual;
  }
  const isDuration = typeOf(children(holder, 'value')[0]) === 'duration';
  if (isDuration && typeof actual === 'string' && typeof expected === 'string') {
    return lengthOf(actual) === lengthOf(expected) ? expected : actual;
  }
  return actual;
}

function decide(engine: Engine, testCase: Element, result: Element): Json {
  const inputs = children(testCase, 'inputNode').map((input) => [nameOf(input), valueOf(input)]);
  try {
    const name = testCase.getAttribute('invocableName') ?? nameOf(result);
    return aligned(engine.decide(name, Object.fromEntries(inputs) as Variables), children(result, 'expected')[0]);
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    return expectsError(result) && error.code === 'EXPRESSION_FAILED' ? null : `${error.code}: ${error.message}`;
  }
}

/** A refused model fails all its cases, also those that expect an error. */
async function deployed(model: string): Promise<Engine | string> {
  const engine = await createEngine({ clock: 'manual' });
  try {
    await engine.deploy(await readFile(model));
    return engine;
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    return `${error.code}: ${error.message}`;
  }
}

async function casesOf(file: string): Promise<Case[]> {
  const text = (await readFile(file, 'utf8')).trimStart();
  const root = new DOMParser().parseFromString(text, 'text/xml').documentElement ?? undefined;
  const folder = dirname(file);
  const model = join(folder, children(root, 'modelName')[0]?.textContent ?? `${basename(folder)}.dmn`);
  let engine: Promise<Engine | string> | undefined;
  return children(root, 'testCase').map((testCase) => {
    const results = children(testCase, 'resultNode');
    const kind = results.some(expectsError) ? 'errors' : 'values';
    return {
      name: `${basename(folder)}#${testCase.getAttribute('id') ?? ''}`,
      group: dirname(folder).endsWith('level-2') ? 'level 2' : `level 3, ${kind}`,
      expected: results.map((result) => valueOf(children(result, 'expected')[0])),
      async run() {
        const ready = await (engine ??= deployed(model));
        return typeof ready === 'string' ? ready : results.map((result) => decide(ready, testCase, result));
      },
    };
  });
}

export const dmnTck: Suite = async (folder) => {
  const files = (await readdir(folder, { recursive: true })).filter((file) => file.endsWith('.xml')).sort();
  return (await Promise.all(files.map((file) => casesOf(join(folder, file))))).flat();
};
