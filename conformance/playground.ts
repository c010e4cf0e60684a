// The playground in Chromium. It is built and started when the first case needs it.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { build, preview } from 'vite';
import { findChromium } from '../scripts/chromium.js';
import { root } from '../scripts/shell.js';

interface Playground {
  page: Page;
  /** The errors that nothing in the page has caught. */
  errors: string[];
}

let started: Promise<Playground> | undefined;
const cleanUps: (() => Promise<void>)[] = [];

async function start(): Promise<Playground> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('Chromium is not on PATH, and CHROMIUM is not set.');
  const outDir = await mkdtemp(join(tmpdir(), 'bpmn-wasm-playground-'));
  cleanUps.push(() => rm(outDir, { recursive: true }));
  const site = { root: join(root, 'www'), logLevel: 'error', build: { outDir, emptyOutDir: true } } as const;
  await build(site);
  const server = await preview({ ...site, preview: { host: '127.0.0.1', port: 0 } });
  cleanUps.push(() => server.close());
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
  cleanUps.push(() => browser.close());

  const page = await browser.newPage();
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  await page.goto(server.resolvedUrls!.local[0]!);
  await page.waitForSelector('body[aria-busy=false]');
  return { page, errors };
}

/** Opens the file as a user does. `errors` begins empty. */
export async function openInPlayground(path: string): Promise<Playground> {
  const { page, errors } = await (started ??= start());
  errors.length = 0;
  await page.setInputFiles('#file', path);
  // The case before may have left changes, or a diagram that calls this file.
  const answer = 'dialog[open] :is([value=discard], [value=instead])';
  for (;;) {
    await page.waitForSelector(`body[aria-busy=false]:not(:has(dialog[open])), ${answer}`);
    if (!(await page.isVisible(answer)) && (await page.isVisible('body[aria-busy=false]'))) return { page, errors };
    await page.click(answer);
  }
}

export async function closePlayground(): Promise<void> {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
