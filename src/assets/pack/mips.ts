import type { Image } from '../../core/part.ts';
import { bleed, coverage } from '../image/alpha.ts';
import { LINEAR_OF_BYTE, toSrgbByte } from '../image/decode.ts';
import { renormalise } from '../image/normal-map.ts';

/** How a map is filtered and encoded. */
export interface MapUse {
  kind: 'color' | 'normal' | 'data';
  /** Its alpha is opacity, so clear texels lend no colour. */
  transparent?: boolean;
  /** Its alpha holds data. Otherwise the alpha of an opaque colour map or a normal map is dropped. */
  keepsAlpha?: boolean;
  /** The alpha test whose coverage every level keeps. */
  cutoff?: number;
}

const STEPS = 8191;
let srgbOfLinear: Uint8Array | undefined;

/** A box filter: in linear light for colour, and weighted by alpha for a transparent map. */
function halve({ width, height, data }: Image, { kind, transparent }: MapUse): Image {
  srgbOfLinear ??= Uint8Array.from({ length: STEPS + 1 }, (_, i) => toSrgbByte(i / STEPS));
  const half = { width: Math.max(1, width >> 1), height: Math.max(1, height >> 1) };
  const out = new Uint8Array(half.width * half.height * 4);
  const [across, down] = [width > 1 ? 4 : 0, height > 1 ? 4 * width : 0];
  const isColor = kind === 'color';
  for (let y = 0, to = 0; y < half.height; y++) {
    for (let x = 0; x < half.width; x++, to += 4) {
      let r = 0,
        g = 0,
        b = 0,
        alpha = 0,
        total = 0;
      for (let k = 0; k < 4; k++) {
        const at = 8 * (y * width + x) + (k & 1) * across + (k >> 1) * down;
        const weight = transparent ? data[at + 3] + 0.01 : 1;
        r += weight * (isColor ? LINEAR_OF_BYTE[data[at]] : data[at]);
        g += weight * (isColor ? LINEAR_OF_BYTE[data[at + 1]] : data[at + 1]);
        b += weight * (isColor ? LINEAR_OF_BYTE[data[at + 2]] : data[at + 2]);
        alpha += data[at + 3];
        total += weight;
      }
      out[to] = isColor ? srgbOfLinear[((r / total) * STEPS + 0.5) | 0] : r / total + 0.5;
      out[to + 1] = isColor ? srgbOfLinear[((g / total) * STEPS + 0.5) | 0] : g / total + 0.5;
      out[to + 2] = isColor ? srgbOfLinear[((b / total) * STEPS + 0.5) | 0] : b / total + 0.5;
      out[to + 3] = alpha / 4 + 0.5;
    }
  }
  return { ...half, data: out };
}

/** Alpha this far from the cutoff stays on its own side through block compression. */
const MARGIN = 12;

/**
 * Rescales alpha so that the most opaque `share` of the texels passes the cutoff (after Castaño, "Computing Alpha
 * Mipmaps"). Small levels hold many equal values, so those at the threshold are dealt out evenly to both sides.
 */
function keepCoverage({ width, height, data }: Image, share: number, cutoff: number): Image {
  const counts = new Uint32Array(256);
  for (let i = 3; i < data.length; i += 4) counts[data[i]]++;
  let [threshold, wanted] = [255, Math.round(share * width * height)];
  while (threshold > 1 && counts[threshold] < wanted) wanted -= counts[threshold--];

  const [lowest, highest] = [Math.max(0, 255 * cutoff - MARGIN), Math.min(255, 255 * cutoff + MARGIN)];
  const out = new Uint8Array(data);
  for (let i = 3, tied = 0.5; i < out.length; i += 4) {
    const alpha = data[i];
    const passes =
      alpha === threshold ? Math.floor(tied) < Math.floor((tied += wanted / counts[threshold])) : alpha > threshold;
    const above = threshold < 255 ? (alpha - threshold) / (255 - threshold) : 1;
    out[i] = 0.5 + (passes ? highest + (255 - highest) * above : (lowest * alpha) / threshold);
  }
  return { width, height, data: out };
}

/** Every level down to 1×1. `image` has sides that are powers of two. `share` is the coverage of its source. */
export function mipChain(image: Image, use: MapUse, share?: number): Image[] {
  const { kind, transparent, cutoff } = use;
  const filtered = [transparent ? bleed(image) : image];
  while (filtered.at(-1)!.data.length > 4) filtered.push(halve(filtered.at(-1)!, use));
  // Each level is finished only now, so that the next was filtered from true values.
  if (kind === 'normal') return filtered.map(renormalise);
  if (!cutoff || cutoff >= 1) return filtered;
  return filtered.map((level) => keepCoverage(level, share ?? coverage(image, cutoff), cutoff));
}
