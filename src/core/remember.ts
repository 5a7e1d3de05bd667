interface Store<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value stored under `key`, which is made on first use. */
export function remember<Key, Value>(store: Store<Key, Value>, key: Key, make: (key: Key) => Value): Value {
  let value = store.get(key);
  if (value === undefined) store.set(key, (value = make(key)));
  return value;
}
