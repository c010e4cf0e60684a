// What importing a `.wasm` file gives on workerd. Other hosts give something else, so only code for workerd imports one.
declare module '*.wasm' {
  const compiled: WebAssembly.Module;
  export default compiled;
}
