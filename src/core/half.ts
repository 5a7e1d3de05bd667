const float = /* @__PURE__ */ new Float32Array(1);
const bits = /* @__PURE__ */ new Int32Array(float.buffer);
/** Moves the exponent from a single's range to a half's. */
const REBIAS = 2 ** -112;

/** The nearest half to the single that has these bits. */
export function halfOfBits(single: number): number {
  const sign = (single >> 16) & 0x8000;
  const size = single & 0x7fffffff;
  if (size >= 0x38800000) return sign | Math.min((size - 0x37fff000) >> 13, 0x7bff);
  return size < 0x33000000 ? sign : sign | (((((size & 0x7fffff) | 0x800000) >> (125 - (size >> 23))) + 1) >> 1);
}

export function toHalf(value: number): number {
  float[0] = value;
  return halfOfBits(bits[0]);
}

export function fromHalf(half: number): number {
  bits[0] = ((half & 0x8000) << 16) | ((half & 0x7fff) << 13);
  return float[0] / REBIAS;
}
