// Decides what is shown on the diagram.
import type { Diagnostic } from '../../public.js';
import { colourOf, type Context } from '../context.js';
import { button, html, icon, keyed, named } from '../dom.js';
import { formatCount } from '../format.js';
import { append } from '../lists.js';
import { causeOf } from '../run/lines.js';
import { add, tokensOf } from '../run/scene.js';
import { briefReasonOf, reasonOf, unansweredOf } from '../reasons.js';
import type { Mark } from './decorations.js';

/** The tokens of further instances in one element share a count. */
const MAX_COUNTS = 4;
/** How many of the things that one element waits for are named in its chip's title. */
const MAX_REASONS = 10;

export function chip(elementId: string, place: 'above' | 'below', kind: string, text: string, title = text): Mark {
  return {
    elementId,
    place,
    ...keyed([kind, text, title], () => html('span', { class: `bw-chip ${kind}`, title }, text)),
  };
}

export function runMarks(context: Context): Mark[] {
  const { conditions, taken, skipped } = context.session.run.scene;
  return [
    ...actionMarks(context),
    ...pauseMarks(context),
    ...countMarks(context),
    ...waitMarks(context),
    ...[...taken].map((elementId) => ({ elementId, marker: 'bw-taken' })),
    ...[...skipped].map(([id, skip]) =>
      chip(id, 'below', 'bw-why', skip.reason === 'noIterations' ? 'Runs once' : 'Skipped', causeOf(skip)),
    ),
    ...[...conditions].map(([id, { expression, result }]) =>
      chip(id, 'below', `bw-${result}`, `${result ? '✓' : '✗'} ${expression}`, `${expression} is ${result}`),
    ),
  ];
}

function actionMarks({ session, simulation, attempt }: Context): Mark[] {
  const { diagram, model } = session;
  return [...session.actions.values()].flatMap(({ elementId, label, pressed, isStart, icon: name }): Mark[] => {
    const host = diagram.shown(elementId);
    if (host !== undefined && host !== elementId) {
      const attributes = { class: 'bw-action bw-inside', ...named(`Show what waits in ${model.name(host)}`) };
      const reveal = (): void =>
        diagram.reveal([...session.actions.keys()].find((id) => id !== host && diagram.shown(id) === host) ?? host);
      return [
        { elementId: host, place: 'above', ...keyed(['inside'], () => button(attributes, reveal, icon('inside'))) },
      ];
    }
    const attributes = {
      class: isStart ? 'bw-action bw-start' : 'bw-action',
      ...named(label),
      'aria-pressed': pressed,
    };
    const build = (): HTMLElement => button(attributes, () => attempt(() => simulation.trigger(elementId)), icon(name));
    return [
      { elementId, place: 'action', ...keyed([label, name], build) },
      { elementId, marker: 'bw-offered' },
    ];
  });
}

function pauseMarks({ session: { model, settings, diagram }, simulation, attempt }: Context): Mark[] {
  const activities = model.all('Activity').filter(({ id }) => diagram.isShown(id));
  return activities.flatMap(({ id }): Mark[] => {
    const isSet = settings.pauses.has(id);
    const attributes = { class: 'bw-pause', ...named(`Pause at ${model.name(id)}`), 'aria-pressed': isSet };
    const build = (): HTMLElement => button(attributes, () => attempt(() => simulation.togglePause(id)), icon('pause'));
    return [
      { elementId: id, place: 'corner', ...keyed([isSet], build) },
      { elementId: id, marker: 'bw-pausable' },
    ];
  });
}

function countMarks({ session: { run, player, model } }: Context): Mark[] {
  const byElement = new Map<string, { instance?: number; count: number }[]>();
  for (const shown of run.scene.instances.values()) {
    const tokens = tokensOf(shown);
    // The engine already counts a token at its target while it is still shown on the flow.
    for (const { flowId, instanceId } of player.movingTokens) {
      if (instanceId === shown.id && model.is(flowId, 'SequenceFlow'))
        add(tokens, model.get(flowId)?.targetRef?.id ?? '', -1);
    }
    for (const [elementId, count] of tokens) {
      const counts = byElement.get(elementId) ?? [];
      if (counts.length < MAX_COUNTS) counts.push({ instance: shown.number, count });
      else if (counts.length === MAX_COUNTS) counts.push({ count });
      else counts[MAX_COUNTS]!.count += count;
      byElement.set(elementId, counts);
    }
  }
  return [...byElement].map(([elementId, counts]) => {
    const bubbles = (): HTMLElement[] =>
      counts.map(({ instance, count }) => {
        const whose = instance ? `instance ${instance}` : 'other instances';
        const name = `${count} ${count === 1 ? 'token' : 'tokens'} of ${whose} at ${model.name(elementId)}`;
        return html(
          'span',
          { class: `bw-count ${colourOf(instance)}`, role: 'img', ...named(name) },
          formatCount(count),
        );
      });
    return { elementId, place: 'tokens', ...keyed(counts, () => html('span', { class: 'bw-counts' }, ...bubbles())) };
  });
}

function waitMarks({ session }: Context): Mark[] {
  const { run, diagram } = session;
  const marks: Mark[] = [];
  const chips = new Map<string, Mark>();
  /** By element: the different things that it waits for, briefly and in full. */
  const awaited = new Map<string, Map<string, string>>();
  for (const wait of session.waits) {
    const { elementId, kind } = wait;
    const isStuck = kind === 'join' && run.scene.instances.get(wait.instanceId)?.status === 'stuck';
    const reason = reasonOf(wait, session);
    if (kind === 'join')
      for (const flow of wait.lacks?.flows ?? []) marks.push({ elementId: flow, marker: 'bw-missing' });
    if (isStuck || kind === 'incident') {
      marks.push({ elementId: diagram.shown(elementId) ?? elementId, marker: isStuck ? 'bw-stuck' : 'bw-incident' });
      chips.set(elementId, chip(elementId, 'above', 'bw-bad', isStuck ? 'Stuck' : 'Incident', reason));
    } else if (['message', 'signal', 'timer', 'condition', 'join'].includes(kind) || unansweredOf(wait).length > 0) {
      const reasons = awaited.get(elementId) ?? new Map<string, string>();
      awaited.set(elementId, reasons.set(kind === 'choice' ? 'No answer' : briefReasonOf(wait, session), reason));
    }
  }
  for (const [elementId, reasons] of awaited) {
    if (chips.has(elementId)) continue;
    const [first = ''] = reasons.keys();
    const text = reasons.size > 1 ? `1 of ${formatCount(reasons.size)}: ${first}` : first;
    const title = [...reasons.values()].slice(0, MAX_REASONS).join('\n');
    chips.set(elementId, chip(elementId, 'above', 'bw-why', text, title));
  }
  return [...marks, ...chips.values()];
}

export function diagnosticMarks(diagnostics: readonly Diagnostic[]): Mark[] {
  const texts = new Map<string, string[]>();
  for (const { elementId, message } of diagnostics) {
    if (elementId) append(texts, elementId, message);
  }
  return [...texts].map(([elementId, messages]) => {
    const attributes = { class: 'bw-warning', role: 'img', ...named(messages.join('\n')) };
    return { elementId, place: 'problem', ...keyed(messages, () => html('span', attributes, icon('warning'))) };
  });
}
