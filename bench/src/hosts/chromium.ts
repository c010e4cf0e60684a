// Times instances in a page. Its files come straight from the disk, with no server.
import { findChromium } from '../../../scripts/chromium.js';
import { pathOf } from '../installed.js';
import { batched, check } from '../measure.js';
import type { Model } from '../models.js';
import type { Defer, Sampler } from '../row.js';
import { checkTrace } from '../rows/entries.js';

const PAGE = '<script type="importmap">{ "imports": { "bpmn-wasm": "/pkg/dist/hosts/browser.js" } }</script>';

export async function inChromium(contender: string, model: Model, defer: Defer): Promise<Sampler> {
  const executablePath = findChromium();
  check(executablePath !== undefined, 'Chromium is not on PATH, and CHROMIUM is not set');
  const { chromium } = await import('playwright-core');
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  defer(() => browser.close());
  const page = await browser.newPage();
  await page.route('**', (route) => {
    const file = new URL(route.request().url()).pathname.slice(1);
    return route.fulfill(file ? { path: pathOf(file) } : { contentType: 'text/html', body: PAGE });
  });
  await page.goto('http://localhost/');
  const runner = await page.evaluateHandle(
    async ([file, name, model]) => ((await import(file)) as typeof import('./in-page.js')).prepare(name, model),
    ['/.tools/bench/in-page.js', contender, model] as const,
  );
  checkTrace(await runner.evaluate(({ completed }) => completed), model);

  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  async function threadTime(): Promise<number> {
    const { metrics } = await session.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'ThreadTime')!.value * 1e6;
  }

  return batched(async (times) => {
    const before = await threadTime();
    await runner.evaluate((inPage, instances) => inPage.run(instances), times);
    return (await threadTime()) - before;
  });
}
