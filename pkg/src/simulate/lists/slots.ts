/** Items by small numbers. It has no gaps and is never empty, because V8 stores such arrays differently and slows down. */
export class Slots<T> {
  readonly #items: (T | undefined)[] = [undefined];

  get(slot: number): T | undefined {
    return slot < this.#items.length ? this.#items[slot] : undefined;
  }

  set(slot: number, item: T | undefined): void {
    while (this.#items.length <= slot) this.#items.push(undefined);
    this.#items[slot] = item;
  }

  all(): T[] {
    return this.#items.filter((item) => item !== undefined);
  }
}
