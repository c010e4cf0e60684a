// Why each token is waiting, with the buttons that end the wait. They also reach elements that are not drawn.
import type { Wait } from '../../public.js';
import type { Context } from '../context.js';
import { button, html, keyed, reconcile, setText, type Keyed } from '../dom.js';
import { formatCount } from '../format.js';
import { actionsOf, startActions, type Action } from '../run/actions.js';
import { reasonOf, unansweredOf } from '../reasons.js';
import { badge, outlining, pointer, section, type Section } from './section.js';

const MAX_ROWS = 30;

/** `askFor` lets the user type the value of an instance's variable. */
export function waitingSection(context: Context, askFor: (instanceId: string, name: string) => void): Section {
  const { session, attempt } = context;
  const { model, run } = session;
  const list = html('ul', { 'aria-label': 'Waiting' });
  const note = html('p', { class: 'bw-note' });

  function row(
    id: string,
    elementId: string,
    reason: string,
    actions: Action[],
    instance?: number,
    isBad = false,
  ): Keyed {
    const control = ({ elementId: target, label, short, pressed, isStart, take }: Action): HTMLElement => {
      const attributes = {
        class: isStart ? 'bw-button bw-start' : 'bw-button',
        'aria-label': label,
        'aria-pressed': pressed,
      };
      const press = (): void => {
        // The button may go without the pointer leaving it.
        context.highlight();
        // An edit that this very click has confirmed may have ended the wait.
        if (node.isConnected) attempt(take);
      };
      const node = button(attributes, press, short);
      return outlining(context, target, node);
    };
    const text = (): Node[] => [
      html('b', {}, model.name(elementId)),
      html('span', { class: isBad ? 'bw-bad' : 'bw-quiet' }, reason),
    ];
    return keyed([id, elementId, reason, instance, actions.map(({ label, pressed }) => [label, pressed])], () =>
      html(
        'li',
        {},
        badge(instance),
        pointer(context, elementId, ...text()),
        html('span', { class: 'bw-offers' }, ...actions.map(control)),
      ),
    );
  }

  function offersToSet(wait: Wait): Action[] {
    const names = unansweredOf(wait).flatMap((condition) => (condition.reason === 'unset' ? [condition.variable] : []));
    return [...new Set(names)].map((name) => ({
      elementId: wait.elementId,
      icon: 'check',
      label: `Set ${name}…`,
      short: `Set ${name}…`,
      take: () => askFor(wait.instanceId, name),
    }));
  }

  function waitRow(wait: Wait): Keyed {
    const shown = run.scene.instances.get(wait.instanceId);
    const isStuck = wait.kind === 'join' && shown?.status === 'stuck';
    const reason = (isStuck ? 'Stuck. ' : '') + reasonOf(wait, session);
    return row(
      wait.id,
      wait.elementId,
      reason,
      [...actionsOf(wait, session), ...offersToSet(wait)],
      shown?.number,
      isStuck || wait.kind === 'incident',
    );
  }

  function render(): void {
    const { waits } = session;
    const starts = startActions(session).filter(({ elementId }) => !session.diagram.isShown(elementId));
    reconcile(list, [
      ...waits.slice(0, MAX_ROWS).map(waitRow),
      ...starts.map((action) => row('', action.elementId, 'Not in this view', [action])),
    ]);
    const more = waits.length - MAX_ROWS;
    if (waits.length === 0) setText(note, 'Nothing waits.');
    else setText(note, more > 0 ? `And ${formatCount(more)} more.` : '');
  }

  return { node: section('Waiting', 'bw-waiting', list, note), render };
}
