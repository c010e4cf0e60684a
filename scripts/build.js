// Builds pkg/dist. Each step skips its work when its inputs have not changed.
import { chmodSync, existsSync, readdirSync, rmSync } from 'node:fs';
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

installWasmTarget();
installPackages(root);
run('cargo', ['xtask', 'sandbox']);
run('cargo', ['xtask', 'engine']);
tsc('tsconfig.json');
removeOrphans();
chmodSync(join(dist, 'cli', 'main.js'), 0o755);
