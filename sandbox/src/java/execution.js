// The members of `execution` and `task`. They work on the variables, and on the record that wire.rs describes.
/* global hasOwn, keys, entries, isArray, toText, define */

const EXECUTION = '\0execution';

const instanceId = (record) => record.instanceId;
const businessKey = (record) => record.key;
const nodeId = (record) => record.nodeId;
const processDefinitionId = (record) => `${record.processId}:${record.version}`;

const SHARED_FACTS = {
  processInstanceId: instanceId,
  processDefinitionId,
  eventName: (record) => record.event,
  tenantId: () => null,
};

const FACTS = {
  execution: {
    ...SHARED_FACTS,
    id: (record) => record.id,
    rootProcessInstanceId: (record) => record.outermostId,
    businessKey,
    processBusinessKey: businessKey,
    processInstanceBusinessKey: businessKey,
    currentActivityId: nodeId,
    activityId: nodeId,
    currentActivityName: (record) => record.nodeName,
    activityInstanceId: (record) => `${record.nodeId}:${record.trackId}`,
    currentTransitionId: (record) => record.flowId,
    processInstance: (record) => ({
      id: record.instanceId,
      processInstanceId: record.instanceId,
      rootProcessInstanceId: record.outermostId,
      businessKey: record.key,
      processBusinessKey: record.key,
      processDefinitionId: processDefinitionId(record),
    }),
  },
  task: {
    ...SHARED_FACTS,
    id: (record) => record.task.id,
    name: (record) => record.nodeName,
    assignee: (record) => record.task.assignee,
    taskDefinitionKey: nodeId,
    executionId: (record) => record.id,
  },
};

// eslint-disable-next-line no-unused-vars -- mod.rs joins the files
const fact = (record, host, name) => FACTS[host][name](record) ?? null;

const changesOf = (record) => (record.changes ??= { writes: {}, locals: {}, own: {}, removed: [] });

// The local variables of a task are its own. Those of an execution may outlast the element.
const LEVELS = { execution: ['locals', 'localNames'], task: ['own', 'ownNames'] };

// eslint-disable-next-line no-unused-vars -- mod.rs joins the files
function methodsOn(scope, host) {
  const record = scope[EXECUTION];
  const [level, levelNames] = LEVELS[host];
  const has = (name) => hasOwn(scope, name);
  const isLocal = (name) => has(name) && (record[levelNames].includes(name) || hasOwn(changesOf(record)[level], name));
  const names = () => keys(scope).filter((name) => name !== EXECUTION);
  const valuesOf = (listed) => Object.fromEntries(listed.map((name) => [name, scope[name]]));

  function write(written, name, value) {
    define(scope, name, value);
    define(written, name, value ?? null);
  }

  function set(name, value) {
    const { own, locals, writes } = changesOf(record);
    write([own, locals].find((written) => hasOwn(written, name)) ?? writes, name, value);
  }

  const setLocal = (name, value) => write(changesOf(record)[level], name, value);

  function remove(name) {
    const { own, locals, writes, removed } = changesOf(record);
    const nearer = [own, locals].find((written) => hasOwn(written, name));
    delete (nearer ?? writes)[name];
    delete scope[name];
    // A local variable that this run has made hides the outer one, which stays.
    if (!nearer || record.localNames?.includes(name) || record.ownNames?.includes(name)) removed.push(name);
  }

  function add(list, added) {
    const all = [...record.task[list], ...(isArray(added) ? added : [added]).map(toText)];
    record.task[list] = all.filter((name, index) => all.indexOf(name) === index);
  }

  function drop(list, dropped) {
    record.task[list] = record.task[list].filter((name) => name !== dropped);
  }

  return {
    getVariable: (name) => (has(name) ? scope[name] : null),
    getVariableLocal: (name) => (isLocal(name) ? scope[name] : null),
    hasVariable: has,
    hasVariableLocal: isLocal,
    getVariableNames: names,
    getVariableNamesLocal: () => names().filter(isLocal),
    getVariables: () => valuesOf(names()),
    getVariablesLocal: () => valuesOf(names().filter(isLocal)),
    setVariable: set,
    setVariableLocal: setLocal,
    setVariables: (map) => entries(map).forEach(([name, value]) => set(name, value)),
    setVariablesLocal: (map) => entries(map).forEach(([name, value]) => setLocal(name, value)),
    removeVariable: remove,
    removeVariableLocal: (name) => (isLocal(name) ? remove(name) : undefined),
    setAssignee: (name) => void (record.task.assignee = name == null ? null : toText(name)),
    addCandidateUser: (name) => add('candidateUsers', name),
    addCandidateUsers: (list) => add('candidateUsers', list),
    addCandidateGroup: (name) => add('candidateGroups', name),
    addCandidateGroups: (list) => add('candidateGroups', list),
    deleteCandidateUser: (name) => drop('candidateUsers', name),
    deleteCandidateGroup: (name) => drop('candidateGroups', name),
  };
}
