// Writes a report of each entry's public types into api/. With --check it fails if a report is out of date instead.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig, ExtractorLogLevel } from '@microsoft/api-extractor';
import { fail, root } from './shell.js';

/** @typedef {string | null | { [condition: string]: Target }} Target */

const packageFile = join(root, 'package.json');
const reportFolder = join(root, 'api');

/**
 * The declarations that an entry of `exports` names. Those for `require` only pass on those for `import`.
 * @type {(target: Target) => string[]}
 */
const declarationsOf = (target) => {
  if (typeof target === 'string') return target.endsWith('.d.ts') ? [join(root, target)] : [];
  return Object.values(target ?? {}).flatMap(declarationsOf);
};

/**
 * Gives each file of declarations, by the name of its report.
 * @type {() => Map<string, string>}
 */
const findEntries = () => {
  const entries = new Map();
  for (const [path, target] of Object.entries(JSON.parse(readFileSync(packageFile, 'utf8')).exports)) {
    const name = path.replace('.', 'bpmn-wasm').replaceAll('/', '-');
    for (const [index, file] of [...new Set(declarationsOf(target))].entries()) {
      entries.set(index === 0 ? `${name}.api.md` : `${name}-${index + 1}.api.md`, file);
    }
  }
  return entries;
};

/**
 * Gives the text of each report, by its name.
 * @type {(entries: Map<string, string>) => Map<string, string>}
 */
const extract = (entries) => {
  const scratch = mkdtempSync(join(tmpdir(), 'bpmn-wasm-api-'));
  const files = [...entries.values(), join(root, 'pkg', 'src', 'cloudflare', 'platform.d.ts')];
  const compilerOptions = { target: 'es2022', module: 'nodenext', types: [], strict: true, skipLibCheck: true };
  const silent = { default: { logLevel: ExtractorLogLevel.None } };
  const reports = new Map();
  let compilerState;
  for (const [name, file] of entries) {
    const config = ExtractorConfig.prepare({
      configObjectFullPath: undefined,
      packageJsonFullPath: packageFile,
      configObject: {
        projectFolder: root,
        mainEntryPointFilePath: file,
        newlineKind: 'lf',
        compiler: { overrideTsconfig: { compilerOptions, files } },
        apiReport: {
          enabled: true,
          reportFileName: name,
          reportFolder: scratch,
          reportTempFolder: scratch,
          // A type that is not exported is still part of the API if an export uses it.
          includeForgottenExports: true,
        },
        messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
      },
    });
    compilerState ??= CompilerState.create(config, { additionalEntryPoints: files });
    const { succeeded } = Extractor.invoke(config, {
      compilerState,
      localBuild: true,
      messageCallback: (message) => (message.handled = message.logLevel === ExtractorLogLevel.Info),
    });
    if (!succeeded) fail(`API Extractor could not read ${file}.`);
    reports.set(name, readFileSync(join(scratch, name), 'utf8'));
  }
  rmSync(scratch, { recursive: true });
  return reports;
};

const reports = extract(findEntries());
if (process.argv.includes('--check')) {
  const names = new Set([...reports.keys(), ...readdirSync(reportFolder)]);
  const outdated = [...names].filter((name) => {
    const file = join(reportFolder, name);
    return !existsSync(file) || readFileSync(file, 'utf8').replaceAll('\r\n', '\n') !== reports.get(name);
  });
  if (outdated.length > 0) fail(`Out of date in api/: ${outdated.join(', ')}. Run "npm run api", and review the diff.`);
} else {
  rmSync(reportFolder, { recursive: true, force: true });
  mkdirSync(reportFolder);
  for (const [name, text] of reports) writeFileSync(join(reportFolder, name), text);
}
