import assert from 'node:assert/strict';
import { test } from 'node:test';
import { button, currentXml, enter, example, field, saved, select, vendorFile } from './editing.js';
import { element, openModel, openSite, settled } from './support.js';

const named = (name, encoding) => vendorFile(`<task id="work" name="${name}"/>`).replace('UTF-8', encoding);

test('a file in another encoding keeps its characters, and is saved as UTF-8 under its name', async (t) => {
  const { page } = await openSite(t);
  const wide = Buffer.from(`\ufeff${named('注文 𝄞', 'UTF-16')}`, 'utf16le');
  for (const [name, bytes] of [
    ['Größe', Buffer.from(named('Größe', 'ISO-8859-1'), 'latin1')],
    ['5 €', Buffer.from(named('5 \x80', 'windows-1252'), 'latin1')],
    ['注文', Buffer.from(named('\x92\x8d\x95\xb6', 'Shift_JIS'), 'latin1')],
    ['注文 𝄞', wide],
    ['注文 𝄞', Buffer.from(wide).swap16()],
    ['Größe', Buffer.from(`\ufeff${named('Größe', 'UTF-8')}`)],
  ]) {
    await openModel(page, bytes, 'mine.bpmn');
    assert.equal(await page.isVisible('#notice'), false);
    const file = await saved(page);
    assert.equal(file.name, 'mine.bpmn');
    assert.ok(file.xml.startsWith('<?xml version="1.0" encoding="UTF-8"?>'));
    assert.ok(file.xml.includes(`name="${name}"`), name);
  }
});

test("Camunda's extensions survive opening, editing and saving", async (t) => {
  const { page } = await openSite(t);
  for (const [attributes, ...extensions] of [
    [
      'camunda:type="external" camunda:topic="mail"',
      '<camunda:inputOutput><camunda:inputParameter name="to">${a &lt; b}</camunda:inputParameter></camunda:inputOutput>',
    ],
    [
      'zeebe:modelerTemplate="mail"',
      '<zeebe:taskDefinition type="mail" retries="5" />',
      '<zeebe:ioMapping><zeebe:input source="=customer.email" target="to" /></zeebe:ioMapping>',
    ],
  ]) {
    const content = `${attributes}><extensionElements>${extensions.join('')}</extensionElements></serviceTask>`;
    await openModel(page, vendorFile(`<serviceTask id="work" ${content}`));
    await select(page, 'work');
    await enter(page, 'Name', 'Mail');
    const { xml } = await saved(page);
    assert.equal(
      /<serviceTask.*<\/serviceTask>/.exec(xml.replace(/>\s+</g, '><'))[0],
      `<serviceTask id="work" name="Mail" ${content}`,
    );
  }
});

test('a bad file is explained, and the diagram keeps its changes and their undo', async (t) => {
  const { page } = await openSite(t);
  await select(page, 'pack');
  await enter(page, 'Name', 'Wrap it');
  const before = await currentXml(page);
  for (const [content, reason] of [
    ['', /It is empty/],
    ['Dear reader', /not well-formed XML: .*line 1/],
    [example('link').slice(0, 900), /not well-formed XML: .*line \d\d/],
    ['<html/>', /not BPMN 2.0: its root is <html>/],
    [vendorFile('<task id="work"/>').replaceAll('"process"', '"größe"'), /skipped <process id="größe">.*ASCII/],
    ['<definitions xmlns="urn:other"/>', /not BPMN 2.0: its namespace is urn:other/],
    [Buffer.from(named('Größe', 'UTF-8'), 'latin1'), /not valid UTF-8/],
    [named('Task', 'runes'), /unknown encoding “runes”/],
    [vendorFile('').replace(/<process.*<\/process>/, ''), /no process with something to draw/],
  ]) {
    await openModel(page, content, 'bad.bpmn');
    const message = await page.locator('#notice [role=alert]').innerText();
    assert.match(message, /^Could not open bad.bpmn/);
    assert.match(message, reason);
    assert.equal(await currentXml(page), before);
  }
  assert.equal(await page.innerText('#file-name'), 'order.bpmn');
  await page.click('#undo');
  assert.match(await currentXml(page), /id="pack" name="Pack the goods"/);
  await button(page, 'Dismiss').click();
  assert.equal(await page.isVisible('#notice'), false);
});

