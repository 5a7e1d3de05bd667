import type { Image, Look } from '../tree/part.ts';

const LINEAR = /* @__PURE__ */ Float32Array.from({ length: 256 }, (_, byte) =>
  byte < 11 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
);

function texelAt({ width, height }: Image, u: number, v: number): number {
  // A tiny negative coordinate wraps to exactly 1.
  const row = Math.min(((v - Math.floor(v)) * height) | 0, height - 1);
  return (row * width + Math.min(((u - Math.floor(u)) * width) | 0, width - 1)) * 4;
}

/** The share of light that the surface stops at a texture coordinate. */
export function coverageAt(look: Look, u: number, v: number): number {
  if (look.alphaMode === 'opaque') return 1;
  const alpha = look.image ? (look.image.data[texelAt(look.image, u, v) + 3] / 255) * look.opacity : look.opacity;
  return look.alphaMode === 'blend' ? alpha : +(alpha >= look.alphaCutoff);
}

export function channelAt(image: Image | undefined, u: number, v: number, channel: number): number {
  return image ? LINEAR[image.data[texelAt(image, u, v) + channel]] : 1;
}
