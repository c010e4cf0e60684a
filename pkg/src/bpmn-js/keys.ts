// The keys, which work while the focus is in the diagram or its controls.
import { controlAt } from './focus.js';
import { SPEEDS } from './settings.js';
import type { Controls } from './controls.js';

type Command = (simulation: Controls) => unknown;

export const playOrPause: Command = (simulation) => (simulation.playing ? simulation.pause() : simulation.play());
const faster: Command = (simulation) =>
  (simulation.speed = SPEEDS.find((one) => one > simulation.speed) ?? simulation.speed);
const slower: Command = (simulation) =>
  (simulation.speed = SPEEDS.filter((one) => one < simulation.speed).at(-1) ?? simulation.speed);

const COMMANDS = new Map<string, Command>([
  [' ', playOrPause],
  ['p', playOrPause],
  ['s', (simulation) => simulation.step()],
  ['r', (simulation) => simulation.reset()],
  ['n', (simulation) => simulation.skip()],
  ['+', faster],
  ['=', faster],
  ['-', slower],
]);

export function commandOf(event: KeyboardEvent, simulation: Controls, wasClicked: boolean): Command | undefined {
  const target = event.target as Element;
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
  if (target.closest('input, textarea, select, [contenteditable], .djs-popup')) return undefined;
  // Space presses only a control that the keyboard has reached.
  if (key === ' ' && controlAt(target) && !wasClicked) return undefined;
  if (key === 't') return () => simulation.toggle();
  return simulation.engine && COMMANDS.get(key);
}
