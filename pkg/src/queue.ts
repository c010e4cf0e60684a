// A binary heap from which any item can be removed.

interface Entry<T> {
  item: T;
  priority: number;
  /** Among equal priorities, the item that was added first comes first. */
  order: number;
  index: number;
}

export class PriorityQueue<T> {
  readonly #heap: Entry<T>[] = [];
  readonly #entries = new Map<T, Entry<T>>();
  #added = 0;

  get size(): number {
    return this.#heap.length;
  }

  /** The item with the lowest priority. */
  get first(): T | undefined {
    return this.#heap[0]?.item;
  }

  /** Infinity if the queue is empty. */
  get firstPriority(): number {
    return this.#heap[0]?.priority ?? Infinity;
  }

  /** The item must not be in the queue already. */
  add(item: T, priority: number): void {
    const entry = { item, priority, order: this.#added++, index: this.#heap.length };
    this.#entries.set(item, entry);
    this.#heap.push(entry);
    this.#raise(entry);
  }

  delete(item: T): void {
    const entry = this.#entries.get(item);
    if (!entry) return;
    this.#entries.delete(item);
    const last = this.#heap.pop()!;
    if (last === entry) return;
    last.index = entry.index;
    this.#heap[last.index] = last;
    this.#raise(last);
    this.#lower(last);
  }

  /** Empties the queue, and gives its items in no particular order. */
  takeAll(): T[] {
    this.#entries.clear();
    return this.#heap.splice(0).map(({ item }) => item);
  }

  #raise(entry: Entry<T>): void {
    while (entry.index > 0) {
      const parent = this.#heap[(entry.index - 1) >> 1]!;
      if (!precedes(entry, parent)) return;
      this.#swap(entry, parent);
    }
  }

  #lower(entry: Entry<T>): void {
    for (;;) {
      const left = this.#heap[2 * entry.index + 1];
      const right = this.#heap[2 * entry.index + 2];
      const child = left && right && precedes(right, left) ? right : left;
      if (!child || !precedes(child, entry)) return;
      this.#swap(entry, child);
    }
  }

  #swap(one: Entry<T>, other: Entry<T>): void {
    [one.index, other.index] = [other.index, one.index];
    this.#heap[one.index] = one;
    this.#heap[other.index] = other;
  }
}

function precedes<T>(one: Entry<T>, other: Entry<T>): boolean {
  return one.priority === other.priority ? one.order < other.order : one.priority < other.priority;
}
