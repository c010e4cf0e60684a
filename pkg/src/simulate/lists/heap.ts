import { doubled } from './doubled.js';

/** A priority queue. The item with the lowest key comes first, and among equal keys that with the lowest rank. */
export class Heap<T> {
  /** As in `Slots`, it begins with an entry. Beyond `#size`, it keeps its room. */
  readonly #items: (T | undefined)[] = [undefined];
  /** The key and the rank of each item. */
  #order: Float64Array = new Float64Array(2);
  #size = 0;

  get first(): T | undefined {
    return this.#items[0];
  }

  get firstKey(): number {
    return this.#size === 0 ? Infinity : this.#order[0]!;
  }

  add(item: T, key: number, rank: number): void {
    if (this.#size === this.#items.length) this.#items.push(undefined);
    if (2 * this.#size === this.#order.length) this.#order = doubled(this.#order);
    const items = this.#items;
    const order = this.#order;
    let index = this.#size++;
    while (index > 0) {
      const parent = (index - 1) >> 1;
      if (!isBefore(key, rank, order[2 * parent]!, order[2 * parent + 1]!)) break;
      move(items, order, parent, index);
      index = parent;
    }
    items[index] = item;
    order[2 * index] = key;
    order[2 * index + 1] = rank;
  }

  dropFirst(): void {
    const items = this.#items;
    const order = this.#order;
    const last = --this.#size;
    let index = 0;
    for (let child = 1; child < last; child = 2 * index + 1) {
      if (child + 1 < last && liesBefore(order, child + 1, child)) child++;
      if (!liesBefore(order, child, last)) break;
      move(items, order, child, index);
      index = child;
    }
    if (index < last) move(items, order, last, index);
    items[last] = undefined;
  }

  clear(): void {
    while (this.#size > 0) this.#items[--this.#size] = undefined;
  }
}

function isBefore(key: number, rank: number, otherKey: number, otherRank: number): boolean {
  return key === otherKey ? rank < otherRank : key < otherKey;
}

function liesBefore(order: Float64Array, one: number, other: number): boolean {
  return isBefore(order[2 * one]!, order[2 * one + 1]!, order[2 * other]!, order[2 * other + 1]!);
}

function move(items: unknown[], order: Float64Array, from: number, to: number): void {
  items[to] = items[from];
  order[2 * to] = order[2 * from]!;
  order[2 * to + 1] = order[2 * from + 1]!;
}
