// What the page can ask for. The engine checks the types of what it is given; permissions and form results are checked here.
import { deploy, RENAMED } from './purchases.js';

/** @typedef {import('bpmn-wasm').Engine} Engine */
/** @typedef {{ name: string, group: string }} User */
/** @typedef {(engine: Engine, user: User, input: import('bpmn-wasm').Variables) => unknown} Call */

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @type {(value: unknown, name: string) => string} */
export const filled = (value, name) => {
  if (typeof value === 'string' && value.trim() !== '') return value;
  throw new Refusal(400, `${name} must be filled in`);
};

/** @type {(engine: Engine, input: import('bpmn-wasm').Variables) => Extract<import('bpmn-wasm').Wait, { kind: 'user' }>} */
const taskOf = (engine, { instanceId, taskId }) => {
  const tasks = engine.waiting({ instanceId: filled(instanceId, 'instanceId'), kind: 'user' });
  const task = tasks.find(({ id }) => id === taskId);
  if (!task) throw new Refusal(404, 'the task is no longer open');
  return task;
};

/** @type {(engine: Engine, user: User, input: import('bpmn-wasm').Variables) => string} */
const ownTaskId = (engine, user, input) => {
  const task = taskOf(engine, input);
  if (task.assignee !== user.name) throw new Refusal(403, 'claim the task first');
  return task.id;
};

/**
 * A change can take a purchase past its approval, so not everybody may make one, and the history says why.
 * @type {(user: User, reason: unknown) => import('bpmn-wasm').Actor}
 */
const asOperator = ({ name, group }, reason) => {
  if (group !== 'operators') throw new Refusal(403, 'only operators may change a purchase');
  return { by: name, reason: filled(reason, 'reason') };
};

/** @type {Record<string, Call>} */
export const calls = {
  request(engine, user, { item, supplier, total }) {
    if (typeof total !== 'number' || total <= 0) throw new Refusal(400, 'total must be a positive number');
    const variables = {
      item: filled(item, 'item'),
      supplier: filled(supplier, 'supplier'),
      total,
      requester: user.name,
    };
    return { id: engine.start('purchase', variables, { key: variables.item, by: user.name }).id };
  },

  find: (engine, _, filter) => engine.find(filter),

  async inspect(engine, _, { id }) {
    const inspection = await engine.inspect(id);
    if (!inspection) throw new Refusal(404, 'there is no such purchase');
    return inspection;
  },

  tasks(engine, user, { isMine, after }) {
    const whose = isMine ? { assignee: user.name } : { assignee: null, candidate: { groups: [user.group] } };
    return engine.tasks({ ...whose, after, limit: 20 });
  },

  claim(engine, user, input) {
    const task = taskOf(engine, input);
    if (!task.candidateGroups?.includes(user.group)) throw new Refusal(403, 'the task is for another group');
    engine.assign(task.id, user.name, { ifUnassigned: true, by: user.name });
  },

  release(engine, user, input) {
    engine.assign(ownTaskId(engine, user, input), null, { by: user.name });
  },

  /** Only the form's own fields are taken, so that an approver cannot change the total. */
  complete(engine, user, input) {
    const { decision, comment = '' } = input;
    if (decision !== 'approve' && decision !== 'reject') throw new Refusal(400, 'decision must be approve or reject');
    const actor = { by: user.name, reason: comment || undefined };
    engine.complete(ownTaskId(engine, user, input), { decision }, actor);
  },

  retry(engine, user, { incidentId, supplier }) {
    engine.retry(incidentId, { supplier: filled(supplier, 'supplier') }, { by: user.name });
  },

  skip(engine, user, { incidentId, orderNumber, reason }) {
    engine.skip(incidentId, { orderNumber: filled(orderNumber, 'orderNumber') }, asOperator(user, reason));
  },

  async migrate(engine, user, { id, reason }) {
    const actor = asOperator(user, reason);
    // Deploying the same file again changes nothing. From the first time on, new purchases start on version 2.
    await deploy(engine, 'purchase-2.bpmn');
    const { refused } = await engine.migrate([id], { map: RENAMED, ...actor });
    const problems = refused.flatMap(({ diagnostics }) => diagnostics.map(({ message }) => message));
    if (problems.length > 0) throw new Refusal(409, problems.join('; '));
  },

  move: (engine, user, { id, from, to, reason }) =>
    engine.modify(id, { cancel: [from], startBefore: [to], ...asOperator(user, reason) }),
};
