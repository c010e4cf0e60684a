// Follows the links of the manual, in the repository or in an installed package.
import { existsSync, readdirSync, readFileSync } from 'node:fs';

export const read = (url) => readFileSync(url, 'utf8').replaceAll('\r\n', '\n');

const prose = (url) => read(url).replace(/^ *```.*?^ *```$/gms, '');

/** The anchor that GitHub makes of a heading. */
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

/** Whether the file exists, and has the heading if the URL names one. */
export function leadsSomewhere(url) {
  if (!existsSync(url)) return false;
  if (!url.hash) return true;
  return [...prose(url).matchAll(/^#+ (.+)$/gm)].some(([, heading]) => url.hash === `#${anchorOf(heading)}`);
}

export function linksOf(page) {
  const withoutCode = prose(page).replace(/`[^`]*`/g, '');
  return [...withoutCode.matchAll(/\]\(([^)]+)\)/g)].map(([, link]) => new URL(link, page));
}

export const pagesIn = (docs) => readdirSync(docs).filter((page) => page.endsWith('.md'));

/** The relative links that lead nowhere, in all pages under this root. */
export function brokenLinks(root) {
  const manual = pagesIn(new URL('docs/', root)).map((page) => `docs/${page}`);
  return ['README.md', 'CONTRIBUTING.md', ...manual].flatMap((page) =>
    linksOf(new URL(page, root))
      .filter((to) => to.protocol === 'file:' && !leadsSomewhere(to))
      .map((to) => `${page}: ${to}`),
  );
}
