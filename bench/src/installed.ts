// The benchmark runs as a bundle in .tools/bench, from where it finds the repository's files.
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

export const pathOf = (file: string): string => fileURLToPath(new URL(`../../${file}`, import.meta.url));

/** Loads a peer as its users do, outside the bundle. */
export const requirePeer = <T>(name: string): T => createRequire(pathOf('bench/package.json'))(name) as T;
