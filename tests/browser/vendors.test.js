// A vendor's file gets that vendor's fields, and keeps its settings through edits.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { changeType, currentXml, enter, entry, field, saved, select, vendorFile } from './editing.js';
import { element, openModel, openSite } from './support.js';

const extended = (content) => `<extensionElements>${content}</extensionElements>`;
const repeated = (loop) =>
  `<task id="work"><multiInstanceLoopCharacteristics${loop}</multiInstanceLoopCharacteristics></task>`;

/** The attributes and the content of the one activity, whatever its type and id. */
const settingsIn = (xml) => /Task id="[^"]*"(.*)<\/\w+Task>/.exec(xml)[1];

const TASKS = {
  'Camunda 7': [
    ' camunda:asyncBefore="true" camunda:exclusive="false" camunda:type="external" camunda:topic="mail"',
    '<camunda:inputOutput><camunda:inputParameter name="to">${to}</camunda:inputParameter></camunda:inputOutput>',
  ],
  'Camunda 8': [
    '',
    '<zeebe:taskDefinition type="mail" retries="5" /><zeebe:ioMapping><zeebe:input source="=a" target="to" /></zeebe:ioMapping>',
  ],
  'Standard BPMN': [
    ' startQuantity="2" flowable:class="org.example.Mail"',
    '<flowable:field name="to"><flowable:string>ada</flowable:string></flowable:field>',
  ],
};

for (const [vendor, [attributes, extensions]] of Object.entries(TASKS)) {
  test(`${vendor}: a task keeps its settings when its type is changed, and when it is cut and pasted`, async (t) => {
    const { page } = await openSite(t);
    const settings = `${attributes}>${extended(extensions)}`;
    await openModel(page, vendorFile(`<serviceTask id="work"${settings}</serviceTask>`));
    assert.equal(await page.innerText('#vendor'), vendor);
    await element(page, 'work').click();
    await changeType(page, 'replace-with-send-task');
    assert.match(await currentXml(page), /<sendTask/);
    assert.equal(settingsIn(await currentXml(page)), settings);

    await page.keyboard.press('Escape');
    await page.locator('#canvas svg[aria-label=Diagram]').press('Control+x');
    assert.doesNotMatch(await currentXml(page), /<sendTask/);
    await page.mouse.move(500, 600);
    await page.keyboard.press('Control+v');
    await page.mouse.move(520, 620);
    await page.mouse.click(520, 620);
    assert.equal(settingsIn((await saved(page)).xml.replace(/>\s+</g, '><')), settings);
  });
}

test('a standard collection stays when the type is changed', async (t) => {
  const { page } = await openSite(t);
  await openModel(page, vendorFile(`<property id="names"/>${repeated('><loopDataInputRef>names</loopDataInputRef>')}`));
  await element(page, 'work').click();
  await changeType(page, 'replace-with-send-task');
  assert.match(await currentXml(page), /<sendTask.*<loopDataInputRef>names</);
});

test("a setting is edited in the vendor's own form, and nothing else changes", async (t) => {
  const { page } = await openSite(t);
  const message = `<message id="m" name="old">${extended('<zeebe:subscription correlationKey="=key"/>')}</message>`;
  for (const [name, activity, roots] of [
    ['messageName', '<receiveTask id="work" messageRef="m"/>', message],
    ['taskDefinitionType', `<serviceTask id="work">${extended('<zeebe:taskDefinition type="old"/>')}</serviceTask>`],
    [
      'targetProcessId',
      `<callActivity id="work">${extended('<zeebe:calledElement processId="old" propagateAllChildVariables="false"/>')}</callActivity>`,
    ],
    ['decisionRef', '<businessRuleTask id="work" camunda:decisionRef="old"/>'],
    ['collection', repeated(' camunda:collection="old">')],
    ['bw-flowable-collection', repeated(' flowable:collection="old">')],
  ]) {
    await openModel(page, vendorFile(activity, roots));
    const before = await currentXml(page);
    await select(page, 'work');
    // A user who retypes a field empties it first.
    await enter(page, entry(page, name), '');
    await enter(page, entry(page, name), 'new');
    assert.equal(await currentXml(page), before.replace('"old"', '"new"'), name);
    await saved(page);
  }
});

test('a FEEL expression that is still being typed is saved, also from the pop-up editor', async (t) => {
  const { page } = await openSite(t);
  const script = extended('<zeebe:script expression="=1" resultVariable="r"/>');
  await openModel(page, vendorFile(`<scriptTask id="work">${script}</scriptTask>`));
  await select(page, 'work');
  await page.locator('#fields .cm-content').fill('2 + 3');
  assert.match((await saved(page, () => page.keyboard.press('Control+s'))).xml, /expression="=2 \+ 3"/);
  await page.locator('#fields [title="Open pop-up editor"]:visible').first().click();
  await page.locator('.bio-properties-panel-popup .cm-content').fill('4 + 5');
  assert.match((await saved(page, () => page.keyboard.press('Control+s'))).xml, /expression="=4 \+ 5"/);
});

test('the settings of a vendor without a descriptor are listed and edited', async (t) => {
  const { page } = await openSite(t);
  const [attributes, extensions] = TASKS['Standard BPMN'];
  await openModel(page, vendorFile(`<serviceTask id="work"${attributes}>${extended(extensions)}</serviceTask>`));
  const before = await currentXml(page);
  await select(page, 'work');
  await page.getByText('Other settings').click();
  await enter(page, 'flowable:class', 'org.example.Post');
  assert.equal(await field(page, 'flowable:field › name').inputValue(), 'to');
  await enter(page, 'flowable:field › string', 'bob');
  assert.equal(await currentXml(page), before.replace('Mail', 'Post').replace('>ada<', '>bob<'));
});
