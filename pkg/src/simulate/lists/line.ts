import { Slots } from './slots.js';

/** First in, first out. Unlike an array that is emptied, it keeps its room. */
export class Line<T> {
  readonly #items = new Slots<T>();
  #first = 0;
  #end = 0;

  get isEmpty(): boolean {
    return this.#first === this.#end;
  }

  add(item: T): void {
    this.#items.set(this.#end++, item);
  }

  /** The room is used again only once the line has been empty. */
  take(): T | undefined {
    if (this.isEmpty) return undefined;
    const item = this.#items.get(this.#first);
    this.#items.set(this.#first++, undefined);
    if (this.isEmpty) this.#first = this.#end = 0;
    return item;
  }
}
