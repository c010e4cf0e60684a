// Runs in a new process. Prints the CPU time from before the import to the end of the first instance.
import { EventEmitter } from 'node:events';
import type { EngineModule } from './contenders/bpmn-elements.js';
import { precompiledScripts } from './contenders/scripts.js';
import { requirePeer } from './installed.js';
import { PROCESS, type Model } from './models.js';
import { OURS } from './row.js';

const [contender, json = ''] = process.argv.slice(2);
const { xml, variables } = JSON.parse(json) as Model;
const completed: string[] = [];

async function bpmnWasm(): Promise<void> {
  const { deploy, start, subscribe } = await import('bpmn-wasm');
  subscribe(({ elementId }) => void completed.push(elementId), { types: ['element.completed'] });
  await deploy(xml);
  await start(PROCESS, variables).finished;
}

async function bpmnEngine(): Promise<void> {
  const { Engine } = requirePeer<EngineModule>('bpmn-engine');
  const engine = new Engine({ source: xml, variables, scripts: precompiledScripts() });
  const ended = new Promise((resolve) => engine.on('end', resolve));
  const listener = new EventEmitter().on('activity.end', ({ id }: { id: string }) => completed.push(id));
  await engine.execute({ listener });
  await ended;
}

const before = process.cpuUsage();
await (contender === OURS ? bpmnWasm() : bpmnEngine());
const { user, system } = process.cpuUsage(before);
console.log(JSON.stringify({ microseconds: user + system, completed }));
