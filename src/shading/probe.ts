import { floor, fract, pow, sampleLevel, vec2, vec3, vec4, type Texture2D, type Vec2, type Vec4 } from './gpu.ts';

/** A probe is as high as a square picture of the texture, and then a band for each mip level. */
export const PROBE_LEVELS = 9;
export const PROBE_BANDS_PER_PICTURE = 16;

/**
 * One pixel of a texture's probe, which lets the CPU see any texture, compressed ones too. The picture reads the
 * top level alone, so its alpha keeps its coverage. Each band samples one level at the same points as the others.
 */
export function probeTexture(map: Texture2D, pixel: Vec2, width: number, encodeSrgb: boolean): Vec4 {
  const at = pixel.div(width);
  const band = (at.y - 1) * PROBE_BANDS_PER_PICTURE;
  const scattered = vec2(at.x, fract(band + floor(pixel.x) * 0.618034));
  const texel = sampleLevel(map, band < 0 ? at : scattered, band < 0 ? 0 : floor(band));
  const encoded = vec3(srgbEncode(texel.x), srgbEncode(texel.y), srgbEncode(texel.z));
  return vec4(encodeSrgb ? encoded : texel.xyz, texel.w);
}

function srgbEncode(linear: number): number {
  return linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}
