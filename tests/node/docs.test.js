// Runs each example of the manual that is followed by its output.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

const docs = new URL('../../docs/', import.meta.url);
const PAIR = /^```js\n((?:(?!^```).)*)^```\n+```text\n(.*?)^```$/gms;

const examples = readdirSync(docs)
  .filter((page) => page.endsWith('.md'))
  .flatMap((page) => {
    const text = readFileSync(new URL(page, docs), 'utf8').replaceAll('\r\n', '\n');
    return [...text.matchAll(PAIR)].map(([, program, output], index) => ({ page, number: index + 1, program, output }));
  });

for (const { page, number, program, output } of examples) {
  test(`example ${number} of ${page} prints what the page says`, () => {
    const options = { cwd: docs, input: program, encoding: 'utf8', timeout: 60_000 };
    const env = { ...process.env, FORCE_COLOR: '0' };
    assert.equal(execFileSync(process.execPath, ['--input-type=module'], { ...options, env }), output);
  });
}

test('the pages on elements and errors each have an example', () => {
  const lacksOne = (name) => !examples.some(({ page }) => page === `${name}.md`);
  assert.deepEqual(['activities', 'compensation', 'events', 'messages', 'timers', 'errors'].filter(lacksOne), []);
});
