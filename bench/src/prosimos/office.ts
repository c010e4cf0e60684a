// One office, as bpmn-wasm and Prosimos each take it: three clerks and a manager, from Monday to Friday.
import type { SimulateOptions } from 'bpmn-wasm/simulate';

/** A Monday, at the start of work. */
export const START = '2030-01-07T09:00:00+00:00';

/** The mean of each exponential duration, in minutes. */
const TASKS = { register: 6, assess: 18, approve: 20, notify: 4 };
const MINUTES_BETWEEN_CASES = 12;
const SHARE_APPROVED = 0.3;
const POOLS = {
  Clerk: { count: 3, elements: ['register', 'assess', 'notify'] },
  Manager: { count: 1, elements: ['approve'] },
};

const FLOWS = [
  ['start', 'register'],
  ['register', 'assess'],
  ['assess', 'split'],
  ['split', 'approve'],
  ['split', 'merge'],
  ['approve', 'merge'],
  ['merge', 'notify'],
  ['notify', 'end'],
];

export const MODEL = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="office">
  <startEvent id="start"/><exclusiveGateway id="split"/><exclusiveGateway id="merge"/><endEvent id="end"/>
  ${Object.keys(TASKS)
    .map((id) => `<task id="${id}" name="${id}"/>`)
    .join('')}
  ${FLOWS.map(([from, to]) => `<sequenceFlow id="${from}-${to}" sourceRef="${from}" targetRef="${to}"/>`).join('')}
</process></definitions>`;

const calendar = { hours: { 'MON-FRI': '09:00-17:00' } };
const exponential = (minutes: number) => ({ shape: 'exponential', mean: minutes * 60_000 }) as const;

export const OPTIONS: SimulateOptions = {
  now: Date.parse(START),
  weights: { 'split-approve': SHARE_APPROVED, 'split-merge': 1 - SHARE_APPROVED },
  durations: Object.fromEntries(Object.entries(TASKS).map(([id, minutes]) => [id, exponential(minutes)])),
  arrivals: { every: exponential(MINUTES_BETWEEN_CASES), calendar },
  resources: Object.fromEntries(Object.entries(POOLS).map(([name, pool]) => [name, { ...pool, calendar }])),
};

const periods = [{ from: 'MONDAY', to: 'FRIDAY', beginTime: '09:00:00', endTime: '17:00:00' }];

/** Its parameters are the mean, the least and the most, in seconds. */
const expon = (minutes: number): object => ({
  distribution_name: 'expon',
  distribution_params: [minutes * 60, 0, 1e9].map((value) => ({ value })),
});

export const PARAMETERS = {
  arrival_time_distribution: expon(MINUTES_BETWEEN_CASES),
  arrival_time_calendar: periods,
  resource_calendars: [{ id: 'office', name: 'office', time_periods: periods }],
  resource_profiles: Object.entries(POOLS).map(([name, { count, elements }]) => ({
    id: `${name}s`,
    name: `${name}s`,
    resource_list: [{ id: name, name, amount: count, cost_per_hour: 0, calendar: 'office', assignedTasks: elements }],
  })),
  task_resource_distribution: Object.entries(TASKS).map(([id, minutes]) => ({
    task_id: id,
    resources: [{ resource_id: POOLS.Clerk.elements.includes(id) ? 'Clerk' : 'Manager', ...expon(minutes) }],
  })),
  gateway_branching_probabilities: [
    {
      gateway_id: 'split',
      probabilities: [
        { path_id: 'split-approve', value: SHARE_APPROVED },
        { path_id: 'split-merge', value: 1 - SHARE_APPROVED },
      ],
    },
    { gateway_id: 'merge', probabilities: [{ path_id: 'merge-notify', value: 1 }] },
  ],
};
