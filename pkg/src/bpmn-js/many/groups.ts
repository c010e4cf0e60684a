// The whole form for a scenario, group by group.
import type { Variables } from '../../public.js';
import type { Scenario, SimulationDescription } from '../../simulate/types.js';
import type { Model } from '../model.js';
import { noteRow, numberField, rowOf, textField, whole, type Group, type Row, type Slot } from './fields.js';
import { chanceRows, choiceRows, durationRows } from './flow-rows.js';
import { formatInstant, parseInstant, parseTimeZone } from './hours.js';
import { arrivalRows, assignmentRows, poolRows } from './staff-rows.js';
import type { Summary } from './summary.js';

export function groupsOf(
  scenario: Scenario,
  description: SimulationDescription,
  model: Model,
  filledWeights = new Set<string>(),
): Group[] {
  // A setting is saved on its element, so those of a called document are set there.
  const elements = description.elements.filter(({ source }) => source === 0);
  const called = description.elements.length > elements.length;
  const calledNote = called ? [noteRow('called', 'Called processes take their settings from their own files.')] : [];
  return [
    { title: 'Choices', rows: choiceRows(scenario, elements, model, filledWeights) },
    { title: 'Durations', rows: [...durationRows(scenario, elements, model), ...calledNote] },
    { title: 'Chances of events', rows: chanceRows(scenario, elements, model) },
    { title: 'Arrivals', rows: arrivalRows(scenario) },
    { title: 'Pools', rows: poolRows(scenario, description.roles) },
    { title: 'Who does what', rows: assignmentRows(scenario, elements, model) },
    { title: 'Runs', rows: runRows(scenario) },
    { title: 'Variables', rows: [noteRow('variables', variablesNote(scenario.variables ?? {}))] },
  ];
}

function runRows(scenario: Scenario): Row[] {
  const slot = <Key extends keyof Scenario>(key: Key, name: string): Slot<NonNullable<Scenario[Key]>> => ({
    setting: key,
    name,
    value: scenario[key] ?? undefined,
    set: (value) => ({ ...scenario, [key]: value }),
  });
  const warmUp = {
    ...numberField(slot('warmUp', 'Warm-up'), whole(0, 10_000_000), 0),
    title: 'So many first cases are left out of the figures, because they find the queues empty',
  };
  const replications = {
    ...numberField(slot('replications', 'Replications'), whole(1, 10_000), 1),
    title: 'How often all runs are repeated with other random numbers. From 2 on, the figures have intervals',
  };
  const fields = [
    numberField(slot('runs', 'Number of runs'), whole(1, 10_000_000), 1000),
    ...(scenario.arrivals || scenario.warmUp !== undefined ? [warmUp] : []),
    replications,
    numberField(slot('seed', 'Seed'), { ...whole(0, Number.MAX_SAFE_INTEGER), expected: 'a whole number from 0' }, 1),
    numberField(slot('maxSteps', 'Most steps in a run'), whole(1, 100_000_000), 10_000),
  ];
  const wide = [
    textField(slot('now', 'Start (UTC)'), formatInstant, parseInstant, formatInstant(0)),
    textField(slot('timeZone', 'Time zone'), String, parseTimeZone, 'UTC'),
  ];
  return [
    ...fields.map((field) => rowOf(field.name, field)),
    ...wide.map((field) => rowOf(field.name, field, { look: 'wide' })),
  ];
}

function variablesNote(variables: Variables): string {
  const given = Object.entries(variables).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  return `Every run starts with those of “New instances” under “This run”: ${given.join(', ') || 'none so far'}.`;
}

export function settingTexts(
  scenario: Scenario,
  description: SimulationDescription,
  model: Model,
): Summary['settings'] {
  const texts: Summary['settings'] = new Map();
  const rows = groupsOf(scenario, description, model).flatMap((group) => group.rows);
  for (const { setting, name, text, isDerived, choices } of rows.flatMap((row) => row.fields ?? [])) {
    const label = choices?.find(([value]) => value === text)?.[1];
    if (text !== '' && !isDerived) texts.set(setting, { name, text: label ?? text });
  }
  for (const [name, value] of Object.entries(scenario.variables ?? {}))
    texts.set(`variables.${name}`, { name: `Variable ${name}`, text: JSON.stringify(value) });
  return texts;
}
