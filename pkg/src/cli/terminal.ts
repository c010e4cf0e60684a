// Text from a model must not move the cursor, start a line of its own or reorder what is shown.
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** The escapes are JSON's, so compact JSON keeps its meaning. */
export function escape(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function print(line: string): void {
  process.stdout.write(`${escape(line)}\n`);
}

export function complain(line: string): void {
  process.stderr.write(`${escape(line)}\n`);
}
