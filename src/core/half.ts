const float = /* @__PURE__ */ new Float32Array(1);
const bits = /* @__PURE__ */ new Int32Array(float.buffer);
/** Moves the exponent from a single's range to a half's. */
const REBIAS = 2 ** -112;

export function toHalf(value: number): number {
  const size = Math.min(Math.abs(value), 65504);
  if (size < 2 ** -14) return (value < 0 ? 0x8000 : 0) | (size * 2 ** 24 + 0.5);
  float[0] = size * REBIAS;
  return (value < 0 ? 0x8000 : 0) | ((bits[0] + 0x1000) >> 13);
}

export function fromHalf(half: number): number {
  bits[0] = ((half & 0x8000) << 16) | ((half & 0x7fff) << 13);
  return float[0] / REBIAS;
}
