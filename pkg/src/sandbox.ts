/** The host of sandbox.wasm. Requests and replies are described in `sandbox/src/wire.rs`. */

interface Exports {
  memory: WebAssembly.Memory;
  fuel: { value: number };
  /** How many pages of the memory are in use, and how many may be. */
  pages: { value: number };
  page_limit: { value: number };
  reserve(length: number): number;
  prepare(): number;
  run(): void;
  reply_start(): number;
  reply_length(): number;
  is_out_of_memory(): number;
}

const COMPILE = 1;
const DECODE = 4;
const STATUS_AT = 4;
const UNKNOWN = 3;
const TRAPPED = 4;

const MAX_FUEL = 2 ** 32 - 1;
/** For what is not the user's run: making contexts, freezing and compiling. Reading variables gets more by the byte. */
const SETUP_FUEL = 1_000_000_000;
const SETUP_FUEL_PER_BYTE = 200;
/** Lets a run finish that happened to collect the garbage of earlier ones. */
const COLLECTOR_FUEL = 4_000_000;
/** The most that a run gets, for each byte of its request, to walk its variables again. */
const COPYING_FUEL_PER_BYTE = 100;

const PAGE_BYTES = 2 ** 16;
const MAX_PAGES = 2 ** 16;
/** The memory of an evaluation, beside what it gets for its variables. */
const BASE_PAGES = (64 * 2 ** 20) / PAGE_BYTES;
/** A run also gets so many times the memory that its variables took. */
const TIMES_VARIABLES = 3;
/** A memory cannot shrink, so an instance that a run has grown beyond this is dropped. */
const KEPT_PAGES = (32 * 2 ** 20) / PAGE_BYTES;

const OUT_OF_FUEL = 'it ran out of fuel (the limit scriptFuel)';
const OUT_OF_MEMORY = 'it ran out of memory';

export class Sandbox {
  readonly #module: WebAssembly.Module;
  #instance: Exports | undefined;
  #memory = new Uint8Array(0);
  #running = false;
  /** How many requests this instance has answered, other than with `UNKNOWN`. */
  #answered = 0;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  /** Never throws. The reply may be a view of the sandbox's memory, valid until the next call. */
  answer(request: Uint8Array, fuel: number): Uint8Array {
    try {
      return this.#serve(request, fuel);
    } catch (trap) {
      const reason = this.#explain(trap);
      // A run that trapped counts as a long one towards yielding.
      const used = this.#running ? fuel : 0;
      if (reason === OUT_OF_MEMORY && this.#isUsed(request)) return this.#startAfresh(request, fuel);
      this.#drop();
      return failure(reason, used);
    }
  }

  /** Whether the instance has done more than compile the program that is to run. */
  #isUsed(request: Uint8Array): boolean {
    return this.#answered > (isRun(request) ? 1 : 0);
  }

  /** Only a new instance may say that memory ran out, or what others left behind would decide the result. */
  #startAfresh(request: Uint8Array, fuel: number): Uint8Array {
    this.#drop();
    return isRun(request) ? Uint8Array.of(0, 0, 0, 0, UNKNOWN) : this.answer(request, fuel);
  }

  #serve(request: Uint8Array, fuel: number): Uint8Array {
    const wasm = (this.#instance ??= new WebAssembly.Instance(this.#module).exports as unknown as Exports);
    const pages = wasm.pages.value;
    let used = this.#attempt(wasm, request, fuel, pages);
    // An evaluation leaves nothing behind, so it can be repeated to learn what it costs without the collector.
    if (used > fuel) used = this.#attempt(wasm, request, fuel, pages);
    if (used > fuel) {
      this.#drop();
      return failure(OUT_OF_FUEL, fuel);
    }
    // Some allocations fail without a trap, and a script can catch that.
    const wasShort = wasm.is_out_of_memory() !== 0;
    if (wasShort && this.#isUsed(request)) return this.#startAfresh(request, fuel);
    const start = wasm.reply_start() >>> 0;
    const reply = noteFuel(this.#view(wasm).subarray(start, start + wasm.reply_length()), used);
    if (reply[STATUS_AT] !== UNKNOWN) this.#answered++;
    const hasSwollen = request[0] !== COMPILE && wasm.pages.value > Math.max(pages, KEPT_PAGES);
    if (!wasShort && !hasSwollen) return reply;
    this.#drop();
    return reply.slice();
  }

  /** Gives the fuel that the user's code took. `pages` were in use before the request came. */
  #attempt(wasm: Exports, request: Uint8Array, fuel: number, pages: number): number {
    this.#running = false;
    const setupFuel = Math.min(SETUP_FUEL + SETUP_FUEL_PER_BYTE * request.length, MAX_FUEL);
    wasm.fuel.value = setupFuel;
    // Reading variables or decoding a file runs none of the user's code, and the engine has bounded their size.
    wasm.page_limit.value = request[0] === COMPILE ? BASE_PAGES : MAX_PAGES;
    const start = wasm.reserve(request.length) >>> 0;
    this.#view(wasm).set(request, start);
    if (!wasm.prepare()) return 0;

    // Checking the variables for changes, collecting among them and writing them out is copying too.
    const setup = setupFuel - (wasm.fuel.value >>> 0);
    const copying = Math.min(2 * setup, COPYING_FUEL_PER_BYTE * request.length);
    const allowance = Math.min(fuel + copying + COLLECTOR_FUEL, MAX_FUEL);
    this.#running = true;
    wasm.fuel.value = allowance;
    wasm.page_limit.value = Math.min(BASE_PAGES + TIMES_VARIABLES * (wasm.pages.value - pages), MAX_PAGES);
    wasm.run();
    return Math.max(0, allowance - (wasm.fuel.value >>> 0) - copying);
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
    return wasm.is_out_of_memory() ? OUT_OF_MEMORY : 'it stopped the interpreter';
  }

  /** The next call makes another instance, synchronously. A trapped one is in no known state. */
  #drop(): void {
    this.#instance = undefined;
    this.#memory = new Uint8Array(0);
    this.#running = false;
    this.#answered = 0;
  }
}

/** The functions through which a core reaches the sandbox, once that is loaded. */
export function lend(current: () => Sandbox | undefined): object {
  let reply: Uint8Array;
  return {
    hasSandbox: () => current() !== undefined,
    answer: (request: Uint8Array, fuel: number, room: Uint8Array) => {
      reply = current()!.answer(request, fuel >>> 0);
      if (reply.length <= room.length) room.set(reply);
      return reply.length;
    },
    copyReply: (room: Uint8Array) => room.set(reply),
  };
}

function isRun(request: Uint8Array): boolean {
  return request[0] !== COMPILE && request[0] !== DECODE;
}

function failure(message: string, used: number): Uint8Array {
  const body = new TextEncoder().encode(JSON.stringify({ exhausted: { message } }));
  const reply = new Uint8Array(STATUS_AT + 1 + body.length);
  reply[STATUS_AT] = TRAPPED;
  reply.set(body, STATUS_AT + 1);
  return noteFuel(reply, used);
}

function noteFuel(reply: Uint8Array, used: number): Uint8Array {
  for (let byte = 0; byte < STATUS_AT; byte++) reply[byte] = used >>> (8 * byte);
  return reply;
}
