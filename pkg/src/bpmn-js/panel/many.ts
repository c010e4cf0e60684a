// The form for many runs: weights, durations and chances, with the progress and the result.
import { EngineError, type Variables } from '../../public.js';
import type { DurationRange, SimulateOptions, Simulation } from '../../simulate/browser.js';
import type { Context } from '../context.js';
import { button, html, setText } from '../dom.js';
import { backwards, formatCount, notADuration, parseDuration } from '../format.js';
import type { Model, ModdleElement } from '../model.js';
import { resultNodes } from './results.js';
import { section, type Section } from './section.js';

/** The option that each kind of field fills. */
const OPTIONS = {
  runs: 'runs',
  seed: 'seed',
  task: 'taskDuration',
  weight: 'weights',
  duration: 'durations',
  chance: 'chances',
} satisfies Record<string, keyof SimulateOptions>;

/** A field's key is its kind and its element, and outlasts the form. */
type Kind = keyof typeof OPTIONS;

export function manySection(context: Context): Section {
  const { session, simulation, attempt, highlight } = context;
  const { model, batch, settings } = session;
  const fields: { kind: Kind; id: string; input: HTMLInputElement }[] = [];

  function field(
    kind: Kind,
    id: string,
    text: string,
    name: string,
    attributes: Record<string, string | number>,
  ): HTMLElement {
    const input = html('input', { 'aria-label': name, ...attributes });
    input.value = settings.form.get(`${kind} ${id}`) ?? '';
    input.addEventListener('input', () => {
      settings.form.set(`${kind} ${id}`, input.value);
      render();
    });
    input.addEventListener('focus', () => highlight(id));
    input.addEventListener('blur', () => highlight());
    fields.push({ kind, id, input });
    return html('label', { class: 'bw-field' }, html('span', { title: text }, text), input);
  }

  function filled<T>(kind: Kind, read: (text: string) => T): Record<string, T> {
    const given = fields.filter((one) => one.kind === kind && one.input.value.trim() !== '');
    return Object.fromEntries(given.map(({ id, input }) => [id, read(input.value)]));
  }

  const options = (): SimulateOptions => ({
    runs: filled('runs', Number)[''],
    seed: filled('seed', Number)[''] ?? session.config.seed,
    weights: filled('weight', Number),
    chances: filled('chance', Number),
    durations: filled('duration', parseDuration),
    taskDuration: filled<DurationRange>('task', parseDuration)[''],
  });

  /** `simulate` names its options, which the user has never seen, so a refusal is told in the words of the form. */
  function reword(cause: unknown): never {
    const details = cause instanceof EngineError ? cause.details : undefined;
    for (const { kind, id, input } of fields) {
      const option = id ? `options.${OPTIONS[kind]}.${id}` : `options.${OPTIONS[kind]}`;
      if (![option, `${option}.min`, `${option}.max`].some((name) => name === details?.option)) continue;
      if (kind !== 'task' && kind !== 'duration')
        throw new Error(`${input.ariaLabel} cannot be ${input.value}.`, { cause });
      const isBackwards = details?.mustNotExceed !== undefined;
      throw new Error(isBackwards ? backwards(input.value) : notADuration(input.value), { cause });
    }
    throw cause;
  }

  const amount = { type: 'number', min: 0, step: 'any' };
  const weights = splitsOf(model).flatMap(({ id, flows, takesOne }) => [
    html('p', { class: 'bw-note' }, `${takesOne ? 'Weights' : 'Probabilities'} at “${model.name(id)}”`),
    flows.some((flow) => model.condition(flow.id)) &&
      html('p', { class: 'bw-caveat' }, 'Conditions decide here. These count only where a condition gives no answer.'),
    ...flows.map((flow) => {
      // With no weights, the arms of an event-based gateway race.
      const placeholder = model.is(id, 'EventBasedGateway') ? 'race' : 1;
      const name = model.branchName(flow.id);
      return field(
        'weight',
        flow.id,
        name,
        `Weight of ${name}`,
        takesOne ? { ...amount, placeholder } : { ...amount, max: 1, placeholder: 0.5 },
      );
    }),
  ]);
  const durations = [
    ...model.all('Task'),
    ...model.all('CallActivity'),
    ...model.all('IntermediateCatchEvent').filter(isAwaited),
  ].map(({ id }) => field('duration', id, model.name(id), `Duration of ${model.name(id)}`, {}));
  const chances = model
    .all('BoundaryEvent')
    .filter(isAwaited)
    .map(({ id }) =>
      field('chance', id, model.name(id), `Chance of ${model.name(id)}`, { ...amount, max: 1, placeholder: 0 }),
    );

  const run = html('button', { class: 'bw-button bw-primary' });
  const bar = html('progress', { 'aria-label': 'Progress' });
  const running = html(
    'div',
    { class: 'bw-running' },
    bar,
    button({ class: 'bw-button' }, () => batch.stop(), 'Stop'),
  );
  const result = html('div');
  const variables = html('p', { class: 'bw-note bw-given' });
  const form = html(
    'form',
    { class: 'bw-many' },
    html('div', { class: 'bw-launch' }, run, running),
    result,
    section('Variables', '', variables),
    weights.length > 0 && section('Choices', '', ...weights),
    section(
      'Durations',
      '',
      html('p', { class: 'bw-note' }, 'Such as 90 s, 2 days or 5-10 min'),
      field('task', '', 'Any other task', 'Duration of any other task', { placeholder: '0 s' }),
      ...durations,
    ),
    chances.length > 0 && section('Chances of boundary events', '', ...chances),
    section(
      'Runs',
      '',
      field('runs', '', 'Number of runs', 'Number of runs', { type: 'number', min: 1, placeholder: 1000 }),
      field('seed', '', 'Seed', 'Seed', { type: 'number', min: 0, placeholder: session.config.seed ?? 1 }),
    ),
  );
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    attempt(() => simulation.runMany(options()).catch(reword));
  });

  let shown: Simulation | undefined;
  function render(): void {
    const { progress } = batch;
    const runs = filled('runs', Number)[''] ?? 1000;
    setText(run, runs === 1 ? 'Run once' : `Run ${formatCount(runs)} times`);
    setText(variables, variablesNote(simulation.variables));
    if (!progress && running.contains(document.activeElement)) run.focus();
    running.hidden = !progress;
    if (progress) Object.assign(bar, { max: progress.total, value: progress.done });
    if (shown === batch.result) return;
    shown = batch.result;
    result.replaceChildren(...(shown ? resultNodes(shown, context) : []));
    if (shown) form.parentElement?.scrollTo(0, 0);
  }

  return { node: form, render };
}

function variablesNote(variables: Variables): string {
  const given = Object.entries(variables).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  return `Every run starts with those of “New instances” under “This run”: ${given.join(', ') || 'none so far'}.`;
}

/** Links and compensation are not events that come from outside. */
const isAwaited = ({ eventDefinitions = [] }: ModdleElement): boolean =>
  !eventDefinitions.some(({ $type }) => /Link|Compensate/.test($type));

/** The nodes at which a run may have to choose. */
function splitsOf(model: Model): { id: string; flows: ModdleElement[]; takesOne: boolean }[] {
  return model.all('FlowNode').flatMap(({ id }) => {
    const outgoing = model.outgoing(id, 'SequenceFlow');
    if (!model.is(id, 'Gateway')) {
      const flows = outgoing.filter(({ conditionExpression }) => conditionExpression);
      return flows.length > 0 ? [{ id, flows, takesOne: false }] : [];
    }
    if (outgoing.length < 2 || model.is(id, 'ParallelGateway')) return [];
    return [{ id, flows: outgoing, takesOne: model.is(id, 'ExclusiveGateway') || model.is(id, 'EventBasedGateway') }];
  });
}
