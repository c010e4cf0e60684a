// Runs each example of the manual that is followed by its output, and follows each link.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { brokenLinks, leadsSomewhere, linksOf, pagesIn, read } from './links.js';

const root = new URL('../../', import.meta.url);
const docs = new URL('docs/', root);
const PAIR = /^```js\n((?:(?!^```).)*)^```\n+```text\n(.*?)^```$/gms;

const pages = pagesIn(docs);

const examples = pages.flatMap((page) => {
  const pairs = [...read(new URL(page, docs)).matchAll(PAIR)];
  return pairs.map(([, program, output], index) => ({ page, number: index + 1, program, output }));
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

test('each relative link leads to a file, and to a heading if it names one', () => {
  assert.deepEqual(brokenLinks(root), []);
});

test('each page that the code names in a comment or a message exists', () => {
  const folders = ['src', 'sandbox/src', 'pkg/src', 'www', 'examples', 'scripts', 'xtask', 'bench/src', 'conformance'];
  const mentions = folders
    .flatMap((folder) => readdirSync(new URL(folder, root), { recursive: true }).map((file) => `${folder}/${file}`))
    .filter((file) => /\.(rs|ts|js|html)$/.test(file) && !/node_modules|dist/.test(file))
    .flatMap((file) => read(new URL(file, root)).match(/\bdocs\/[\w-]+\.md(#[\w-]+)?/g) ?? []);
  assert.notDeepEqual(mentions, []);
  assert.deepEqual(
    mentions.filter((mention) => !leadsSomewhere(new URL(mention, root))),
    [],
  );
});

test("the manual's index has one row for each page", () => {
  const rows = [...read(new URL('README.md', docs)).matchAll(/^\|.*?\]\(([\w-]+\.md)\)/gm)];
  assert.deepEqual(['README.md', ...rows.map(([, page]) => page)].sort(), pages.toSorted());
});

test('the README links to each page', () => {
  const linked = linksOf(new URL('README.md', root)).map(({ href }) => href);
  assert.deepEqual(
    pages.filter((page) => !linked.includes(new URL(page, docs).href)),
    [],
  );
});
