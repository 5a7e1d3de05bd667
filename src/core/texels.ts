import type { Image, Look } from './part.ts';

export const fromSrgb = (stored: number): number =>
  stored <= 0.04045 ? stored / 12.92 : ((stored + 0.055) / 1.055) ** 2.4;

export const LINEAR_OF_BYTE: Float32Array = /* @__PURE__ */ Float32Array.from({ length: 256 }, (_, byte) =>
  fromSrgb(byte / 255),
);

export const linearOfByte = (byte: number): number => LINEAR_OF_BYTE[byte];

export const toSrgb = (linear: number): number =>
  linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055;

/** Where a point's texel starts in an image that repeats. */
export function texelAt({ width, height }: Image, u: number, v: number): number {
  // Just under 1, since a tiny negative coordinate wraps to exactly 1.
  const row = ((v - Math.floor(v)) * 0.999999 * height) | 0;
  return (row * width + (((u - Math.floor(u)) * 0.999999 * width) | 0)) * 4;
}

export function coverageOf({ alphaMode, alphaCutoff }: Look, alpha: number): number {
  return alphaMode === 'opaque' ? 1 : alphaMode === 'blend' ? alpha : +(alpha >= alphaCutoff);
}

export function channelAt(image: Image | undefined, u: number, v: number, channel: number): number {
  return image ? LINEAR_OF_BYTE[image.data[texelAt(image, u, v) + channel]] : 1;
}
