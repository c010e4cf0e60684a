/** A spreadsheet would run a cell that begins like a formula, so such a text gets an apostrophe before it. */
export function cell(text = ''): string {
  const safe = /^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text;
  return /[",;\r\n\t]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
