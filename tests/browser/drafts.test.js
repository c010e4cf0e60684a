// What outlasts the page: the draft that a reload brings back, and links.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { button, currentXml, enter, field, saved, select, vendorFile } from './editing.js';
import { element, openModel, openSite, settled, siteUrl } from './support.js';

const SETTINGS = '<bw:simulation weight="3"><bw:duration value="PT5M" /></bw:simulation>';
const withSettings = vendorFile(
  `<serviceTask id="work"><extensionElements><zeebe:taskDefinition type="mail"/>${SETTINGS}</extensionElements></serviceTask>`,
).replace('id="definitions"', 'xmlns:bw="urn:bpmn-wasm:1" $&');

const reload = async (page) => {
  await page.reload();
  await settled(page);
};

test('a reload brings back the diagram, its name, its settings and what was still being typed', async (t) => {
  const { page } = await openSite(t);
  await openModel(page, withSettings, 'mine.bpmn');
  await page.evaluate(() => (window.modeler.get('simulation').variables = { amount: 7 }));
  await select(page, 'work');
  await field(page, 'Name').fill('Mail');
  await reload(page);
  assert.equal(await page.innerText('.file'), 'Camunda 8\nmine.bpmn\nNot saved');
  assert.deepEqual(await page.evaluate(() => window.modeler.get('simulation').variables), { amount: 7 });
  const { xml } = await saved(page);
  assert.match(xml, /id="work" name="Mail"/);
  assert.ok(xml.replace(/>\s+</g, '><').includes(SETTINGS));
});

test('a file without settings gets none from opening, reloading and saving', async (t) => {
  const { page } = await openSite(t);
  await openModel(page, vendorFile('<task id="work"/>'));
  const first = await saved(page);
  await reload(page);
  assert.deepEqual(await saved(page), first);
  assert.doesNotMatch(first.xml, /bw:|bpmn-wasm|extensionElements/);
});

test('an edited example comes back with its lesson, also in a new tab whose address names another', async (t) => {
  const { page } = await openSite(t, { hash: '#link' });
  await select(page, 'knead');
  await enter(page, 'Name', 'Fold');
  await reload(page);
  assert.match(await currentXml(page), /name="Fold"/);
  assert.equal(await page.isVisible('#lesson'), true);

  const tab = await page.context().newPage();
  await tab.goto(`${siteUrl()}#parallel`);
  await button(tab, 'Keep editing').click();
  await settled(tab);
  assert.match(await currentXml(tab), /name="Fold"/);
  await tab.waitForURL(/#link$/);
});

test('unsaved work outlasts a reload that fails to open it', async (t) => {
  const { page, problems } = await openSite(t);
  await openModel(page, withSettings, 'mine.bpmn');
  await select(page, 'work');
  await enter(page, 'Name', 'Mail');
  await page.route('**/camunda8-*.js', (route) => route.abort());
  await reload(page);
  assert.match(await page.innerText('#notice'), /Could not open mine.bpmn/);
  problems.length = 0;
  await page.unrouteAll();
  await page.reload();
  await button(page, 'Keep editing').click();
  assert.match(await currentXml(page), /id="work" name="Mail"/);
});

test('a browser that cannot keep the draft says so', async (t) => {
  const { page } = await openSite(t);
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException('full', 'QuotaExceededError');
    };
  });
  await select(page, 'pack');
  await enter(page, 'Name', 'Wrap it');
  await page.getByText('This browser cannot keep the diagram.').waitFor();
});

test('a link carries the diagram to another browser, where edits then outlast a reload', async (t) => {
  const { page } = await openSite(t, { permissions: ['clipboard-read', 'clipboard-write'] });
  await openModel(page, withSettings.replace('id="work"', '$& name="注文 𝄞"'), 'größe.bpmn');
  await button(page, 'Link').click();
  await button(page, 'Copy').click();
  await page.getByText('Copied.').waitFor();
  const { hash } = new URL(await page.evaluate(() => navigator.clipboard.readText()));

  const { page: other } = await openSite(t, { hash });
  assert.equal(await currentXml(other), await currentXml(page));
  assert.equal(await other.innerText('#file-name'), 'größe.bpmn');
  await select(other, 'work');
  await enter(other, 'Name', 'Mine');
  await reload(other);
  assert.match(await currentXml(other), /name="Mine"/);
});

test('a bad link is explained, and the first example opens', async (t) => {
  const linkTo = (content) => `#diagram=${deflateSync(content).toString('base64url')}`;
  const good = linkTo(JSON.stringify({ name: 'a.bpmn', xml: withSettings }));
  const { page } = await openSite(t, { hash: good.slice(0, -20) });
  await element(page, 'pack').waitFor();
  assert.match(await page.innerText('#notice'), /Could not open the link. It is damaged or cut short/);
  for (const [hash, reason] of [
    [linkTo(' '.repeat(21e6)), 'larger than 20 MB'],
    [linkTo('{"name":1}'), 'damaged'],
    [linkTo('{"name":"a","xml":"<a/>"}'), 'not BPMN 2.0'],
  ]) {
    await page.goto(siteUrl() + hash);
    await page.locator('#notice', { hasText: reason }).waitFor();
  }
  assert.equal(await page.innerText('#file-name'), 'order.bpmn');
});
