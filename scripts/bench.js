// Installs the peers and runs the benchmark. It is bundled because the simulator's modules load in no other way.
import { join } from 'node:path';
import { installPackages } from './setup.js';
import { node, npm, root } from './shell.js';

const bench = join(root, 'bench');

installPackages(bench);
npm(['run', '--silent', 'bundle'], bench);
node(['--expose-gc', join('.tools', 'bench', 'main.js'), ...process.argv.slice(2)]);
