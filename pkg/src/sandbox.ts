/** The host of sandbox.wasm. Requests and replies are described in `sandbox/src/wire.rs`. */

interface Exports {
  memory: WebAssembly.Memory;
  fuel: { value: number };
  reserve(length: number): number;
  prepare(): number;
  run(): void;
  reply_start(): number;
  reply_length(): number;
  is_out_of_memory(): number;
}

const STATUS_AT = 4;
const TRAPPED = 4;
const MAX_FUEL = 2 ** 32 - 1;
/** For what is not the user's run: making contexts, freezing, compiling and reading variables. */
const SETUP_FUEL = 1_000_000_000;
/** Lets a run finish that happened to collect the garbage of earlier ones. */
const COLLECTOR_FUEL = 4_000_000;
const OUT_OF_FUEL = 'it ran out of fuel (the limit scriptFuel)';

export class Sandbox {
  readonly #module: WebAssembly.Module;
  #instance: Exports | undefined;
  #memory = new Uint8Array(0);
  #running = false;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  /** Never throws. The reply may be a view of the sandbox's memory, valid until the next call. */
  answer(request: Uint8Array, fuel: number): Uint8Array {
    try {
      const wasm = (this.#instance ??= new WebAssembly.Instance(this.#module).exports as unknown as Exports);
      let used = this.#attempt(wasm, request, fuel);
      // An evaluation leaves nothing behind, so it can be repeated to learn what it costs without the collector.
      if (used > fuel) used = this.#attempt(wasm, request, fuel);
      if (used > fuel) return this.#abandon(OUT_OF_FUEL, fuel);
      const start = wasm.reply_start();
      return noteFuel(this.#view(wasm).subarray(start, start + wasm.reply_length()), used);
    } catch (trap) {
      const left = (this.#instance?.fuel.value ?? 0) >>> 0;
      return this.#abandon(this.#explain(trap), this.#running ? Math.min(fuel, allowance(fuel) - left) : 0);
    }
  }

  /** Gives the fuel that the user's code took. */
  #attempt(wasm: Exports, request: Uint8Array, fuel: number): number {
    this.#running = false;
    wasm.fuel.value = SETUP_FUEL;
    const start = wasm.reserve(request.length);
    this.#view(wasm).set(request, start);
    if (!wasm.prepare()) return 0;
    this.#running = true;
    wasm.fuel.value = allowance(fuel);
    wasm.run();
    return allowance(fuel) - (wasm.fuel.value >>> 0);
  }

  /** Growing the memory detaches its views. */
  #view(wasm: Exports): Uint8Array {
    if (this.#memory.length === 0) this.#memory = new Uint8Array(wasm.memory.buffer);
    return this.#memory;
  }

  #explain(trap: unknown): string {
    const wasm = this.#instance;
    if (!wasm) return `the sandbox could not start: ${String(trap)}`;
    if (wasm.fuel.value === 0) return this.#running ? OUT_OF_FUEL : 'it ran out of the fuel for compiling and loading';
    // The host's own stack overflows with another kind of error; the module's runs off the start of its memory.
    if (!(trap instanceof WebAssembly.RuntimeError) || /bounds/i.test(trap.message)) return 'it ran out of stack';
    return wasm.is_out_of_memory() ? 'it ran out of memory' : 'it stopped the interpreter';
  }

  /** A trapped instance is in no known state. The next call makes another, synchronously. */
  #abandon(message: string, used: number): Uint8Array {
    this.#instance = undefined;
    this.#memory = new Uint8Array(0);
    this.#running = false;
    const body = new TextEncoder().encode(JSON.stringify({ kind: 'exhausted', message }));
    const reply = new Uint8Array(STATUS_AT + 1 + body.length);
    reply[STATUS_AT] = TRAPPED;
    reply.set(body, STATUS_AT + 1);
    return noteFuel(reply, used);
  }
}

function allowance(fuel: number): number {
  return Math.min(fuel + COLLECTOR_FUEL, MAX_FUEL);
}

function noteFuel(reply: Uint8Array, used: number): Uint8Array {
  for (let byte = 0; byte < STATUS_AT; byte++) reply[byte] = used >>> (8 * byte);
  return reply;
}
