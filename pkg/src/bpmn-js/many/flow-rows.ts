// The rows for the elements of the diagram: choices, durations and chances. `simulate` says which settings count where.
import type { Distribution, ElementSettings, Scenario } from '../../simulate/types.js';
import { formatShare } from '../format.js';
import { append } from '../lists.js';
import type { Model } from '../model.js';
import { describeDistribution } from './distributions.js';
import { AMOUNT, distributionFields, noteRow, numberField, PROBABILITY, rowOf, tidy } from './fields.js';
import type { Range, Row, Slot } from './fields.js';
import { entryOf, withEntry } from './records.js';

const WEIGHT: Range = { ...AMOUNT, takesPercent: true, expected: 'a weight, such as 3, 0.8 or 80%' };

const CONDITIONS_DECIDE = 'Conditions decide here. These count only where a condition gives no answer.';

type ById = 'weights' | 'chances' | 'priorities' | 'durations';
type ValueOf<Option extends ById> = NonNullable<Scenario[Option]>[string];

export function slotOf<Option extends ById>(
  scenario: Scenario,
  option: Option,
  id: string,
  name: string,
): Slot<ValueOf<Option>> {
  const record = scenario[option] as Record<string, ValueOf<Option>> | undefined;
  const set = (value?: ValueOf<Option>): Scenario => ({ ...scenario, [option]: withEntry(record, id, value) });
  return { setting: `${option}.${id}`, name, value: entryOf(record, id), set };
}

/** `filled` holds the ids whose weights the form has filled in, and may therefore change again. */
export function choiceRows(scenario: Scenario, elements: ElementSettings[], model: Model, filled: Set<string>): Row[] {
  const splits = new Map<string, ElementSettings[]>();
  for (const element of elements) if (element.weight) append(splits, element.weight.at, element);
  return [...splits].flatMap(([at, options]) => {
    const isProbability = options.some(({ weight }) => weight!.kind === 'probability');
    const typed = options.map(({ id }) => entryOf(scenario.weights, id));
    const isRace = options[0]!.weight!.kind === 'arm' && typed.every((weight) => weight === undefined);
    const weights = options.map(({ weight }, index) => typed[index] ?? weight!.default);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const caveats = new Set(options.map(({ weight }) => weight!.caveat));
    const sharedCaveat = caveats.size === 1 ? [...caveats][0] : undefined;
    const caveat = options.some(({ id }) => model.condition(id)) ? CONDITIONS_DECIDE : sharedCaveat;

    const rows = options.map(({ id, weight }, index): Row => {
      const label = id === at ? 'End it' : model.is(id, 'SequenceFlow') ? model.branchName(id) : model.name(id);
      const slot = slotOf(scenario, 'weights', id, `${isProbability ? 'Probability' : 'Weight'} of ${label}`);
      const more = { elementId: id, caveat: weight!.caveat === caveat ? undefined : weight!.caveat };
      if (isProbability) return rowOf(label, numberField(slot, PROBABILITY, weight!.default), more);
      const others = options.map((option) => option.id).filter((other) => other !== id);
      const set = (value?: number): Scenario => withRest(slot.set(value), id, others, filled);
      const field = numberField({ ...slot, set }, WEIGHT, isRace ? 'race' : weight!.default);
      const effect = isRace || !(total > 0) ? undefined : formatShare(weights[index]! / total);
      return rowOf(label, field, { ...more, effect });
    });
    const label = `${isProbability ? 'Probabilities' : 'Weights'} at “${model.name(at)}”`;
    return [{ key: `split ${at}`, label, look: 'heading', elementId: at, caveat }, ...rows];
  });
}

/** Whoever types 0.8 means 80%, so the options without a weight of their own share what is left of 1. */
function withRest(scenario: Scenario, id: string, others: string[], filled: Set<string>): Scenario {
  let { weights } = scenario;
  filled.delete(id);
  const free = new Set(others.filter((other) => filled.has(other) || entryOf(weights, other) === undefined));
  const typed = [id, ...others].flatMap((one) => (free.has(one) ? [] : (entryOf(weights, one) ?? [])));
  const rest = tidy(1 - tidy(typed.reduce((sum, weight) => sum + weight, 0)));
  const areShares = typed.length > 0 && rest >= 0 && rest < 1;
  for (const other of free) {
    weights = withEntry(weights, other, areShares ? Number((rest / free.size).toPrecision(4)) : undefined);
    filled.add(other);
  }
  return { ...scenario, weights };
}

export function durationRows(scenario: Scenario, elements: ElementSettings[], model: Model): Row[] {
  const { taskDuration } = scenario;
  const others: Slot<Distribution> = {
    setting: 'taskDuration',
    name: 'Duration of any other task',
    value: taskDuration,
    set: (value) => ({ ...scenario, taskDuration: value }),
  };
  const row = ({ id, duration, type }: ElementSettings): Row => {
    const slot = slotOf(scenario, 'durations', id, `Duration of ${model.name(id)}`);
    const isOtherTask = duration!.kind === 'work' && /task$/i.test(type) && taskDuration !== undefined;
    const fields = distributionFields(slot, isOtherTask ? describeDistribution(taskDuration) : '');
    const caveat = slot.value === undefined ? undefined : duration!.caveat;
    return { key: slot.setting, label: model.name(id), elementId: id, fields, caveat };
  };
  const ofKind = (kind: string): Row[] => elements.filter(({ duration }) => duration?.kind === kind).map(row);
  const events = ofKind('event');
  return [
    noteRow('examples', 'Such as 90 s, 2 days, 5-10 min or 10 ± 2 min'),
    ...ofKind('work'),
    { key: others.setting, label: 'Any other task', fields: distributionFields(others, '0 s') },
    ...(events.length > 0 ? [{ key: 'events', label: 'Time until an event comes', look: 'heading' } as const] : []),
    ...events,
  ];
}

export function chanceRows(scenario: Scenario, elements: ElementSettings[], model: Model): Row[] {
  return elements.flatMap(({ id, chance }) => {
    if (!chance) return [];
    const slot = slotOf(scenario, 'chances', id, `Chance of ${model.name(id)}`);
    const field = numberField(slot, PROBABILITY, chance.default);
    return rowOf(model.name(id), field, {
      elementId: id,
      caveat: slot.value === undefined ? undefined : chance.caveat,
    });
  });
}
