/** A number from `low` to `high`; by default from 0 to 1. */
export type Random = (low?: number, high?: number) => number;

/** Wellons' lowbias32 hash, from 0 to 1. */
function hash(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export function seeded(seed: number): Random {
  let count = Math.floor(hash(Math.round(seed * 65536)) * 2 ** 31);
  return (low = 0, high = 1) => low + (high - low) * hash(++count);
}

export function smoothstep(from: number, to: number, value: number): number {
  const share = Math.min(1, Math.max(0, (value - from) / (to - from)));
  return share * share * (3 - 2 * share);
}

/** Smooth value noise from −1 to 1, with features about 1 apart. */
export function noise(x: number, y: number): number {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  const [across, down] = [smoothstep(0, 1, x - column), smoothstep(0, 1, y - row)];
  const along = (line: number) => hash(column + 7919 * line) * (1 - across) + hash(column + 1 + 7919 * line) * across;
  return 2 * (along(row) * (1 - down) + along(row + 1) * down) - 1;
}

export function fractalNoise(x: number, y: number): number {
  return (noise(x, y) + noise(2.1 * x + 17, 2.1 * y) / 2 + noise(4.3 * x, 4.3 * y + 31) / 4) / 1.4;
}
