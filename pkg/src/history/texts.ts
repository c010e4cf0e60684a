// Turns events and outcomes into the JSON that a store keeps, and back. A large value is kept once for its instance,
// or else each job of a multi-instance activity would store the whole list again.
import type { Report } from '../reports.js';
import type { Variables } from '../types/values.js';

/** Texts by their digests. */
export type Values = Map<string, string>;

/** An event or an outcome. */
interface Holder {
  variables?: Variables;
  wait?: object;
}

interface Stored extends Holder {
  /** For each variable that is null here because it is large: the digest of its JSON. */
  $large?: Record<string, string>;
  /** The digest of all the JSON, if that is too long for a row. */
  $whole?: string;
}

/** In UTF-16 units. A row of a Durable Object holds 2 MB. */
const LONGEST_JSON = 400_000;
/** As many as the core keeps slots for. */
const KNOWN_DIGESTS = 8;

function variablesOf(holder: Holder): Variables | undefined {
  return holder.variables ?? (holder.wait as Holder | undefined)?.variables;
}

function withVariables(holder: Holder, variables: Variables): Stored {
  return holder.wait ? { ...holder, wait: { ...holder.wait, variables } } : { ...holder, variables };
}

export class Encoder {
  readonly #digest: (text: string) => string;
  readonly #keepsVariables: boolean;
  /** The same string comes again and again, and comparing it with itself takes no time. */
  readonly #known: { text: string; digest: string }[] = [];

  constructor(digest: (text: string) => string, keepsVariables: boolean) {
    this.#digest = digest;
    this.#keepsVariables = keepsVariables;
  }

  /** Adds to `values` what the JSON refers to. */
  encode(holder: object, values: Values, largeValues?: Report['largeValues']): string {
    const variables = variablesOf(holder);
    const large = variables && largeValues?.get(variables);
    let stored: Stored = holder;
    if (variables && !this.#keepsVariables) {
      stored = withVariables(holder, {});
    } else if (variables && large) {
      // Reading a large value would parse it.
      const small = Object.keys(variables).map((name): [string, unknown] => [
        name,
        large.has(name) ? null : variables[name],
      ]);
      stored = withVariables(holder, Object.fromEntries(small));
      stored.$large = Object.fromEntries(Array.from(large, ([name, text]) => [name, this.#keep(text, values)]));
    }
    const json = JSON.stringify(stored);
    return json.length > LONGEST_JSON ? JSON.stringify({ $whole: this.#keep(json, values) }) : json;
  }

  #keep(text: string, values: Values): string {
    let known = this.#known.find((entry) => entry.text === text);
    if (!known) {
      known = { text, digest: this.#digest(text) };
      if (this.#known.push(known) > KNOWN_DIGESTS) this.#known.shift();
    }
    values.set(known.digest, text);
    return known.digest;
  }
}

/** Each large value is parsed once, so the events of one inspection share it. */
export function decoderOf(values: Values): (json: string) => object {
  const parsed = new Map<string, unknown>();
  const valueOf = (digest: string): unknown => {
    if (!parsed.has(digest)) parsed.set(digest, JSON.parse(values.get(digest) ?? 'null'));
    return parsed.get(digest);
  };
  return (json) => {
    let stored = JSON.parse(json) as Stored;
    if (stored.$whole !== undefined) stored = JSON.parse(values.get(stored.$whole) ?? '{}') as Stored;
    if (!stored.$large) return stored;
    const { $large, ...holder } = stored;
    const variables = variablesOf(holder)!;
    for (const [name, digest] of Object.entries($large)) variables[name] = valueOf(digest);
    return holder;
  };
}
