// Measures every row, or those whose name contains one of the arguments. `--write` updates docs/performance.md.
// `--agreement` compares the figures of a simulation with those of Prosimos instead.
import { parseArgs } from 'node:util';
import { plain } from './format.js';
import { measure } from './measure.js';
import { setting, writePage, type Section } from './page.js';
import { checkAgreement } from './prosimos/agreement.js';
import { OURS, type Result, type Row } from './row.js';
import { dataGrowth, dataSizes, million } from './rows/data.js';
import { feel } from './rows/feel.js';
import { footprint } from './rows/footprint.js';
import { growth } from './rows/growth.js';
import { history } from './rows/history.js';
import { hosts } from './rows/hosts.js';
import { largeValues } from './rows/large-values.js';
import { queueGrowth, queues } from './rows/queues.js';
import { speed } from './rows/speed.js';
import { stored } from './rows/stored.js';
import { verification } from './rows/verification.js';

const tables = [
  speed,
  stored,
  feel,
  footprint,
  growth,
  largeValues,
  dataSizes,
  dataGrowth,
  million,
  verification,
  queues,
  queueGrowth,
  history,
  hosts,
];

function stop(message: string): never {
  console.error(message);
  process.exit(1);
}

/** A peer may fail. Where a row has no peers, every entry is bpmn-wasm. */
function weFailed({ cells }: Result): boolean {
  return (cells[OURS] ? [cells[OURS]] : Object.values(cells)).some(({ failure }) => failure !== undefined);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { write: { type: 'boolean' }, agreement: { type: 'boolean' } },
});
if (values.agreement) process.exit((await checkAgreement()) ? 0 : 1);
const isWanted = ({ name }: Row): boolean =>
  positionals.length === 0 || positionals.some((part) => name.toLowerCase().includes(part.toLowerCase()));

const all = tables.flatMap(({ rows }) => rows);
if (values.write && positionals.length > 0) stop('--write needs every row, so it takes no names.');
if (!all.some(isWanted)) stop(`No row has such a name. The rows are:\n${all.map(({ name }) => name).join('\n')}`);

console.log(`${setting()}\nMedians (and ranges) of interleaved samples.\n`);
const sections: Section[] = [];
for (const { title, rows } of tables) {
  const results: Result[] = [];
  for (const row of rows.filter(isWanted)) {
    const result = await measure(row);
    console.log(`${plain(result)}\n`);
    results.push(result);
  }
  sections.push({ title, results });
}

if (sections.some(({ results }) => results.some(weFailed))) stop(`${OURS} failed a workload, so nothing is written.`);
if (values.write) writePage(sections);
