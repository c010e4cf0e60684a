import { join } from 'node:path';
import { root } from './shell.js';

export const WRANGLER = join(root, 'node_modules', 'wrangler', 'bin', 'wrangler.js');

/** Keeps Wrangler from sending metrics, looking for a newer version and asking Cloudflare where this machine is. */
export const WRANGLER_OFFLINE = {
  WRANGLER_SEND_METRICS: 'false',
  WRANGLER_SEND_ERROR_REPORTS: 'false',
  WRANGLER_HIDE_BANNER: 'true',
  CLOUDFLARE_CF_FETCH_ENABLED: 'false',
};
