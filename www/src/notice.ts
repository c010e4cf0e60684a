// The bar that says what went wrong, or what the user should know. It stays until it is dismissed or another diagram opens.
import { byId } from './dom';

export function showNotice(kind: 'error' | 'warning' | 'info', title: string, text: string): void {
  Object.assign(byId('notice'), { className: kind, hidden: false });
  byId('notice-title').textContent = title;
  byId('notice-text').textContent = text;
}

export function hideNotice(): void {
  byId('notice').hidden = true;
}
