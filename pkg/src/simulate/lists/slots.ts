/** Items by small numbers. Unlike a bare array it has no gaps and keeps one form, which makes it quick. */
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
