// Installs the peers and runs the benchmark. It is bundled because the simulator's modules load in no other way.
import { join } from 'node:path';
import { installPackages } from './setup.js';
import { node, npm, root } from './shell.js';

const bench = join(root, 'bench');

installPackages(bench);
npm(['run', '--silent', 'bundle'], bench);
const args = process.argv.slice(2);
const [program, ...rest] = args[0] === '--memory' ? ['memory.js', ...args.slice(1)] : ['main.js', ...args];
node(['--expose-gc', '--experimental-websocket', join('.tools', 'bench', program), ...rest]);
