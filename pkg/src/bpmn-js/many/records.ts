// Reads and copies records whose keys users choose, so that an id such as `constructor` is a key like any other.

export function entryOf<T>(record: Record<string, T> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Without a value it removes the entry. A record that is left empty becomes `undefined`. */
export function withEntry<T>(
  record: Record<string, T> | undefined,
  key: string,
  value: T | undefined,
): Record<string, T> | undefined {
  const entries = Object.entries({ ...record, [key]: value });
  const kept = entries.filter((entry): entry is [string, T] => entry[1] !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
