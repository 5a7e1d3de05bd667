/** What time does to any bark, whatever its species. */
import { barkFractal, barkNoise, barkSpots } from './patterns.ts';
import { clamp, dot, exp, max, mix, saturate, smoothstep, vec2, vec3, type Vec2, type Vec3 } from '../gpu.ts';
import type { TileTexel } from '../texture/tile.ts';

/** Noises that every species needs, each three wide and from about −1 to 1. */
export interface BarkField {
  at: Vec2;
  tile: Vec2;
  /** Features of 30 cm and down, drawn out along the limb as run-off leaves them. */
  broad: Vec3;
  /** 4 cm and down. */
  middle: Vec3;
  /** 1 cm and down. */
  fine: Vec3;
  /** Single grains. */
  grit: Vec3;
}

export function barkField(uv: Vec2, seed: number, metres: number): BarkField {
  const at = uv.mul(metres);
  const tile = vec2(metres, seed);
  return {
    at,
    tile,
    broad: barkFractal(at, tile, vec2(0.17, 0.34), 0.6, 1),
    middle: barkFractal(at, tile, vec2(0.03, 0.042), 0.55, 5),
    fine: barkFractal(at, tile, vec2(0.008, 0.011), 0.8, 9),
    grit: barkNoise(at, tile, vec2(0.0014, 0.0018), 13),
  };
}

/** Lighter or darker by about `amount` either way, and a little warmer or cooler. */
export function barkVary(color: Vec3, noise: Vec3, amount: number): Vec3 {
  return color.mul(exp(vec3(0.16, 0, -0.2).mul(noise.y).add(noise.x).mul(amount)));
}

/**
 * Adds a film of green algae, pale crust lichens and grit. `exposed` is 1 on the oldest outer faces, where they settle,
 * and `lichen` runs from 0 to 1.
 */
export function barkWeather(
  texel: TileTexel,
  field: BarkField,
  exposed: number,
  algae: number,
  lichen: number,
): TileTexel {
  const speckle = field.fine.z * 0.6 + field.grit.z * 0.5;
  const film = algae * smoothstep(-0.2, 0.9, field.broad.z + 0.3 * field.middle.y + 0.3 * speckle);
  const brightness = dot(texel.albedo, vec3(0.3, 0.6, 0.1));
  let albedo = mix(texel.albedo, vec3(0.92, 1, 0.33).mul(brightness), film * (0.4 + 0.6 * exposed));

  const dusted = smoothstep(0.35, 0.85, 0.55 * field.broad.y + 0.4 * field.middle.z + 0.6 * speckle + lichen - 0.5);
  const ragged = field.at.add(field.middle.yz.mul(0.005)).add(field.fine.xy.mul(0.003));
  const colony = barkSpots(ragged, field.tile, vec2(0.06), vec2(0.013, 0.016), max(0.4 * lichen, 0.001), 14);
  const crust = max(0.55 * dusted, 0.75 * smoothstep(0, 0.5, colony.inside + 0.5 * speckle)) * exposed;
  albedo = mix(albedo, barkVary(vec3(0.26, 0.27, 0.2), field.fine, 0.3), crust);

  albedo = barkVary(barkVary(albedo, field.grit, 0.33), field.broad.yzx.add(field.middle.zxy.mul(0.6)), 0.24);
  return {
    albedo: clamp(albedo, vec3(0.008), vec3(0.8)),
    height: saturate(texel.height),
    roughness: saturate(mix(texel.roughness, 0.95, crust) + 0.06 * field.grit.y),
  };
}
