// Watches the WebAssembly instances of the engine's module, and can make a call into one trap.
export const watch = { memories: [], trapsNext: false };

const { Instance } = WebAssembly;
WebAssembly.Instance = function (module, imports) {
  const instance = new Instance(module, imports);
  if (!instance.exports.core_run) return instance;
  watch.memories.push(instance.exports.memory);
  const run = (...args) => {
    if (!watch.trapsNext) return instance.exports.core_run(...args);
    watch.trapsNext = false;
    throw new WebAssembly.RuntimeError('unreachable');
  };
  return { exports: { ...instance.exports, core_run: run } };
};
