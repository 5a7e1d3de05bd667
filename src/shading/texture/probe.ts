import { floor, fract, pow, vec3, vec4, type Vec2, type Vec3, type Vec4 } from '../gpu.ts';

/** A probe is as high as a square picture of the texture, and then a band for each mip level. */
export const PROBE_LEVELS = 9;
export const PROBE_BANDS_PER_PICTURE = 16;

/**
 * The UV and mip level that one pixel of a probe reads. A probe lets the CPU see any texture, compressed ones too.
 * The picture reads the top level alone, so its alpha keeps its coverage. The bands all sample the same points.
 */
export function probePoint(pixel: Vec2, width: number): Vec3 {
  const at = pixel.div(width);
  const band = (at.y - 1) * PROBE_BANDS_PER_PICTURE;
  return band < 0 ? vec3(at, 0) : vec3(at.x, fract(band + floor(pixel.x) * 0.618034), floor(band));
}

export function probeColor(texel: Vec4, encodeSrgb: boolean): Vec4 {
  const encoded = vec3(srgbEncode(texel.x), srgbEncode(texel.y), srgbEncode(texel.z));
  return vec4(encodeSrgb ? encoded : texel.xyz, texel.w);
}

function srgbEncode(linear: number): number {
  return linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}
