// Drives the tab for many runs as a user does.
import { readFile } from 'node:fs/promises';
import { control, field, simulate } from './simulating.js';

export const runButton = (page) => page.getByRole('button', { name: /^Run (once|.* times)$/ });

export async function openTab(page) {
  await page.getByRole('tab', { name: 'Many runs' }).click();
  await field(page, 'Number of runs').waitFor();
}

export async function openMany(t, source) {
  const site = await simulate(t, source);
  await openTab(site.page);
  return site;
}

/** Types each text into the field of that name, and confirms it. */
export async function set(page, texts) {
  await control(page, 'Settings').click();
  for (const [name, text] of Object.entries(texts)) {
    await field(page, name).fill(text);
    await page.keyboard.press('Enter');
  }
}

/** The row of the form that has this field. */
export const rowOf = (page, name) => page.locator('.bw-row', { has: field(page, name) });

/** Resolves to the shares of the endings, by their text. */
export async function runMany(page) {
  await field(page, 'Number of runs').waitFor({ state: 'attached' });
  await control(page, 'Settings').click();
  await runButton(page).click();
  await page.locator('.bw-endings').waitFor();
  const rows = await page.locator('.bw-endings li').all();
  const cells = (row) => Promise.all(['button', 'b'].map((tag) => row.locator(tag).textContent()));
  return Object.fromEntries(await Promise.all(rows.map(cells)));
}

export const cellsOf = (page, table) =>
  page
    .getByRole('table', { name: table })
    .locator('tbody tr')
    .evaluateAll((rows) => rows.map(({ cells }) => [...cells].map((cell) => cell.textContent)));

export async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), control(page, name).click()]);
  return readFile(await download.path(), 'utf8');
}

export const savedXml = (page, modeler = 'modeler') =>
  page.evaluate(async (name) => (await globalThis[name].saveXML({ format: true })).xml, modeler);
