// The inbox, the list of purchases and the live diagram. The page asks for all three again every two seconds.
import NavigatedViewer from 'bpmn-js/lib/NavigatedViewer.js';
import monitorModule from 'bpmn-wasm/monitor';
import { call } from './api.js';
import { byId, fill, messageOf, node } from './dom.js';
import { ask, MIGRATE_FORM, MOVE_FORM, REQUEST_FORM, RETRY_FORM, SKIP_FORM } from './forms.js';

/** @import { Inspection, InstanceSummary, Page, UserTask } from 'bpmn-wasm' */

const viewer = new NavigatedViewer({ container: '#diagram', additionalModules: [monitorModule] });
const monitor = /** @type {import('bpmn-wasm/monitor').Monitor} */ (viewer.get('monitor'));

/**
 * By the id of a list: the cursors of the pages that the user has turned.
 * @type {Map<string, string[]>}
 */
const cursors = new Map();
/** Counts the refreshes, so that a slow answer does not replace a newer one. */
let refreshes = 0;

/** @type {(time?: number) => string} */
const when = (time = 0) => new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** @type {(action: () => unknown, ...children: (Node | string)[]) => HTMLElement} */
const button = (action, ...children) => {
  const element = node('button', ...children);
  element.onclick = () => act(action);
  return element;
};

/** @type {(instanceId: string, title: string, detail: string, ...buttons: Node[]) => Node} */
const row = (instanceId, title, detail, ...buttons) => {
  const open = button(() => select(instanceId), node('span', title), node('small', detail));
  open.className = 'open';
  return node('li', open, ...buttons);
};

/** @type {(instanceId: string) => void} */
const select = (instanceId) => {
  location.hash = new URLSearchParams({ id: instanceId }).toString();
};

/** @type {(task: UserTask) => Node} */
const taskRow = ({ id, instanceId, elementName = '', assignee, due, form, variables }) => {
  /** @type {(name: string, result?: object) => Promise<void>} */
  const send = async (name, result) => {
    await call(name, { ...result, instanceId, taskId: id });
    select(instanceId);
  };
  const decide = () => ask(elementName, form, variables, (result) => send('complete', result).then(refresh));
  const buttons =
    assignee === undefined
      ? [button(() => send('claim'), 'Claim')]
      : [button(decide, 'Decide'), button(() => send('release'), 'Release')];
  return row(instanceId, variables.item, `From ${variables.requester}, due ${when(due)}`, ...buttons);
};

/** @type {(purchase: InstanceSummary) => Node} */
const purchaseRow = ({ id, key = id, status, incidents, startedAt }) =>
  row(id, key, `${incidents > 0 ? 'incident' : status}, ${when(startedAt)}`);

/** @type {<T>(list: string, name: string, filter: object, rowOf: (item: T) => Node) => Promise<() => void>} */
const loadList = async (list, name, filter, rowOf) => {
  const turned = cursors.get(list) ?? [];
  const { items, next } = /** @type {Page<never>} */ (await call(name, { ...filter, after: turned.at(-1) }));
  const turns = [
    ...(turned.length > 0 ? [button(() => cursors.set(list, turned.slice(0, -1)), 'Previous')] : []),
    ...(next ? [button(() => cursors.set(list, [...turned, next]), 'Next')] : []),
  ];
  const build = () => [...items.map(rowOf), ...(turns.length > 0 ? [node('li', ...turns)] : [])];
  return () => fill(byId(list), [items, next, turned], build);
};

/**
 * A button that asks for the fields of a form, and sends them together with `input`.
 * @type {(title: string, name: string, input: object, form: unknown, data: () => object) => HTMLElement}
 */
const formButton = (title, name, input, form, data) =>
  button(() => ask(title, form, data(), (result) => call(name, { ...result, ...input }).then(refresh)), title);

/** @type {(inspection: Inspection) => object} */
const placesOf = ({ waits }) => {
  const registry = /** @type {import('diagram-js/lib/core/ElementRegistry.js').default} */ (
    viewer.get('elementRegistry')
  );
  const tasks = registry.filter(({ type }) => type.endsWith('Task'));
  const activities = tasks.map(({ id, businessObject }) => ({ value: id, label: businessObject.name }));
  return { activities, occupied: activities.filter(({ value }) => waits.some((wait) => wait.elementId === value)) };
};

/** @type {(inspection: Inspection) => Node[]} */
const changeButtons = (inspection) => {
  const { id, status, version } = inspection;
  if (status !== 'active') return [];
  const move = formButton('Move a token', 'move', { id }, MOVE_FORM, () => placesOf(inspection));
  if (version > 1) return [move];
  return [move, formButton('Migrate to version 2', 'migrate', { id }, MIGRATE_FORM, () => ({}))];
};

/** @type {() => Promise<() => unknown>} */
const loadSelected = async () => {
  const id = new URLSearchParams(location.hash.slice(1)).get('id');
  if (id === null) return () => monitor.clear();
  const inspection = /** @type {Inspection} */ (await call('inspect', { id }));
  const { status, version, waits, variables } = inspection;
  const incidents = waits.filter((wait) => wait.kind === 'incident');
  const build = () =>
    incidents.map(({ id: incidentId, error }) => {
      const retry = formButton('Retry', 'retry', { incidentId }, RETRY_FORM, () => variables);
      const skip = formButton('Skip', 'skip', { incidentId }, SKIP_FORM, () => ({}));
      return node('p', `${error.message} `, retry, ' ', skip);
    });
  return () => {
    fill(byId('incidents'), incidents, build);
    fill(byId('changes'), [id, status, version, waits], () => changeButtons(inspection));
    return monitor.show(inspection);
  };
};

let isNoticeFromRefresh = false;

async function refresh() {
  const number = ++refreshes;
  const loaded = await Promise.allSettled([
    loadList('mine', 'tasks', { isMine: true }, taskRow),
    loadList('offered', 'tasks', {}, taskRow),
    loadList('purchases', 'find', { ...JSON.parse(byId('filter').value), limit: 20 }, purchaseRow),
    loadSelected(),
  ]);
  if (number !== refreshes) return;
  const failed = loaded.find((result) => result.status === 'rejected');
  if (failed || isNoticeFromRefresh) byId('notice').textContent = failed ? messageOf(failed.reason) : '';
  isNoticeFromRefresh = failed !== undefined;
  for (const result of loaded) if (result.status === 'fulfilled') await result.value();
}

/** @type {(action: () => unknown) => Promise<void>} */
async function act(action) {
  byId('notice').textContent = '';
  try {
    await action();
  } catch (error) {
    byId('notice').textContent = messageOf(error);
    isNoticeFromRefresh = false;
  }
  await refresh();
}

/** @type {(result: object) => Promise<void>} */
const request = async (result) => select(/** @type {{ id: string }} */ (await call('request', result)).id);

byId('new').onclick = () => ask('Request a purchase', REQUEST_FORM, {}, request);
for (const id of ['token', 'name', 'group', 'filter']) byId(id).oninput = () => act(() => cursors.clear());
addEventListener('hashchange', refresh);
for (;;) {
  await refresh();
  await new Promise((resolve) => setTimeout(resolve, 2000));
}
