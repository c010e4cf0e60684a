// Finds and compiles the two WebAssembly modules, each once for all engines.
import { EngineError, messageOf } from './errors.js';
import type { WasmSource } from './types/options.js';

export type ModuleName = 'engine' | 'sandbox';

/** What a host's entry supplies: where its own copy of each module is. */
export interface Sources extends Record<ModuleName, () => WasmSource | Promise<WasmSource>> {
  /** Reads a location that `fetch` cannot, and gives undefined for any other. */
  read?(location: string): Promise<BufferSource> | undefined;
}

export type Loader = (name: ModuleName, source?: WasmSource) => Promise<WebAssembly.Module>;

export function createLoader(sources: Sources): Loader {
  const byLocation = new Map<string, Promise<WebAssembly.Module>>();

  async function compile(name: ModuleName, given?: WasmSource): Promise<WebAssembly.Module> {
    try {
      const source = given ?? (await sources[name]());
      const found = isLocation(source) ? await (sources.read?.(String(source)) ?? download(source)) : source;
      const module = found instanceof WebAssembly.Module ? found : await WebAssembly.compile(found as BufferSource);
      // The sandbox is safe only because it imports nothing. This also catches the two files being swapped.
      if ((WebAssembly.Module.imports(module).length === 0) !== (name === 'sandbox')) {
        throw new Error('it is some other module');
      }
      return module;
    } catch (cause) {
      throw loadFailure(name, cause);
    }
  }

  return (name, source) => {
    // Bytes are not cached, because they may change. A caller who holds bytes can compile them once and pass the module.
    if (source !== undefined && !isLocation(source)) return compile(name, source);
    const key = source === undefined ? name : `${name} ${String(source)}`;
    let module = byLocation.get(key);
    if (!module) {
      module = compile(name, source);
      byLocation.set(key, module);
      module.catch(() => byLocation.delete(key));
    }
    return module;
  };
}

export function loadFailure(name: ModuleName, cause: unknown): EngineError {
  const reason = messageOf(cause);
  // Browsers blame the lack of 'unsafe-eval', which allows far more than is needed.
  const advice = /Content.Security.Policy|\bCSP\b/i.test(reason) ? " (add 'wasm-unsafe-eval' to script-src)" : '';
  return new EngineError('LOAD_FAILED', `${name}.wasm cannot be loaded${advice}: ${reason}`, { cause });
}

function isLocation(source: WasmSource): source is string | URL {
  return typeof source === 'string' || source instanceof URL;
}

async function download(url: string | URL): Promise<ArrayBuffer> {
  const response = await fetch(url);
  const bytes = await response.arrayBuffer();
  if (!response.ok) throw new Error(`${String(url)} answered with the status ${response.status}`);
  // Development servers answer an unknown path with the index page.
  if (/^\s*</.test(new TextDecoder().decode(bytes.slice(0, 256)))) {
    throw new Error(`${String(url)} returned HTML; serve the file there, or give its URL in the wasm option`);
  }
  return bytes;
}
