// The check of the bearer token.

/** @type {(text: string) => Uint8Array<ArrayBuffer>} */
const bytes = (text) => Uint8Array.from(new TextEncoder().encode(text));

/**
 * Takes the same time wherever the texts differ. Web Crypto offers that on every host only as the check of a MAC.
 * @type {(given: string, expected: string) => Promise<boolean>}
 */
const isEqual = async (given, expected) => {
  const secret = crypto.getRandomValues(new Uint8Array(32));
  const key = await crypto.subtle.importKey('raw', secret, { name: 'HMAC', hash: 'SHA-256' }, false, [
    'sign',
    'verify',
  ]);
  return crypto.subtle.verify('HMAC', key, await crypto.subtle.sign('HMAC', key, bytes(expected)), bytes(given));
};

/**
 * The answer to a request that may not pass. While no token is set, none may.
 * @type {(request: Request, token: string | undefined) => Promise<Response | undefined>}
 */
export const refusal = async (request, token) => {
  if (!token) return Response.json({ error: 'API_TOKEN is not set on the server' }, { status: 503 });
  if (await isEqual(request.headers.get('authorization') ?? '', `Bearer ${token}`)) return undefined;
  const headers = { 'www-authenticate': 'Bearer' };
  return Response.json({ error: 'the bearer token is missing or wrong' }, { status: 401, headers });
};
