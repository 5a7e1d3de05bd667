export function isSameList(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/**
 * Makes `known` a copy of `current`, and tells what left and what came. It looks at no item, and so takes some
 * microseconds for a thousand. Items that changed their order are told as leaving and then coming.
 */
export function followList<Item>(
  known: Item[],
  current: readonly Item[],
  left: (item: Item) => void,
  came: (item: Item) => void,
): void {
  let kept = 0;
  for (let i = 0; i < known.length; i++) {
    if (known[i] !== current[kept]) left(known[i]);
    else if (kept++ !== i) known[kept - 1] = known[i];
  }
  if (known.length !== kept) known.length = kept;
  for (let i = kept; i < current.length; i++) {
    known.push(current[i]);
    came(current[i]);
  }
}

/** Of one array, the array itself. */
export function concat<Values extends Float32Array | Uint32Array>(arrays: readonly Values[]): Values {
  if (arrays.length === 1) return arrays[0];
  const length = arrays.reduce((sum, values) => sum + values.length, 0);
  const all = new (arrays[0].constructor as new (length: number) => Values)(length);
  arrays.reduce((at, values) => (all.set(values, at), at + values.length), 0);
  return all;
}
