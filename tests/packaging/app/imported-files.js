import { createEngine } from 'bpmn-wasm';
import engine from 'bpmn-wasm/engine.wasm';
import sandbox from 'bpmn-wasm/sandbox.wasm';

window.outcome = createEngine({ wasm: { engine, sandbox } }).then(({ evaluate }) => evaluate('6 * 7'));
