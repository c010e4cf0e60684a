// Runs each example of the manual that is followed by its output, and follows each link.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

const docs = new URL('../../docs/', import.meta.url);
const PAIR = /^```js\n((?:(?!^```).)*)^```\n+```text\n(.*?)^```$/gms;

const read = (url) => readFileSync(url, 'utf8').replaceAll('\r\n', '\n');
const pages = readdirSync(docs).filter((page) => page.endsWith('.md'));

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

const prose = (url) => read(url).replace(/^ *```.*?^ *```$/gms, '');

/** The anchors that GitHub makes of a page's headings. */
const anchorsOf = (url) =>
  [...prose(url).matchAll(/^#+ (.+)$/gm)].map(
    ([, heading]) =>
      `#${heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-')}`,
  );

test('each relative link leads to a file, and to a heading if it names one', () => {
  const broken = ['../README.md', '../CONTRIBUTING.md', ...pages].flatMap((page) => {
    const from = new URL(page, docs);
    const links = [
      ...prose(from)
        .replace(/`[^`]*`/g, '')
        .matchAll(/\]\(([^)]+)\)/g),
    ];
    return links
      .map(([, link]) => new URL(link, from))
      .filter((to) => to.protocol === 'file:' && !(existsSync(to) && (!to.hash || anchorsOf(to).includes(to.hash))))
      .map((to) => `${page}: ${to}`);
  });
  assert.deepEqual(broken, []);
});

test("the manual's index has one row for each page", () => {
  const rows = [...read(new URL('README.md', docs)).matchAll(/^\|.*?\]\(([\w-]+\.md)\)/gm)];
  assert.deepEqual(['README.md', ...rows.map(([, page]) => page)].sort(), pages.toSorted());
});
