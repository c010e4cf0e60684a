// Tells of the settings that have no effect, or another than they seem to.
import { fieldsOf, whyNoDuration } from './fields.js';
import { isAwaited, isWork, tidy } from './model.js';
import { rolesOf, type Plan, type Step } from './plan.js';
import type { CalendarSettings, Settings } from './settings/settings.js';
import { dayWithOverlap } from './time/week.js';
import { DAY } from './time/zone.js';
import type { Note } from './types.js';
import type { Usage } from './world/environment.js';

/** What the runs have shown. Without it, the notes go by the model alone. */
export interface Experience {
  usage: Usage;
  visitsOf(step: Step): number;
}

export function notesOn(plan: Plan, experience?: Experience): Note[] {
  const steps = [...plan.steps.values()];
  const ofSteps = steps.flatMap((step) => notesOnStep(step, plan, experience));
  return [...ofSteps, ...notesOnPools(plan, steps), ...notesOnCalendars(plan.settings)];
}

function notesOnStep(step: Step, plan: Plan, experience?: Experience): Note[] {
  const { key, source, computesAssignment, awaitsSignal, hasSender } = step.element;
  const notes: Note[] = [];
  const note = (code: string, option: string, message: string): void => {
    notes.push({ code, message, elementId: key, setting: `${option}.${key}` });
  };
  const hasDuration = plan.settings.durations.has(key);
  if (computesAssignment && plan.pools.length > 0) {
    const message = 'the candidate groups or the priority that an expression computes do not count in a simulation';
    notes.push({ code: 'IGNORED_SETTING', message, elementId: key });
  }
  if (awaitsSignal && hasSender && plan.arrivals && isAwaited(step.element)) {
    const message = 'All cases share one engine, so this event also hears the signals that other cases throw.';
    notes.push({ code: 'CAVEAT', message, elementId: key });
  }
  if (step.weight === undefined && step.chance === undefined && !hasDuration) return notes;

  const { weight, chance, duration } = fieldsOf(step, plan);
  const split = source && plan.steps.get(source)!;
  if (step.weight !== undefined) {
    const wasDecided =
      split &&
      weight?.kind !== 'arm' &&
      experience &&
      experience.visitsOf(split) > 0 &&
      !experience.usage.choices.has(split);
    if (!weight) note('NO_EFFECT', 'weights', 'the weight has no effect, because there is nothing to draw here');
    else if (wasDecided) note('NO_EFFECT', 'weights', 'the weight had no effect, because the conditions decided');
    else if (split && weight.caveat) note('CAVEAT', 'weights', weight.caveat);
  }
  if (step.chance !== undefined) {
    if (chance?.caveat) note('CAVEAT', 'chances', chance.caveat);
    else if (!chance)
      note('NO_EFFECT', 'chances', 'the chance has no effect, because nothing outside the model can fire the event');
  }
  if (hasDuration) {
    // A timer whose time turns out to be unknown does come from outside.
    const isUnused = !duration && !experience?.usage.durations.has(step);
    if (isUnused) note('NO_EFFECT', 'durations', `the duration has no effect, because ${whyNoDuration(step)}`);
    else if (duration?.kind === 'event' && duration.caveat) note('CAVEAT', 'durations', duration.caveat);
  }
  return notes;
}

function notesOnPools({ pools, settings }: Plan, steps: Step[]): Note[] {
  const notes: Note[] = [];
  const staffed = new Set(steps.flatMap((step) => (step.duration ? step.pools : [])));
  const roles = new Set(steps.flatMap(({ element }) => rolesOf(element)));
  const listing = new Map(
    pools.filter(({ name }) => settings.resources.get(name)!.elements).map((one) => [tidy(one.name), one]),
  );
  for (const { name } of pools.filter((pool) => !staffed.has(pool))) {
    const message = `the pool '${name}' has no task${roles.has(tidy(name)) ? ' with a duration' : ''}`;
    notes.push({ code: 'NO_EFFECT', message, setting: `resources.${name}` });
  }
  for (const { element, pools: own, duration } of steps) {
    const { key } = element;
    if (own.length > 0) continue;
    if (settings.priorities.has(key)) {
      const message = 'the priority has no effect, because no pool does the task';
      notes.push({ code: 'NO_EFFECT', message, elementId: key, setting: `priorities.${key}` });
    }
    const passedBy = isWork(element) && duration && rolesOf(element).find((role) => listing.has(role));
    if (passedBy) {
      const { name } = listing.get(passedBy)!;
      const message = `No pool does this task, because the pool '${name}' does only the tasks that it lists.`;
      notes.push({ code: 'CAVEAT', message, elementId: key, setting: `resources.${name}.elements` });
    }
  }
  return notes;
}

function notesOnCalendars({ arrivals, resources, now }: Settings): Note[] {
  const notes: Note[] = [];
  const check = (calendar: CalendarSettings | undefined, owner: string): void => {
    if (!calendar) return;
    const { hours, holidays = [] } = calendar;
    const day = dayWithOverlap(hours);
    if (day) {
      const message = `Hours overlap on ${day}. They add up, so for a shorter day, leave it out of the other entries.`;
      notes.push({ code: 'CAVEAT', message, setting: `${owner}.calendar.hours` });
    }
    const isNear = (holiday: number): boolean => holiday > now - 2 * DAY && holiday < now + 366 * DAY;
    if (holidays.length > 0 && !holidays.some(isNear)) {
      const start = new Date(now).toISOString().split('T')[0]!;
      const message = `No holiday lies within a year after the simulation begins, which is on ${start}.`;
      notes.push({ code: 'CAVEAT', message, setting: `${owner}.calendar.holidays` });
    }
  };
  check(arrivals?.calendar, 'arrivals');
  for (const [name, { calendar }] of resources) check(calendar, `resources.${name}`);
  return notes;
}
