// A WebAssembly instance that holds the cores of several objects.
import { instantiate, type Core } from '../generated/glue.js';

/** On whose behalf a call into the instance is made. */
export interface Caller {
  objectId: string;
  /** What the core calls back. */
  host: object;
}

export class SharedInstance {
  readonly #Core: ReturnType<typeof instantiate>['Core'];
  /** That of the call under way. After a call that traps, or that the platform cuts short, it stays here for good. */
  #caller?: Caller;
  /** The cores get this in place of their hosts, which would keep evicted objects in memory. */
  readonly #relay = new Proxy({}, { get: (_, name) => Reflect.get(this.#caller!.host, name) as unknown });

  constructor(module: WebAssembly.Module) {
    this.#Core = instantiate(module).Core;
  }

  /** The object whose call has left the instance in no known state. Ask only between calls. */
  get ruinedBy(): string | undefined {
    return this.#caller?.objectId;
  }

  newCore(caller: Caller, options: object): Core {
    return this.#enter(caller, () => new this.#Core(options, this.#relay));
  }

  /** What the action allocates and frees counts for this core. */
  call<T>(caller: Caller, core: Core, action: () => T): T {
    return this.#enter(caller, () => {
      core.chargeMemory();
      return action();
    });
  }

  #enter<T>(caller: Caller, action: () => T): T {
    this.#caller = caller;
    try {
      const result = action();
      this.#caller = undefined;
      return result;
    } catch (thrown) {
      if (isRefusal(thrown)) this.#caller = undefined;
      throw thrown;
    }
  }
}

/** The core refuses a call by throwing a plain object, which always has `diagnostics`. */
function isRefusal(thrown: unknown): boolean {
  return 'diagnostics' in Object(thrown);
}
