// The two forms in which `run` tells what happened.
import type { Diagnostic, EngineEvent, Instance, Variables, Wait } from '../hosts/node.js';
import type { Action } from './autopilot.js';
import { diagnosticLines } from './command.js';
import { isRefused, type ModelFile } from './files.js';
import { complain, print } from './terminal.js';

export interface Outcome {
  status: Instance['status'];
  variables: Variables;
  error?: Diagnostic;
  waiting: Wait[];
  /** The run was cut short by --max-rounds. */
  stopped: boolean;
}

export interface Report {
  deployed(files: ModelFile[]): void;
  step(step: EngineEvent | Action): void;
  ended(outcome: Outcome): void;
}

export function jsonReport(): Report {
  const trace: (EngineEvent | Action)[] = [];
  let warnings: Diagnostic[] = [];
  return {
    deployed(files) {
      const all = (severity: 'errors' | 'warnings'): Diagnostic[] =>
        files.flatMap((file) => file[severity].map((diagnostic) => ({ file: file.path, ...diagnostic })));
      warnings = all('warnings');
      if (files.some(isRefused)) print(JSON.stringify({ status: 'invalid', errors: all('errors'), warnings }));
    },
    step: (step) => void trace.push(step),
    ended: (outcome) => print(JSON.stringify({ ...outcome, warnings, trace })),
  };
}

type Place = Pick<Wait, 'instanceId' | 'elementId'>;

export function textReport(): Report {
  const labels = new Map<string, string>();
  // Elements of different files may have the same id.
  const keyOf = ({ instanceId, elementId }: Place): string => `${instanceId} ${elementId}`;
  const label = (place: Place): string => labels.get(keyOf(place)) ?? `[${place.elementId}]`;
  const row = (verb: string, text: string): void => print(`${verb.padEnd(11)}${text}`);

  return {
    deployed(files) {
      for (const line of files.flatMap((file) => diagnosticLines(file.path, file))) complain(line);
    },

    step(step) {
      switch (step.type) {
        case 'instance.started':
          return row('started', `process [${step.processId}]`);
        case 'element.entered': {
          // Modelers break long names over several lines.
          const name = step.elementName && `"${step.elementName.replace(/\s+/g, ' ').trim()}"`;
          return void labels.set(
            keyOf(step),
            [step.elementType, name, `[${step.elementId}]`].filter(Boolean).join(' '),
          );
        }
        case 'element.completed':
          return row('passed', label(step));
        case 'element.cancelled':
          return row('cancelled', label(step));
        case 'condition.evaluated':
          return row('condition', `${step.expression.replace(/\s+/g, ' ')} is ${step.result} [${step.elementId}]`);
        case 'auto.completed':
          return row('auto', `completing ${awaited(step.wait)} with no result [${step.wait.elementId}]`);
        case 'auto.skipped':
          return row('auto', `skipping ${step.milliseconds / 1000} s to the next timer`);
      }
    },

    ended({ status, variables, error, waiting, stopped }) {
      print('');
      row('status', stopped ? `${status}; stopped at --max-rounds` : status);
      if (error) row('error', `${error.code}: ${error.message}${error.elementId ? ` [${error.elementId}]` : ''}`);
      row('variables', JSON.stringify(variables));
      for (const wait of waiting) row('awaiting', `${awaited(wait)} at ${label(wait)}`);
    },
  };
}

function awaited(wait: Wait): string {
  switch (wait.kind) {
    case 'job':
      return `job "${wait.type}"`;
    case 'user':
      return 'user task';
    case 'message':
      return `message "${wait.name}"${wait.key === undefined ? '' : ` with key "${wait.key}"`}`;
    case 'signal':
      return `signal "${wait.name}"`;
    case 'timer':
      return `timer due ${new Date(wait.due).toJSON()}`;
    case 'condition':
      return `condition ${wait.expression}`;
    case 'join':
      return `tokens on ${(wait.lacks?.flows.length ? wait.lacks.flows : wait.missing).join(', ')}`;
    default:
      return wait.kind;
  }
}
