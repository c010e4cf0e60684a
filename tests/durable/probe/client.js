// Calls the objects of the probe's Worker.
import assert from 'node:assert/strict';

export async function call({ url }, object, method, args) {
  const response = await fetch(url, { method: 'POST', body: JSON.stringify({ object, method, args }) });
  const { result, error } = await response.json();
  if (error) throw Object.assign(new Error(), error);
  return result;
}

let objects = 0;

/** Gives a maker of new objects, whose methods are called through the Worker. `log()` gives what one has printed. */
export const probesOn = (server) => async (settings) => {
  const name = `object-${++objects}`;
  const own = {
    name,
    then: undefined,
    log: () => server.lines.flatMap((text) => new RegExp(`${name}: ([^"]*)`).exec(text)?.[1] ?? []),
    restart: (next) => assert.rejects(call(server, name, 'configure', [{ name, ...next }]), /configured/),
  };
  await own.restart(settings);
  return new Proxy(own, { get: (_, key) => (key in own ? own[key] : (...args) => call(server, name, key, args)) });
};
