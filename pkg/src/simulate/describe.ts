// Tells a form what `simulate` would make of its arguments.
import type { Api } from '../entry.js';
import { fieldsOf } from './fields.js';
import { isWork } from './model.js';
import { notesOn } from './notes.js';
import { rolesOf } from './plan.js';
import { prepare } from './prepare.js';
import { findBimp } from './settings/bimp.js';
import type { Unchecked } from './settings/xml.js';
import { parseTime } from './time/zone.js';
import type { DescribeSimulation, ElementSettings, Scenario } from './types.js';

export function createDescribe(createEngine: Api['createEngine']): DescribeSimulation {
  return async (source, options) => {
    const { file, plan, problems } = await prepare(createEngine, source, options);
    const elements: ElementSettings[] = [];
    for (const step of plan.steps.values()) {
      const { key: id, name, type, processId, document } = step.element;
      const fields = fieldsOf(step, plan);
      if (Object.keys(fields).length === 0) continue;
      elements.push({ id, ...(name !== undefined && { name }), type, processId, source: document, ...fields });
    }
    return {
      scenario: scenarioOf(file, plan.settings.timeZone),
      hasBimp: findBimp(plan.model) !== undefined,
      elements,
      roles: [...new Set([...plan.model.elements.values()].filter(isWork).flatMap(rolesOf))],
      errors: problems.errors,
      notes: [...problems.notes, ...notesOn(plan)],
    };
  };
}

/** A file may give its start as a date, and a scenario has it as a number. */
function scenarioOf(file: Unchecked, timeZone = 'UTC'): Scenario {
  return typeof file.now === 'string' ? { ...file, now: parseTime(file.now, timeZone) } : file;
}
