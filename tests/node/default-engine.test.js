import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deploy, handle, publish, start, subscribe } from 'bpmn-wasm';
import { catchMessage, line, service } from './support.js';

test('the default engine takes listeners and handlers before its first deploy', async () => {
  const passed = [];
  subscribe(({ elementId }) => passed.push(elementId), { types: ['element.completed'] });
  handle('price', () => ({ total: 80 }));
  assert.throws(() => start('p'), { code: 'NOT_FOUND', message: /await deploy/ });

  await Promise.all([deploy(line('p', service('price'), catchMessage('paid'))), deploy(line('q'))]);
  const instance = start('p');
  publish({ message: 'paid' });
  assert.deepEqual(await instance.finished, { status: 'completed', variables: { total: 80 } });
  assert.deepEqual(passed, ['start', 'price', 'paid', 'end']);
  assert.equal(start('q').status, 'completed');
});
