// The bar above the diagram: play, step, reset, speed, the clock, and a line on what to do next.
import type { Attempt } from '../context.js';
import { button, html, icon, keyed, named, reconcile, setText, type Icon } from '../dom.js';
import { formatDuration, formatExactDuration } from '../format.js';
import { playOrPause } from '../keys.js';
import { isLive } from '../run/scene.js';
import { sentencesOf } from '../reasons.js';
import type { Session } from '../session.js';
import { SPEEDS } from '../settings.js';
import { makeHandle } from './handle.js';
import type { Controls } from '../controls.js';

interface ViewState {
  /** Why the user's last action failed. */
  refusal?: string;
  isPanelOpen: boolean;
  /** What to say in place of the hint about the run on the diagram. */
  hint?: string;
}

export class Toolbar {
  readonly node: HTMLElement;
  readonly #controls: HTMLFieldSetElement;
  readonly #play: HTMLElement;
  readonly #step: HTMLElement;
  readonly #skip: HTMLElement;
  readonly #panel: HTMLElement;
  readonly #speed = html('select', { 'aria-label': 'Speed', title: 'Speed (+ and −)' });
  readonly #clock = html('span', { class: 'bw-clock', role: 'timer', 'aria-label': 'Simulated time' });
  readonly #status = html('span', { class: 'bw-status', role: 'status' });

  constructor(
    readonly simulation: Controls,
    attempt: Attempt,
    /** Opens or closes the panel, and without an argument toggles it. */
    movePanel: (open?: boolean) => void,
  ) {
    const control = (name: string, key: string, picture: Icon, action: () => unknown): HTMLElement => {
      const attributes = { 'aria-label': name, title: `${name} (${key})`, 'aria-keyshortcuts': key };
      return button(attributes, () => attempt(action), icon(picture));
    };
    this.#play = control('Play', 'Space', 'play', () => playOrPause(simulation));
    this.#step = control('Step', 'S', 'step', () => simulation.step());
    this.#skip = control('Skip to the next timer', 'N', 'skip', () => simulation.skip());
    this.#panel = button(named('Side panel'), () => movePanel(), icon('panel'));
    for (const node of [this.#step, this.#skip]) node.className = 'bw-repeats';
    makeHandle(this.#status, movePanel);
    this.#speed.addEventListener('change', () => (simulation.speed = Number(this.#speed.value)));
    const reset = control('Reset', 'R', 'reset', () => simulation.reset());
    this.#controls = html('fieldset', {}, this.#play, this.#step, reset, this.#speed, this.#clock, this.#skip);
    const attributes = { class: 'bw-toolbar', role: 'group', 'aria-label': 'Simulation controls' };
    this.node = html('div', attributes, this.#controls, this.#status, this.#panel);
  }

  render(session: Session | undefined, { refusal, isPanelOpen, hint }: ViewState): void {
    const { playing, speed, diagnostics } = this.simulation;
    const name = playing ? 'Pause' : 'Play';
    if (this.#play.ariaLabel !== name) {
      Object.assign(this.#play, { ariaLabel: name, title: `${name} (Space)` });
      this.#play.replaceChildren(icon(playing ? 'pause' : 'play'));
    }
    this.#controls.disabled = !session;
    // Unlike `disabled`, this lets a button keep the focus.
    this.#step.ariaDisabled = String(!session?.run.canStep);
    this.#skip.ariaDisabled = String(session?.run.nextTimer === undefined);
    this.#panel.ariaExpanded = String(isPanelOpen);
    const speeds = [...new Set([...SPEEDS, speed])].sort((a, b) => a - b);
    reconcile(
      this.#speed,
      speeds.map((value) => keyed([value], () => html('option', { value }, `${value}×`))),
    );
    if (this.#speed.value !== String(speed)) this.#speed.value = String(speed);
    setText(this.#clock, `+${formatDuration(session?.run.elapsed ?? 0)}`);
    this.#clock.title = session ? exactTimeOf(session) : '';
    const failure = !session && diagnostics.length > 0 ? 'This diagram cannot be simulated.' : undefined;
    this.#status.title = refusal ?? failure ?? hint ?? (session ? hintOf(session) : 'Loading…');
    setText(this.#status, this.#status.title);
    this.#status.classList.toggle('bw-bad', (refusal ?? failure) !== undefined);
  }
}

function exactTimeOf({ run, engine }: Session): string {
  return `Simulated time: ${formatExactDuration(run.elapsed)} from the start, ${new Date(engine.now).toUTCString()}`;
}

function hintOf(session: Session): string {
  const { run, player, waits } = session;
  const instances = [...run.scene.instances.values()];
  const kinds = new Set(waits.map(({ kind }) => kind));
  if (run.hasOverrun && run.canStep && !player.playing && kinds.has('incident'))
    return 'Paused, because an element has passed a limit. Play or step to go on.';
  if (run.canStep || player.movingTokens.length > 0)
    return player.playing ? 'Running' : 'Paused. Play or step to go on.';
  if (kinds.has('incident')) return 'An incident holds a token. Change a variable, then retry.';
  const choice = waits.find((wait) => wait.kind === 'choice');
  if (choice) {
    const request = choice.multiple
      ? 'Click a flow or several, and then their source to confirm.'
      : 'Click a flow to choose it.';
    return [request, ...sentencesOf(choice, session).slice(0, 1)].join(' ');
  }
  if (instances.some(({ status }) => status === 'stuck')) return 'Stuck: a join lacks tokens that cannot come.';
  if (kinds.has('pause')) return 'Click the paused activity to continue.';
  if (kinds.has('timer')) return 'Click an awaited event, or skip to the next timer.';
  if (instances.some(isLive)) return 'Click an awaited event to fire it.';
  if (instances.length > 0) return 'Finished. Start again, or rewind in the log.';
  if (session.actions.size === 0) return 'There is nothing to start. Draw a start event first.';
  return 'Click a start event to begin, or an activity to set a pause.';
}
