// Rewrites the generated part of docs/performance.md, and the chart beside it.
import { readFileSync, writeFileSync } from 'node:fs';
import { cpus, loadavg, totalmem } from 'node:os';
import { chart } from './chart.js';
import { markdown } from './format.js';
import { pathOf } from './installed.js';
import type { Result } from './row.js';

const PAGE = 'docs/performance.md';
const GENERATED = /(?<=<!-- bench:start -->\n)[^]*(?=<!-- bench:end -->)/;
const PEERS = ['bpmn-js-token-simulation', 'bpmn-elements', 'bpmn-engine', 'feelin'];

export interface Section {
  title: string;
  results: Result[];
}

export function setting(): string {
  const manifest = readFileSync(pathOf('bench/package.json'), 'utf8');
  const { devDependencies } = JSON.parse(manifest) as { devDependencies: Record<string, string> };
  const machine = `${cpus().length} cores of ${cpus()[0]?.model ?? 'an unknown processor'}`;
  return (
    `Node ${process.versions.node} on ${machine}, with ${Math.round(totalmem() / 2 ** 30)} GiB of memory ` +
    `and a load average of ${loadavg()[0]!.toFixed(1)}.\n` +
    `Peers: ${PEERS.map((name) => `${name} ${devDependencies[name]}`).join(', ')}.`
  );
}

export function writePage(sections: Section[]): void {
  const page = readFileSync(pathOf(PAGE), 'utf8');
  if (!GENERATED.test(page)) throw new Error(`${PAGE} lacks the markers bench:start and bench:end.`);
  const parts = [
    setting(),
    '![How many times as fast as its peer each workload runs, beside its target](performance.svg)',
    ...sections.map(({ title, results }) => markdown(title, results)),
  ];
  const generated = `\n${parts.join('\n\n')}\n\n`;
  writeFileSync(
    pathOf(PAGE),
    page.replace(GENERATED, () => generated),
  );
  writeFileSync(pathOf('docs/performance.svg'), chart(sections.flatMap(({ results }) => results)));
}
