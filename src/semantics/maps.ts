/** Appends to the key's list, unless the item is its last already. */
export function addTo<Key, Item>(map: Map<Key, Item[]>, key: Key, item: Item): void {
  const items = map.get(key);
  if (!items) map.set(key, [item]);
  else if (items.at(-1) !== item) items.push(item);
}

/** The key's value, which is made on first use. */
export function entryOf<Key, Item>(map: Map<Key, Item>, key: Key, make: () => Item): Item {
  if (!map.has(key)) map.set(key, make());
  return map.get(key)!;
}
