import { doubled } from './doubled.js';
import { Slots } from './slots.js';

const FIRST_ROOM = 8;

/** A priority queue. The item with the lowest key comes first, and among equal keys that with the lowest rank. */
export class Heap<T> {
  readonly #items = new Slots<T>();
  /** The key and the rank of each item. */
  #order: Float64Array = new Float64Array(2 * FIRST_ROOM);
  #size = 0;

  get first(): T | undefined {
    return this.#items.get(0);
  }

  get firstKey(): number {
    return this.#size === 0 ? Infinity : this.#order[0]!;
  }

  add(item: T, key: number, rank: number): void {
    if (2 * this.#size === this.#order.length) this.#order = doubled(this.#order);
    let index = this.#size++;
    while (index > 0) {
      const parent = (index - 1) >> 1;
      if (!isBefore(key, rank, this.#order[2 * parent]!, this.#order[2 * parent + 1]!)) break;
      this.#move(parent, index);
      index = parent;
    }
    this.#items.set(index, item);
    this.#order[2 * index] = key;
    this.#order[2 * index + 1] = rank;
  }

  dropFirst(): void {
    const last = --this.#size;
    let index = 0;
    for (let child = 1; child < last; child = 2 * index + 1) {
      if (child + 1 < last && this.#isBefore(child + 1, child)) child++;
      if (!this.#isBefore(child, last)) break;
      this.#move(child, index);
      index = child;
    }
    if (index < last) this.#move(last, index);
    this.#items.set(last, undefined);
  }

  clear(): void {
    while (this.#size > 0) this.#items.set(--this.#size, undefined);
  }

  #isBefore(one: number, other: number): boolean {
    return isBefore(
      this.#order[2 * one]!,
      this.#order[2 * one + 1]!,
      this.#order[2 * other]!,
      this.#order[2 * other + 1]!,
    );
  }

  #move(from: number, to: number): void {
    this.#items.set(to, this.#items.get(from));
    this.#order[2 * to] = this.#order[2 * from]!;
    this.#order[2 * to + 1] = this.#order[2 * from + 1]!;
  }
}

function isBefore(key: number, rank: number, otherKey: number, otherRank: number): boolean {
  return key === otherKey ? rank < otherRank : key < otherKey;
}
