// Calls the server as the user that the header names.
import { byId } from './dom.js';

for (const id of ['token', 'name', 'group']) {
  const field = byId(id);
  field.value = sessionStorage.getItem(id) ?? field.value;
  field.addEventListener('input', () => sessionStorage.setItem(id, field.value));
}

/** @type {<T>(name: string, input?: object) => Promise<T>} */
export const call = async (name, input = {}) => {
  const token = byId('token').value.trim();
  if (!token) throw new Error('Enter the token that the server has printed.');
  const user = { name: byId('name').value, group: byId('group').value };
  const init = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: JSON.stringify({ user, input }) };
  const response = await fetch(`/api/${name}`, init).catch(() => undefined);
  if (!response) throw new Error('The server does not answer.');
  const result = await response.json();
  if (!response.ok) throw new Error(result.error);
  return result;
};