test('what the editor dropped is named on opening, and again before saving', async (t) => {
  const { page } = await openSite(t);
  const content = '<task id="work" startQuantity="1"/><task id="prüfen" name="Check"/><chore id="odd"/><!-- Mine -->';
  await openModel(page, vendorFile(content));
  assert.match(await page.innerText('#notice'), /saving will lose: <task id="prüfen">, since an id must be in ASCII/);
  assert.equal(await element(page, 'work').count(), 1);

  let downloads = 0;
  page.on('download', () => downloads++);
  await page.reload();
  await settled(page);
  await page.click('#save');
  await page.locator('#losses').waitFor();
  const [id, ...others] = await page.locator('#losses li').allTextContents();
  assert.match(id, /prüfen/);
  assert.deepEqual(others, ['<chore id="odd">', 'The comments in the XML']);
  await button(page, 'Cancel').click();
  await page.click('#save');
  assert.match((await saved(page, () => button(page, 'Save anyway').click())).xml, /id="work"/);
  assert.equal(downloads, 1);
  // The user has agreed, and is not asked again.
  await saved(page);
});

test('a changed value, a broken reference and a setting that the descriptor lacks count as dropped', async (t) => {
  const { page } = await openSite(t);
  const extensions =
    '<extensionElements><zeebe:taskDefinition type="a"/><zeebe:novelty level="2"/></extensionElements>';
  await openModel(
    page,
    vendorFile(`<sendTask id="work" isForCompensation="1" messageRef="gone">${extensions}</sendTask>`),
  );
  await page.click('#save');
  await page.locator('#losses').waitFor();
  assert.deepEqual(await page.locator('#losses li').allTextContents(), [
    'isForCompensation="1" of <sendTask id="work">',
    'messageRef="gone" of <sendTask id="work">',
    '<zeebe:novelty> in <sendTask id="work">',
  ]);
});

test('a dropped file opens', async (t) => {
  const { page } = await openSite(t);
  const dataTransfer = await page.evaluateHandle((xml) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([xml], 'dropped.bpmn'));
    return transfer;
  }, example('link'));
  await page.dispatchEvent('#canvas', 'dragover', { dataTransfer });
  assert.equal(await page.isVisible('#drop'), true);
  await page.dispatchEvent('#drop', 'drop', { dataTransfer });
  await element(page, 'knead').waitFor();
  assert.equal(await page.innerText('#file-name'), 'dropped.bpmn');
  assert.equal(await page.isVisible('#drop'), false);
  assert.equal(await page.isVisible('#lesson'), false);
});

test('unsaved changes are kept, saved or discarded, as the user says', async (t) => {
  const { page } = await openSite(t);
  await select(page, 'pack');
  await enter(page, 'Name', 'Wrap it');
  await page.click('#new');
  await button(page, 'Keep editing').click();
  await settled(page);
  assert.match(await currentXml(page), /Wrap it/);

  await page.click('#new');
  assert.match((await saved(page, () => button(page, 'Save and go on').click())).xml, /Wrap it/);
  await settled(page);
  assert.equal(await page.locator('.djs-shape').count(), 1);
  assert.equal(await page.isVisible('#unsaved'), false);

  await select(page, 'start');
  await enter(page, 'Name', 'Begin');
  await page.click('#new');
  await button(page, 'Discard').click();
  await settled(page);
  assert.doesNotMatch(await currentXml(page), /Begin/);
});

test('Ctrl+S saves what is still being typed, and Ctrl+O asks for a file', async (t) => {
  const { page } = await openSite(t);
  const chooser = page.waitForEvent('filechooser');
  await select(page, 'price');
  await field(page, 'Script').fill('total = 7;');
  assert.match((await saved(page, () => page.keyboard.press('Control+s'))).xml, /<script>total = 7;</);
  await page.keyboard.press('Control+o');
  await (await chooser).setFiles({ name: 'link.bpmn', mimeType: 'text/xml', buffer: Buffer.from(example('link')) });
  await element(page, 'knead').waitFor();
});

test('Ctrl+S saves a label that is still being edited', async (t) => {
  const { page } = await openSite(t, { hash: '#order' });
  await element(page, 'pack').dblclick();
  await page.locator('.djs-direct-editing-content').fill('Wrap it');
  const { xml } = await saved(page, () => page.keyboard.press('Control+s'));
  assert.match(xml, /id="pack" name="Wrap it"/);
  assert.equal(await page.isVisible('#unsaved'), false);
});
