import { luminance } from '../../shading/brdf/convert.ts';
import { dot, normalize, vec3, type Vec3 } from '../../shading/gpu.ts';
import type { Point, Rgb } from '../../core/part.ts';
import type { FloatImage } from '../image/file.ts';
import { InputError } from '../files/input.ts';

export interface Sun {
  /** Unit vector towards the sun. +Y is up, the image's centre is +X and three quarters across is +Z, as in three. */
  direction: Point;
  /** Linear, with 1 as its largest channel. */
  color: Rgb;
  /** On a surface that faces the sun, in the image's units. Multiply by `color` for each channel's. */
  irradiance: number;
  /** Of all the light in the image. */
  share: number;
}

export interface SkyFacts {
  /** Null if no one source is strong enough to cast a shadow. */
  sun: Sun | null;
  /** The brightest texel, and the share of all light that lies within 5° of it. */
  brightest: { column: number; row: number; elevationDegrees: number; luminance: number; share: number };
  meanLuminance: { all: number; above: number; below: number };
}

const DEGREE = Math.PI / 180;
/** Takes in the disc and the lens's glare around it. */
const SUN_RADIUS = 5 * DEGREE;
/** A weaker source makes no shadow that one would see. */
const LEAST_SHARE = 0.05;

/** Finds the sun in an equirectangular image and paints it out, in place. No light is lost or counted twice. */
export function extractSun({ width, height, data }: FloatImage): SkyFacts {
  if (Math.abs(width / height - 2) > 0.05)
    throw new InputError(`The image is ${width}×${height}. A sky must be equirectangular, twice as wide as high.`);
  const elevation = (row: number): number => (0.5 - (row + 0.5) / height) * Math.PI;
  const solidAngle = (row: number): number => (2 * Math.PI ** 2 * Math.cos(elevation(row))) / (width * height);
  const colorAt = (texel: number): Vec3 => vec3(data[4 * texel], data[4 * texel + 1], data[4 * texel + 2]);
  const directionAt = (texel: number): Vec3 => {
    const [up, around] = [elevation(Math.floor(texel / width)), (((texel % width) + 0.5) / width - 0.5) * 2 * Math.PI];
    return vec3(Math.cos(up) * Math.cos(around), Math.sin(up), Math.cos(up) * Math.sin(around));
  };

  let [above, below, peak, peakLuminance] = [0, 0, 0, 0];
  for (let row = 0, texel = 0; row < height; row++) {
    let sum = 0;
    for (let column = 0; column < width; column++, texel++) {
      const value = luminance(colorAt(texel));
      sum += value;
      if (value > peakLuminance) [peak, peakLuminance] = [texel, value];
    }
    if (row < height / 2) above += sum * solidAngle(row);
    else below += sum * solidAngle(row);
  }

  // A tiny image's sun is still a texel or two wide.
  const radius = Math.max(SUN_RADIUS, (2 * Math.PI) / height);
  const [centre, peakRow] = [directionAt(peak), Math.floor(peak / width)];
  const rows = Math.ceil((1.5 * radius * height) / Math.PI);
  const disc: number[] = [];
  const ring: number[] = [];
  for (let texel = Math.max(0, peakRow - rows) * width; texel < Math.min(height, peakRow + rows + 1) * width; texel++) {
    const cosine = dot(directionAt(texel), centre);
    if (cosine > Math.cos(1.5 * radius)) (cosine > Math.cos(radius) ? disc : ring).push(texel);
  }
  // The bright end of the surrounding sky, so that the glow is levelled off and no hole is left.
  const around = ring.map(colorAt).sort((a, b) => luminance(a) - luminance(b));
  const sky = around[Math.floor(around.length * 0.9)] ?? vec3(0);

  let [near, light, pull] = [0, vec3(0), vec3(0)];
  const hot = disc.filter((texel) => luminance(colorAt(texel)) > 2 * luminance(sky));
  const left = (texel: number): number[] =>
    [sky.x, sky.y, sky.z].map((value, c) => Math.min(2 * value, data[4 * texel + c]));
  for (const texel of disc) near += luminance(colorAt(texel)) * solidAngle(Math.floor(texel / width));
  for (const texel of hot) {
    const [r, g, b] = left(texel);
    const excess = colorAt(texel)
      .sub(vec3(r, g, b))
      .mul(solidAngle(Math.floor(texel / width)));
    light = light.add(excess);
    pull = pull.add(directionAt(texel).mul(luminance(excess)));
  }

  const total = above + below;
  const share = luminance(light) / total;
  let sun: Sun | null = null;
  if (share >= LEAST_SHARE) {
    const irradiance = Math.max(light.x, light.y, light.z);
    const [towards, tint] = [normalize(pull), light.div(irradiance)];
    sun = { direction: [towards.x, towards.y, towards.z], color: [tint.x, tint.y, tint.z], irradiance, share };
    for (const texel of hot) data.set(left(texel), 4 * texel);
  }
  return {
    sun,
    brightest: {
      column: peak % width,
      row: peakRow,
      elevationDegrees: elevation(peakRow) / DEGREE,
      luminance: peakLuminance,
      share: near / total || 0,
    },
    meanLuminance: { all: total / (4 * Math.PI), above: above / (2 * Math.PI), below: below / (2 * Math.PI) },
  };
}
