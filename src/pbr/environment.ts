/** The sky's half of the split sum. Every texel is summed, not sampled, so a small sun leaves no speckle. */
import { distributionGgx, roughnessToAlpha } from '../shading/brdf/brdf.ts';
import { panoramaDirection } from '../shading/brdf/sampling.ts';
import { vec2 } from '../shading/gpu.ts';
import { emptyPanorama, resizePanorama, samplePanorama, type Panorama } from './panorama.ts';

/** Texels of 2.8° resolve the narrowest blurred level; the cost grows as the fourth power of this. */
const FINEST_BLUR = 128;
const COARSEST_SOURCE = 64;
/** The width of the roughest level. */
const LAST_WIDTH = 16;
const MAX_WIDTH = 1024;

function checkWidth(width: number, least: number): void {
  if (!(Number.isInteger(Math.log2(width)) && width >= least && width <= MAX_WIDTH)) {
    throw new RangeError(`The width must be a power of two from ${least} to ${MAX_WIDTH}, not ${width}.`);
  }
}

/** The mean of `source` around each direction, weighted by a lobe of the cosine to it. */
function convolve(source: Panorama, width: number, lobe: (cosine: number) => number): Panorama {
  const result = emptyPanorama(width);
  const { data, width: columns, height: rows } = source;
  const stride = columns / width;
  const turns = Float64Array.from({ length: columns }, (_, i) =>
    Math.cos((2 * Math.PI * (i + 0.5 - stride / 2)) / columns),
  );
  const sums = new Float64Array(3 * width);
  for (let y = 0; y < result.height; y++) {
    const polar = (Math.PI * (y + 0.5)) / result.height;
    let total = 0;
    sums.fill(0);
    for (let row = 0; row < rows; row++) {
      const from = (Math.PI * (row + 0.5)) / rows;
      const [level, across] = [Math.cos(polar) * Math.cos(from), Math.sin(polar) * Math.sin(from)];
      // Along a row the weight depends only on the difference in longitude.
      for (let offset = 0; offset < columns; offset++) {
        const cosine = level + across * turns[offset];
        if (cosine <= 0) continue;
        const weight = lobe(cosine) * Math.sin(from);
        total += weight;
        for (let x = 0; x < width; x++) {
          const i = 4 * (row * columns + ((x * stride + offset) & (columns - 1)));
          sums[3 * x] += weight * data[i];
          sums[3 * x + 1] += weight * data[i + 1];
          sums[3 * x + 2] += weight * data[i + 2];
        }
      }
    }
    for (let i = 0; i < 4 * width; i++) result.data[4 * y * width + i] = i % 4 < 3 ? sums[i - (i >> 2)] / total : 1;
  }
  return result;
}

function blur(sky: Panorama, width: number, lobe: (cosine: number) => number): Panorama {
  const source = resizePanorama(sky, Math.min(Math.max(2 * width, COARSEST_SOURCE), FINEST_BLUR));
  const blurred = convolve(source, Math.min(width, FINEST_BLUR), lobe);
  if (blurred.width === width) return blurred;
  const enlarged = emptyPanorama(width);
  for (let i = 0; i < width * enlarged.height; i++) {
    const uv = vec2(((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / enlarged.height);
    const { x, y, z } = samplePanorama(blurred, panoramaDirection(uv));
    enlarged.data.set([x, y, z, 1], 4 * i);
  }
  return enlarged;
}

/** Irradiance ÷ π for each normal: a uniform sky of 1 gives 1. */
export function irradianceMap(sky: Panorama, width = 32): Panorama {
  checkWidth(width, 2);
  return blur(sky, width, (cosine) => cosine);
}

/**
 * The sky as ever rougher mirrors see it, as the mips of one texture: level `i` of `n` has roughness `i / (n - 1)`.
 * It takes the view to be along the normal, so reflections do not stretch at grazing angles. Karis 2013.
 */
export function prefilteredChain(sky: Panorama, width = 256): Panorama[] {
  checkWidth(width, 2 * LAST_WIDTH);
  const sharp = resizePanorama(sky, width);
  const last = Math.log2(width / LAST_WIDTH);
  return Array.from({ length: last + 1 }, (_, level) => {
    const alpha = roughnessToAlpha(level / last);
    const lobe = (cosine: number): number => cosine * distributionGgx(Math.sqrt((1 + cosine) / 2), alpha);
    return level ? blur(sharp, width >> level, lobe) : sharp;
  });
}
