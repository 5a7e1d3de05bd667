import type { Image } from '../../core/part.ts';
import { leastAlpha } from './decode.ts';

/** Below this a texel shows nothing, so its colour is free. JPEG masks never reach 0. */
const CLEAR = 16;
const SOLID = 128;

/** Gives each texel with alpha under `below` the colour of the solid texels near it, for filters to blend with. */
export function bleed(image: Image, below = CLEAR): Image {
  const { width, height } = image;
  const data = new Uint8Array(image.data);
  if (width * height === 1) return { width, height, data };
  // Average the solid texels into an image half the size, fill that, and take the missing colours from it.
  const half = { width: (width + 1) >> 1, height: (height + 1) >> 1 };
  const reduced = new Uint8Array(half.width * half.height * 4);
  let solid = false;
  for (let y = 0, to = 0; y < height; y += 2) {
    for (let x = 0; x < width; x += 2, to += 4) {
      let r = 0,
        g = 0,
        b = 0,
        count = 0;
      for (let k = 0; k < 4; k++) {
        const at = 4 * (Math.min(y + (k >> 1), height - 1) * width + Math.min(x + (k & 1), width - 1));
        if (data[at + 3] < SOLID) continue;
        r += data[at];
        g += data[at + 1];
        b += data[at + 2];
        count++;
      }
      if (!count) continue;
      reduced[to] = r / count + 0.5;
      reduced[to + 1] = g / count + 0.5;
      reduced[to + 2] = b / count + 0.5;
      reduced[to + 3] = 255;
      solid = true;
    }
  }
  if (!solid) return { width, height, data };
  const filled = bleed({ ...half, data: reduced }).data;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      if (data[at + 3] >= below) continue;
      const from = 4 * ((y >> 1) * half.width + (x >> 1));
      for (let c = 0; c < 3; c++) data[at + c] = filled[from + c];
    }
  }
  return { width, height, data };
}

/** Of the clear texels that touch a visible one, the shares that are black and white where the picture is not. */
export function measureFringe(image: Image): { black: number; white: number } {
  const { width, height, data } = image;
  const clear = leastAlpha(image) === 0 ? 1 : CLEAR;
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

/** Copies one channel between images of the same size. */
export function copyChannel(from: Image, fromChannel: number, to: Image, toChannel: number): Image {
  for (let i = 0; i < to.data.length; i += 4) to.data[i + toChannel] = from.data[i + fromChannel];
  return to;
}
