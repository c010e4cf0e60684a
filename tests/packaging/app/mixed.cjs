// Deploys through `require`, and starts through `import`.
const required = require('bpmn-wasm');
const { MODEL } = require('./exercise.js');

import('bpmn-wasm').then(async (imported) => {
  await required.deploy(MODEL);
  const [{ elementId }] = imported.start('order', { total: 5000 }).waiting();
  const shared = ['BpmnError', 'EngineError'].filter((name) => required[name] === imported[name]);
  console.log(JSON.stringify({ elementId, shared }));
});
