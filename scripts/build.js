// Builds pkg/dist. Each step skips its work when its inputs have not changed.
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installPackages, installWasmTarget } from './setup.js';
import { root, run, tsc } from './shell.js';

const source = join(root, 'pkg', 'src');
const dist = join(root, 'pkg', 'dist');

/**
 * tsc leaves the output of a deleted source file behind, and it would be published.
 * @type {() => void}
 */
const removeOrphans = () => {
  for (const file of readdirSync(dist, { recursive: true, encoding: 'utf8' })) {
    const stem = /^(.+)\.(?:js|d\.ts)$/.exec(file)?.[1];
    if (stem && !['.ts', '.js'].some((ending) => existsSync(join(source, stem + ending)))) rmSync(join(dist, file));
  }
};

/**
 * `require` gets the very modules that `import` does, through files that say so to tools which expect CommonJS.
 * @type {() => void}
 */
const writeRequireEntries = () => {
  /** @type {Record<string, string | { node: Record<'require' | 'import', { types: string, default: string }> }>} */
  const entries = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).exports;
  /** @type {(file: string) => string} */
  const specifier = (file) => `'${file.replace('./pkg/dist/', '../').replace('.d.ts', '.js')}'`;
  mkdirSync(join(dist, 'require'), { recursive: true });
  for (const { node } of Object.values(entries).filter((entry) => typeof entry !== 'string')) {
    const [code, types] = [`require(${specifier(node.import.default)})`, specifier(node.import.types)];
    const files = /^export default /m.test(readFileSync(join(root, node.import.types), 'utf8'))
      ? [
          `exports.__esModule = true;\nexports.default = ${code}.default;`,
          `export { default } from ${types};\nexport type * from ${types};`,
        ]
      : [`module.exports = ${code};`, `export * from ${types};`];
    writeFileSync(join(root, node.require.default), `${files[0]}\n`);
    writeFileSync(join(root, node.require.types), `${files[1]}\n`);
  }
};

/**
 * Loading the core as one module, and not as twenty, saves 10 ms of a cold start, and an unbundled page its requests.
 * The error classes stay outside, so that every entry of the package has the same ones.
 * @type {() => Promise<void>}
 */
const bundleCore = async () => {
  const { build } = await import('esbuild');
  const files = { entryPoints: [join(source, 'entry.ts')], outdir: dist, external: ['./errors.js'] };
  await build({ ...files, absWorkingDir: root, bundle: true, format: 'esm', target: 'es2022', logLevel: 'warning' });
};

installWasmTarget();
installPackages(root);
run('cargo', ['xtask', 'all']);
tsc('tsconfig.json');
await bundleCore();
removeOrphans();
writeRequireEntries();
chmodSync(join(dist, 'cli', 'main.js'), 0o755);
