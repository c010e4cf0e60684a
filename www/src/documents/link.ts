// Links that carry a diagram in their fragment, which a browser never sends to the server.
import { parseWork, type Work } from './work';

const PREFIX = '#diagram=';
/** In bytes. A short link can unpack to more than a tab can hold. */
const LARGEST = 20_000_000;

export const isLink = (fragment: string): boolean => fragment.startsWith(PREFIX);

export async function writeLink({ name, xml, beside, variables }: Work): Promise<string> {
  const json = new Blob([JSON.stringify({ name, xml, beside, variables })]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(''));
  return new URL(PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', ''), location.href).href;
}

export async function readLink(fragment: string): Promise<Work> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > LARGEST) controller.error(new RangeError('too large'));
      else controller.enqueue(chunk);
    },
  });
  try {
    const base64 = fragment.slice(PREFIX.length).replaceAll('-', '+').replaceAll('_', '/');
    const packed = new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
    const unpacked = packed.stream().pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit);
    const { name, xml, beside, variables } = parseWork(await new Response(unpacked).text());
    return { name, xml, beside, variables };
  } catch (cause) {
    const tooLarge = `Its diagram is larger than ${LARGEST / 1e6} MB.`;
    throw new Error(size > LARGEST ? tooLarge : 'It is damaged or cut short. Ask for the file instead.', { cause });
  }
}
