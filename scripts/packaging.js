// Installs the other runtimes and the bundlers, and tries the packed tarball on each.
import { join } from 'node:path';
import { installPackages } from './setup.js';
import { node, root, testsIn } from './shell.js';

installPackages(join(root, 'tests', 'packaging'));
node(['--test', ...testsIn('packaging')]);
