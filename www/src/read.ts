// Turns a file into XML that the modeler is known to accept, or throws an error that says what is wrong with it.
import Viewer from 'bpmn-js/lib/Viewer';
import { moddleExtensions } from './modeler';

const BPMN = 'http://www.omg.org/spec/BPMN/20100524/MODEL';
const BPMN_DI = 'http://www.omg.org/spec/BPMN/20100524/DI';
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

/** An import clears the modeler before it can fail, so a viewer that is never shown tries first. */
export async function check(xml: string): Promise<void> {
  if (xml.trim() === '') throw new Error('It is empty.');
  const parsed = new DOMParser().parseFromString(xml, 'application/xml');
  const syntax = parsed.querySelector('parsererror');
  if (syntax)
    throw new Error(`It is not well-formed XML: ${(syntax.querySelector('div') ?? syntax).textContent.trim()}`);
  const root = parsed.documentElement;
  if (root.namespaceURI !== BPMN || root.localName !== 'definitions') {
    throw new Error(`It is not BPMN 2.0: its root is <${root.tagName}>, and not <definitions> of ${BPMN}.`);
  }
  if (root.getElementsByTagNameNS(BPMN_DI, 'BPMNPlane').length === 0) {
    throw new Error('It has no diagram to show. Export it again with its layout (BPMN DI).');
  }
  const viewer = new Viewer({ moddleExtensions });
  try {
    await viewer.importXML(xml);
  } finally {
    viewer.destroy();
  }
}
