// betsy, the University of Bamberg's BPMN suite. Its scripts are keywords that leave marks; a case compares the marks.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { BpmnError, createEngine, EngineError, type Engine, type Job, type Variables } from 'bpmn-wasm';
import type { Suite } from './suite.js';

interface Model {
  file: string;
  processId: string;
  cases: Input[];
}

interface Input {
  number: number;
  variables: Variables;
  startFirst: string | null;
  delayMs: number;
  expected: string[];
}

const BUSY_MS = 10_000;
const CLOCK_STEP_MS = 100;
/** Ends a model that keeps itself busy for ever. */
const OVERTIME_MS = 100 * BUSY_MS;

export const betsy: Suite = async (folder) => {
  const models = JSON.parse(await readFile(join(folder, 'cases.json'), 'utf8')) as Model[];
  return models.flatMap(({ file, processId, cases }) =>
    cases.map((input) => ({
      name: `${file.replace(/\.bpmn$/, '')}#${input.number}`,
      expected: [...input.expected].sort(),
      run: async () => marksOf(prepare(await readFile(join(folder, file), 'utf8')), processId, input),
    })),
  );
};

/** A script in a format that the engine does not run becomes a job. The conditions are Java. */
function prepare(xml: string): string {
  return xml
    .replace(/<(?:\w+:)?scriptTask\b/g, '$& scriptFormat="betsy"')
    .replace(/<(?:\w+:)?globalScriptTask\b/g, '$& scriptLanguage="betsy"')
    .replaceAll('.contains(', '.includes(');
}

async function marksOf(xml: string, processId: string, input: Input): Promise<string[]> {
  const engine = await createEngine({ clock: 'manual', seed: 1 });
  const run = new Run(engine);
  try {
    if (await run.deploy(xml)) {
      for (const id of [input.startFirst, processId]) if (id !== null) await run.start(id, input.variables);
      await run.wait(input.delayMs);
    }
    return run.marks(input.expected);
  } finally {
    await engine.close({ timeout: 0 });
  }
}

class Run {
  readonly #engine: Engine;
  readonly #log: string[] = [];
  /** Marks that betsy looks for only in the cases that expect them. */
  readonly #findings = new Set<string>();
  readonly #errors = new Set<string>();
  readonly #timestamps: number[] = [];
  #busy: { until: number; finish: () => void }[] = [];

  constructor(engine: Engine) {
    this.#engine = engine;
    engine.handle('script:betsy', (job) => this.#serve(job));

    const endEvents = new Set<string | undefined>();
    engine.subscribe(({ elementType, elementId }) => void (elementType === 'endEvent' && endEvents.add(elementId)), {
      types: ['element.entered'],
    });
    engine.subscribe(
      ({ error }) => {
        const thrown = error.code === 'UNCAUGHT_ERROR' && endEvents.has(error.elementId);
        this.#errors.add(thrown ? 'ERROR_thrownErrorEvent' : 'ERROR_runtime');
      },
      { types: ['instance.failed'] },
    );
  }

  async deploy(xml: string): Promise<boolean> {
    try {
      await this.#engine.deploy(xml);
      return true;
    } catch (error) {
      if (!(error instanceof EngineError && error.code === 'INVALID_MODEL')) throw error;
      this.#errors.add('ERROR_deployment');
      return false;
    }
  }

  async start(processId: string, variables: Variables): Promise<void> {
    try {
      this.#engine.start(processId, variables);
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      this.#errors.add('ERROR_runtime');
    }
    await this.#settle();
  }

  /** Moves in small steps, because a timer may begin a busy task that ends before the delay does. */
  async wait(delayMs: number): Promise<void> {
    const engine = this.#engine;
    while (engine.now < delayMs || (this.#busy.length > 0 && engine.now < delayMs + OVERTIME_MS)) {
      await engine.advance(CLOCK_STEP_MS, { handlers: 'ignore' });
      const due = this.#busy.filter(({ until }) => until <= engine.now);
      this.#busy = this.#busy.filter(({ until }) => until > engine.now);
      for (const { finish } of due) finish();
      await this.#settle();
    }
  }

  marks(expected: string[]): string[] {
    const [first, second] = this.#timestamps;
    const overlap = first !== undefined && second !== undefined && second < first + BUSY_MS;
    const anyError = (mark: string): boolean => expected.includes('ERROR') && mark !== 'ERROR_thrownErrorEvent';
    return [
      ...this.#log,
      ...[...this.#findings].filter((mark) => expected.includes(mark)),
      ...[...this.#errors].map((mark) => (anyError(mark) ? 'ERROR' : mark)),
      ...(overlap ? ['EXECUTION_parallel'] : []),
    ].sort();
  }

  /** The first turn lets the results of finished tasks reach the engine. */
  async #settle(): Promise<void> {
    await setImmediate();
    await this.#engine.idle({ handlers: 'ignore' });
  }

  #serve({ headers, variables }: Job): Variables | void | Promise<void> {
    const keyword = headers.script?.trim() ?? '';
    if (/^SCRIPT_task\d$/.test(keyword)) return void this.#log.push(keyword);
    switch (keyword) {
      case 'CREATE_LOG_FILE':
        return;
      case 'CREATE_MARKER_FILE':
        return void this.#findings.add('MARKER_exists');
      case 'INCREMENT_INTEGER_VARIABLE_AND_LOG':
      case 'INCREMENT_INTEGER_VARIABLE':
        if (keyword.endsWith('_LOG')) this.#log.push('INCREMENT_correct');
        return { integerVariable: Number(variables.integerVariable) + 1 };
      case 'SET_STRING_DATA':
        return { data: 'String' };
      case 'LOG_DATA':
        if (variables.data === 'String') this.#findings.add('DATA_correct');
        return;
      case 'THROW_ERROR':
        throw new BpmnError('ERR_CODE');
      case 'CREATE_TIMESTAMP_LOG_1':
      case 'CREATE_TIMESTAMP_LOG_2':
        this.#timestamps.push(this.#engine.now);
        return this.#beBusy();
      case 'WAIT_TEN_SECONDS':
        return this.#beBusy();
      default:
        return void this.#log.push(`unknown keyword ${keyword}`);
    }
  }

  #beBusy(): Promise<void> {
    return new Promise((finish) => this.#busy.push({ until: this.#engine.now + BUSY_MS, finish }));
  }
}
