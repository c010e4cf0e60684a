import { ask } from './shell.js';

/**
 * The full path of the browser that CHROMIUM names, or else of `chromium` on PATH.
 * @type {() => string | undefined}
 */
export const findChromium = () =>
  process.env.CHROMIUM || ask(process.platform === 'win32' ? 'where' : 'which', ['chromium'])?.split(/\r?\n/)[0];
