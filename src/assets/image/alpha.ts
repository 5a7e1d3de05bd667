import type { Image } from '../../core/part.ts';
import { blankLike, copyOf, roundingOf, type Texels, whiteOf } from './file.ts';

/** Below this a texel shows nothing, so its colour is free. JPEG masks never reach 0. */
const CLEAR = 16 / 255;
const SOLID = 0.5;

/** From 0 to 1. */
export function leastAlpha(image: Texels): number {
  const { data } = image;
  let least = whiteOf(image);
  for (let i = 3; i < data.length && least; i += 4) if (data[i] < least) least = data[i];
  return least / whiteOf(image);
}

/** Gives each texel with alpha under `below` the colour of the solid texels near it, for filters to blend with. */
export function bleed<Picture extends Texels>(image: Picture, below = CLEAR): Picture {
  const result = copyOf(image);
  const { width, height, data } = result;
  if (width * height === 1) return result;
  const [white, rounding] = [whiteOf(image), roundingOf(image)];
  // Average the solid texels into an image half the size, fill that, and take the missing colours from it.
  const half = blankLike(image, (width + 1) >> 1, (height + 1) >> 1);
  const reduced = half.data;
  let solid = false;
  for (let y = 0, to = 0; y < height; y += 2) {
    for (let x = 0; x < width; x += 2, to += 4) {
      let r = 0,
        g = 0,
        b = 0,
        count = 0;
      for (let k = 0; k < 4; k++) {
        const at = 4 * (Math.min(y + (k >> 1), height - 1) * width + Math.min(x + (k & 1), width - 1));
        if (data[at + 3] < SOLID * white) continue;
        r += data[at];
        g += data[at + 1];
        b += data[at + 2];
        count++;
      }
      if (!count) continue;
      reduced[to] = r / count + rounding;
      reduced[to + 1] = g / count + rounding;
      reduced[to + 2] = b / count + rounding;
      reduced[to + 3] = white;
      solid = true;
    }
  }
  if (!solid) return result;
  const filled = bleed(half).data;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      if (data[at + 3] >= below * white) continue;
      const from = 4 * ((y >> 1) * half.width + (x >> 1));
      for (let c = 0; c < 3; c++) data[at + c] = filled[from + c];
    }
  }
  return result;
}

/** Of the clear texels that touch a visible one, the shares that are black and white where the picture is not. */
export function measureFringe(image: Image): { black: number; white: number } {
  const { width, height, data } = image;
  const clear = leastAlpha(image) === 0 ? 1 : 255 * CLEAR;
  const shows = (at: number): boolean => data[at + 3] >= clear;
  let [edges, black, white] = [0, 0, 0];
  let bled: Uint8Array | undefined;
  for (let y = 1; y < height - 1; y++) {
    for (let at = 4 * (y * width + 1), end = at + 4 * (width - 2); at < end; at += 4) {
      if (shows(at) || !(shows(at - 4) || shows(at + 4) || shows(at - 4 * width) || shows(at + 4 * width))) continue;
      edges++;
      const [r, g, b] = [data[at], data[at + 1], data[at + 2]];
      if (Math.max(r, g, b) > 12 && Math.min(r, g, b) < 240) continue;
      bled ??= bleed(image).data;
      if (Math.max(Math.abs(r - bled[at]), Math.abs(g - bled[at + 1]), Math.abs(b - bled[at + 2])) < 24) continue;
      if (r < 128) black++;
      else white++;
    }
  }
  return { black: black / edges || 0, white: white / edges || 0 };
}

/** The share of the texels that an alpha test at `cutoff` keeps. */
export function coverage({ data }: Image, cutoff: number): number {
  let kept = 0;
  for (let i = 3; i < data.length; i += 4) if (data[i] >= cutoff * 255) kept++;
  return (4 * kept) / data.length;
}

/** Copies one channel between images of the same size, and of any depth. */
export function copyChannel<To extends Texels>(from: Texels, fromChannel: number, to: To, toChannel: number): To {
  const [scale, rounding] = [whiteOf(to) / whiteOf(from), roundingOf(to)];
  for (let i = 0; i < to.data.length; i += 4) to.data[i + toChannel] = from.data[i + fromChannel] * scale + rounding;
  return to;
}

export function invertChannel<Picture extends Texels>(image: Picture, channel: number): Picture {
  const white = whiteOf(image);
  for (let i = channel; i < image.data.length; i += 4) image.data[i] = white - image.data[i];
  return image;
}
