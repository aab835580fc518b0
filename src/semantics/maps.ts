/** Appends to the key's list, unless the item is its last already. */
export function addTo<Key, Item>(map: Map<Key, Item[]>, key: Key, item: Item): void {
  const items = map.get(key);
  if (!items) map.set(key, [item]);
  else if (items.at(-1) !== item) items.push(item);
}

/** A Map or a WeakMap. */
interface Table<Key, Item> extends Pick<Map<Key, Item>, 'get' | 'has'> {
  set(key: Key, item: Item): unknown;
}

/** The key's value, which is made on first use. */
export function entryOf<Key, Item>(map: Table<Key, Item>, key: Key, make: () => Item): Item {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known!;
  const made = make();
  map.set(key, made);
  return made;
}
