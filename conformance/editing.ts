// Cases that take a file through the playground's editor.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Page } from 'playwright-core';
import { openInPlayground } from './playground.js';
import { lacking, settingsOf } from './settings.js';
import type { Case } from './suite.js';

const NEW_NAME = 'Renamed in the panel';

interface Shape {
  id: string;
  type: string;
}

/** What the cases use of `window.modeler`. */
declare const modeler: {
  get(name: 'elementRegistry'): { getAll(): Shape[] };
  get(name: 'bpmnReplace'): { replaceElement(shape: Shape, target: { type: string }): Shape };
};

/** The file is opened, edited and saved. Nothing but the new name may then differ. */
export function editing(name: string, path: string): Case {
  return {
    name: `${name}#edit`,
    group: 'edited',
    expected: { lost: [], added: [], errors: [] },
    async run() {
      const { page, errors } = await openInPlayground(path);
      if (await page.isVisible('#notice.error')) return page.innerText('#notice [role=alert]');
      await page.evaluate(changeTypesAndBack);
      const renamed = await renameAnElement(page);
      const before = settingsOf(await readFile(path, 'utf8'));
      const after = settingsOf(await save(page));

      const [subject] = before.filter((line) => line.startsWith(`#${renamed} `));
      const wanted = [...before.filter((line) => !line.startsWith(`${subject} name=`)), `${subject} name=${NEW_NAME}`];
      return { lost: lacking(wanted, after), added: lacking(after, wanted), errors: [...errors] };
    },
  };
}

/** Runs in the page. A change of type copies the element, as pasting does. */
function changeTypesAndBack(): void {
  const replace = modeler.get('bpmnReplace');
  const detours: Record<string, string> = { 'bpmn:ServiceTask': 'bpmn:SendTask', 'bpmn:SendTask': 'bpmn:ServiceTask' };
  for (const shape of modeler.get('elementRegistry').getAll()) {
    const { type } = shape;
    if (detours[type]) replace.replaceElement(replace.replaceElement(shape, { type: detours[type] }), { type });
  }
}

/** Resolves to its id. */
async function renameAnElement(page: Page): Promise<string> {
  const options = page.locator('#selected option');
  const tasks = options.filter({ hasText: /^[\w ]*task:/i });
  const id = await ((await tasks.count()) > 0 ? tasks : options.filter({ hasText: /^[\w ]*event:/ }))
    .first()
    .getAttribute('value');
  await page.selectOption('#selected', id);
  await page.waitForFunction((id) => document.querySelector<HTMLInputElement>('#fields [name=id]')?.value === id, id);
  await page.fill('#fields [name=name]', NEW_NAME);
  return id!;
}

async function save(page: Page): Promise<string> {
  const download = page.waitForEvent('download');
  await page.keyboard.press('Control+s');
  await page.waitForSelector('#losses[open], body:has(#unsaved[hidden])');
  if (await page.isVisible('#losses')) await page.click('#losses [value=save]');
  return text(await (await download).createReadStream());
}

/** The file shows nodes, or a message says why it does not. The cases are counted by what is shown. */
export function showing(name: string, path: string): Case {
  const testCase: Case = {
    name: `${name}#show`,
    expected: { isBlank: false, errors: [] },
    async run() {
      const { page, errors } = await openInPlayground(path);
      const notice = (await page.isVisible('#notice')) ? await page.innerText('#notice') : '';
      const isRefused = notice.startsWith(`Could not open ${basename(path)}.`);
      const nodes = await page
        .locator('#selected option', { hasText: /^[\w ]*(task|event|gateway|activity):/i })
        .count();
      const isEmpty = notice.includes('It has no events, activities or gateways.');
      if (isRefused) testCase.group = 'refused with a message';
      else if (isEmpty) testCase.group = 'empty, with a message';
      else if (notice.includes('have no shape')) testCase.group = 'shown in part, with a message';
      else testCase.group = notice.includes('laid out automatically') ? 'shown with a new layout' : 'shown';
      return { isBlank: !isRefused && !isEmpty && nodes === 0, errors: [...errors] };
    },
  };
  return testCase;
}
