// Turns the bytes of an XML file into text.
const DECLARED_ENCODING = /^(<\?xml[^>]*?)\s+encoding\s*=\s*["']([^"']*)["']/;

/** By appendix F of the XML standard: the first bytes, then the declaration, then UTF-8. */
function encodingOf(bytes: Uint8Array): string {
  const head = String.fromCharCode(...bytes.subarray(0, 200));
  if (head.startsWith('\xff\xfe') || head.startsWith('<\0')) return 'UTF-16LE';
  if (head.startsWith('\xfe\xff') || head.startsWith('\0<')) return 'UTF-16BE';
  const declared = DECLARED_ENCODING.exec(head)?.[2] ?? 'UTF-8';
  // A declaration that could be read byte by byte is not in UTF-16, whatever it claims.
  return /^utf-?16/i.test(declared) ? 'UTF-8' : declared;
}

/** The text no longer declares an encoding, since it has none until it is saved, as UTF-8. */
export function decode(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(DECLARED_ENCODING, '$1');
  } catch (cause) {
    const message =
      cause instanceof RangeError
        ? `It declares the unknown encoding “${encoding}”.`
        : `It is not valid ${encoding} text. Save it as ${encoding}, or declare the encoding that it really has.`;
    throw new Error(message, { cause });
  }
}
