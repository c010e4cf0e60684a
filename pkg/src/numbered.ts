/**
 * A map by number, for entries that mostly leave soon after they came. The newest stays outside the `Map`, because V8
 * builds a `Map`'s table anew each time that it becomes empty.
 */
export class Numbered<T extends object> {
  readonly #older = new Map<number, T>();
  #newest?: T;
  #newestNumber = 0;

  get size(): number {
    return this.#older.size + (this.#newest ? 1 : 0);
  }

  get(number: number): T | undefined {
    return this.#newest && number === this.#newestNumber ? this.#newest : this.#older.get(number);
  }

  set(number: number, value: T): void {
    if (this.#newest && number !== this.#newestNumber) this.#older.set(this.#newestNumber, this.#newest);
    if (this.#older.size > 0) this.#older.delete(number);
    this.#newest = value;
    this.#newestNumber = number;
  }

  /** Removes an entry, and gives its value. */
  take(number: number): T | undefined {
    const value = this.get(number);
    if (value === this.#newest) this.#newest = undefined;
    else this.#older.delete(number);
    return value;
  }

  /** Removes all entries, and gives their values, oldest first. */
  takeAll(): T[] {
    const values = [...this.#older.values()];
    if (this.#newest) values.push(this.#newest);
    this.#older.clear();
    this.#newest = undefined;
    return values;
  }
}
