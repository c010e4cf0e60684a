// Shares out the memory of an isolate among its engines. The platform never says that it has evicted an object. So the
// engines that were used longest ago are freed, and an object that still lives loads its own again. Nothing here holds
// on to an object or calls into one, since each may do I/O only on its own behalf.
import type { Core } from '../generated/glue.js';
import { SHARED_BYTES } from './limits.js';
import { SharedInstance, type Caller } from './shared-instance.js';

type Method = (this: Core, ...args: unknown[]) => unknown;

/** The platform evicts an object that has rested for about two minutes, if not much sooner. */
const LONGEST_REST = 150_000;

let shared: SharedInstance | undefined;
/** The objects that have ruined an instance. Each now gets its own, so that it cannot stop the others again. */
const suspects = new Set<string>();
/** The seats that hold a core, with the one that was used longest ago first. */
const seats = new Set<Seat>();
let heldBytes = 0;

/** The place of one engine's core in the isolate's memory. */
export class Seat {
  /** Texts that the engine keeps outside its core. They count towards its memory, and are freed with it. */
  readonly texts = new Map<string, string>();
  readonly #objectId: string;
  #held?: { instance: SharedInstance; core: Core };
  #isFreed = false;
  #bytes = 0;
  #lastUse = 0;
  /** Until this time the engine is at work, unless it says that it rests. */
  #busyUntil = 0;

  constructor(objectId: string) {
    this.#objectId = objectId;
  }

  /** The core is gone, so the engine has to be loaded again. */
  get isLost(): boolean {
    return this.#isFreed || this.#held?.instance.ruinedBy !== undefined;
  }

  /** Other engines, which are at work and cannot be freed, hold all that the isolate has for engines. */
  get isCrowdedOut(): boolean {
    Seat.#makeRoom();
    return heldBytes - this.#bytes > SHARED_BYTES;
  }

  /** Makes the core. Once it is lost, its methods throw as after a trap. */
  open(module: WebAssembly.Module, options: object, host: object): Core {
    Seat.#makeRoom();
    const objectId = this.#objectId;
    const instance = suspects.has(objectId) ? new SharedInstance(module) : (shared ??= new SharedInstance(module));
    const caller = { objectId, host };
    const core = instance.newCore(caller, options);
    this.#held = { instance, core };
    seats.add(this);
    return this.#standIn(Object.getOwnPropertyNames(Object.getPrototypeOf(core)), caller);
  }

  /** Keeps the core for so long. An object that is evicted at work never says that it rests. */
  use(milliseconds: number): void {
    this.#lastUse = Date.now();
    this.#busyUntil = this.#lastUse + milliseconds;
    if (seats.delete(this)) seats.add(this);
  }

  /** From now on the core may be freed, because the storage has all that it holds. */
  rest(): void {
    this.use(0);
  }

  /** Says what the engine holds in its core, and frees others if that is needed. */
  weigh(coreBytes: number): void {
    if (!seats.has(this)) return;
    let bytes = coreBytes;
    for (const text of this.texts.values()) bytes += 2 * text.length;
    heldBytes += bytes - this.#bytes;
    this.#bytes = bytes;
    Seat.#makeRoom();
  }

  /** Frees others, so that the engine can take so much more. */
  makeRoomFor(bytes: number): void {
    Seat.#makeRoom(bytes);
  }

  free(): void {
    const held = this.#held;
    this.#held = undefined;
    this.#isFreed = true;
    this.texts.clear();
    if (!held) return;
    seats.delete(this);
    heldBytes -= this.#bytes;
    this.#bytes = 0;
    const { instance, core } = held;
    if (instance.ruinedBy === undefined) instance.call({ objectId: this.#objectId, host: {} }, core, () => core.free());
  }

  /** Its methods find the core through the seat, so that they keep nothing in memory once that is freed. */
  #standIn(names: string[], caller: Caller): Core {
    const methods: Record<string, unknown> = {};
    for (const name of names) {
      methods[name] = (...args: unknown[]): unknown => {
        if (this.isLost) throw new Error('the memory that it shares with other objects has been given up');
        const { instance, core } = this.#held!;
        return instance.call(caller, core, () => (Reflect.get(core, name) as Method).apply(core, args));
      };
    }
    return Object.create(methods) as Core;
  }

  static #makeRoom(wanted = 0): void {
    Seat.#dropRuin();
    const now = Date.now();
    for (const seat of seats) {
      if (heldBytes + wanted <= SHARED_BYTES && now - seat.#lastUse < LONGEST_REST) break;
      if (seat.#busyUntil <= now) seat.free();
    }
  }

  /** Lets go of the shared instance if it is ruined, and notes who ruined it. */
  static #dropRuin(): void {
    if (shared?.ruinedBy === undefined) return;
    suspects.add(shared.ruinedBy);
    shared = undefined;
    for (const seat of seats) {
      if (seat.isLost) seat.free();
    }
  }
}
