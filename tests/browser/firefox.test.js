// Playwright drives only its own build of Firefox. Puppeteer drives an ordinary one, through WebDriver BiDi.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import puppeteer from 'puppeteer-core';
import { ask } from '../../scripts/shell.js';
import { vendorFile } from './editing.js';
import { siteUrl } from './support.js';

const executablePath = process.env.FIREFOX || ask('which', ['firefox-esr']);
const skip = !executablePath && !process.env.REQUIRE_FIREFOX && 'firefox-esr is not on PATH, and FIREFOX is not set';

test(
  'in Firefox a diagram is verified, edited, reloaded, simulated and linked, and a file opens',
  { skip },
  async (t) => {
    const browser = await puppeteer.launch({ browser: 'firefox', executablePath, timeout: 120_000 });
    t.after(() => browser.close());
    const page = await browser.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('dialog', (dialog) => dialog.accept().catch(() => undefined));
    const click = (selector) => page.locator(selector).click();
    const reads = (selector, text) =>
      page.waitForFunction(
        (selector, text) => {
          const node = document.querySelector(selector);
          return (node?.value ?? node?.textContent)?.includes(text);
        },
        {},
        selector,
        text,
      );
    await page.setViewport({ width: 1280, height: 800 });
    await page.goto(siteUrl());

    await click('[data-element-id=pack]');
    await reads('.bw-verdict', 'Sound');
    await reads('#fields [name=name]', 'Pack the goods');
    await click('#fields [name=name]');
    await page.keyboard.press('End');
    await page.keyboard.type(' well');
    await click('.djs-context-pad [data-action=replace]');
    await page.waitForSelector('.djs-popup');
    await page.reload();
    await reads('[data-element-id=pack]', 'well');

    await click('::-p-aria(Simulate[role="button"])');
    await reads('.bw-status', 'Click a start event');
    await page.evaluate(() => (window.modeler.get('simulation').speed = 16));
    await click('[data-element-id=start]');
    await reads('.bw-status', 'Click an awaited event');
    await click('[data-element-id=paid]');
    await reads('.bw-status', 'Finished');

    await click('#share');
    await reads('#link-address', '#diagram=');
    const link = await page.$eval('#link-address', (field) => field.value);
    await page.keyboard.press('Escape');
    const folder = mkdtempSync(join(tmpdir(), 'bpmn-wasm-firefox-'));
    t.after(() => rmSync(folder, { recursive: true }));
    const bare = vendorFile('<serviceTask id="work" camunda:class="Mail"/>').replace(
      /<bpmndi:BPMNDiagram.*Diagram>/s,
      '',
    );
    writeFileSync(join(folder, 'bare.bpmn'), bare);
    await (await page.$('#file')).uploadFile(join(folder, 'bare.bpmn'));
    await click('#discard [value=discard]');
    await reads('#notice', 'laid out automatically');
    await click('[data-element-id=work]');
    await reads('#fields [name=javaClass]', 'Mail');

    await page.evaluate((link) => (location.href = link), link);
    await reads('[data-element-id=pack]', 'well');
    assert.deepEqual(errors, []);
  },
);
