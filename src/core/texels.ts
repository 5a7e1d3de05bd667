import type { Image, Look } from './part.ts';

const LINEAR = /* @__PURE__ */ Float32Array.from({ length: 256 }, (_, byte) =>
  byte < 11 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
);

export const linearOfByte = (byte: number): number => LINEAR[byte];

export function texelAt({ width, height }: Image, u: number, v: number): number {
  // Just under 1, since a tiny negative coordinate wraps to exactly 1.
  const row = ((v - Math.floor(v)) * 0.999999 * height) | 0;
  return (row * width + (((u - Math.floor(u)) * 0.999999 * width) | 0)) * 4;
}

export function coverageOf({ alphaMode, alphaCutoff }: Look, alpha: number): number {
  return alphaMode === 'opaque' ? 1 : alphaMode === 'blend' ? alpha : +(alpha >= alphaCutoff);
}

export function channelAt(image: Image | undefined, u: number, v: number, channel: number): number {
  return image ? LINEAR[image.data[texelAt(image, u, v) + channel]] : 1;
}
