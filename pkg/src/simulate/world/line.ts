/** First in, first out. Unlike an array that is emptied, it keeps its room. */
export class Line<T> {
  readonly #items: (T | undefined)[] = [];
  #first = 0;
  #end = 0;

  get isEmpty(): boolean {
    return this.#first === this.#end;
  }

  add(item: T): void {
    this.#items[this.#end++] = item;
  }

  /** The room is used again only once the line has been empty. */
  take(): T | undefined {
    if (this.isEmpty) return undefined;
    const item = this.#items[this.#first];
    this.#items[this.#first++] = undefined;
    if (this.isEmpty) this.#first = this.#end = 0;
    return item;
  }
}
