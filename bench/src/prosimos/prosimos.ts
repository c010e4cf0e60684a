// Runs the simulator Prosimos in a Python process. `PROSIMOS_PYTHON` names an interpreter that has it.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathOf } from '../installed.js';
import type { Defer } from '../row.js';
import { MODEL, PARAMETERS, START } from './office.js';

/** All times are in seconds. */
export interface Answer {
  /** The CPU time of the simulation and its log, without the start of Python. */
  seconds: number;
  tasks: number;
  /** The means after the warm-up. */
  duration: number;
  waits: Record<string, number>;
}

export type Prosimos = (request: { runs: number; warmUp: number; seed: number }) => Promise<Answer>;

export function openProsimos(defer: Defer): Prosimos {
  const folder = mkdtempSync(join(tmpdir(), 'bpmn-wasm-prosimos-'));
  const files = { model: join(folder, 'a.bpmn'), parameters: join(folder, 'a.json'), log: join(folder, 'a.csv') };
  writeFileSync(files.model, MODEL);
  writeFileSync(files.parameters, JSON.stringify(PARAMETERS));

  const python = spawn(process.env.PROSIMOS_PYTHON ?? 'python3', [pathOf('bench/src/prosimos/sample.py')], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  // Each failure also ends the output, and is reported there.
  python.on('error', () => {});
  python.stdin.on('error', () => {});
  defer(() => {
    python.stdin.end();
    rmSync(folder, { recursive: true });
  });

  const lines = createInterface(python.stdout)[Symbol.asyncIterator]();
  return async (request) => {
    python.stdin.write(`${JSON.stringify({ ...files, ...request, start: START })}\n`);
    const line = await lines.next();
    if (line.done) throw new Error('needs `pip install prosimos==2.1.0`');
    return JSON.parse(line.value) as Answer;
  };
}
