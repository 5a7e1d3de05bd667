/** Conifer barks. Each function gives one point of a tile `metres` wide. Albedos are linear, around 0.06 to 0.15. */
import { barkBlocks, barkFractal, barkFurrows, barkNoise, barkScales, barkSpots, barkTerraces } from './patterns.ts';
import { barkField, barkVary, barkWeather } from './weathering.ts';
import { abs, min, mix, saturate, smoothstep, vec2, vec3, type Vec2 } from '../gpu.ts';
import type { TileTexel } from '../texture/tile.ts';

/** Thick corky ridges that fork and join, grey where weathered, with tan and brown layers in the furrows' walls. */
export function douglasFirBark(uv: Vec2, seed: number, metres: number): TileTexel {
  const field = barkField(uv, seed, metres);
  const tile = field.tile;
  const rough = field.at.add(field.middle.xy.mul(vec2(0.004, 0.011))).add(field.fine.xy.mul(0.002));
  const slab = barkScales(rough, tile, vec2(0.02, 0.06), 0.95, 20);
  const flake = barkScales(rough, tile, vec2(0.007, 0.015), 0.9, 21);
  const chipped = rough.add(
    vec2(field.broad.x * 0.012 + (slab.random.x - 0.5) * 0.017 + (flake.random.x - 0.5) * 0.005, 0),
  );
  const furrow = barkFurrows(chipped, tile, vec2(0.062, 0.25), 0.72, 0, 22);
  const split = barkFurrows(chipped, tile, vec2(0.019, 0.08), 0.8, 0.25, 25);
  const block = barkBlocks(rough.add(vec2(0, slab.random.y * 0.02)), tile, 0.13, furrow, 28);

  const broken = (1 - smoothstep(0, 0.014, block.toBreak)) * saturate(0.4 + field.middle.z);
  const wall = saturate(furrow.rise * 0.62);
  const crown = 0.62 + 0.2 * (1 - furrow.across * furrow.across) + 0.18 * block.random.z + 0.12 * field.middle.z;
  const crack = 1 - saturate(split.rise * 0.75);
  const level = wall * (1.5 - 0.5 * wall * wall) * (crown - 0.16 * crack - 0.2 * broken + (slab.height - 0.7) * 0.26);
  const stepped = mix(level, barkTerraces(level + 0.04 * field.middle.z, 10), 0.5);
  const height = 0.08 + stepped + (flake.height - 0.6) * 0.07 + 0.015 * field.fine.z + 0.005 * field.grit.x;

  const layers = barkNoise(vec2(level * metres, field.at.y), tile, vec2(metres / 26, 0.12), 29).x;
  const cork = mix(
    vec3(0.115, 0.068, 0.04),
    vec3(0.27, 0.16, 0.085),
    smoothstep(-0.1, 1, layers + 0.7 * field.broad.x),
  );
  const exposed = smoothstep(0.15, 0.65, level + 0.12 * field.middle.y + 0.2 * (slab.random.z - 0.5));
  const fresh = smoothstep(0.7, 1.05, flake.random.z * 0.5 + slab.random.y * 0.55 + 0.25 * field.broad.x);
  const outer = mix(barkVary(vec3(0.185, 0.145, 0.108), slab.random.sub(0.5), 0.55), vec3(0.23, 0.13, 0.072), fresh);
  const dirt = (1 - 0.15 * slab.tucked) * (1 - 0.25 * crack) * (0.6 + 0.55 * smoothstep(-0.1, 0.9, level));
  const albedo = barkVary(barkVary(mix(cork, outer, exposed), flake.random.sub(0.5), 0.6), field.fine, 0.33).mul(dirt);
  return barkWeather({ albedo, height, roughness: 0.92 - 0.08 * exposed }, field, exposed, 0.5, 0.35);
}

/** Thin rounded scales that curl at the rim and drop off, purplish grey over a red-brown bed. */
export function sitkaSpruceBark(uv: Vec2, seed: number, metres: number): TileTexel {
  const field = barkField(uv, seed, metres);
  const tile = field.tile;
  const rough = field.at.add(field.middle.xy.mul(0.008)).add(field.fine.xy.mul(0.0012));
  const scale = barkScales(rough, tile, vec2(0.034, 0.048), 1, 20);
  const flake = barkScales(rough.add(scale.random.xy), tile, vec2(0.013, 0.017), 0.9, 21);
  const split = barkFurrows(rough.add(scale.random.xy.mul(0.012)), tile, vec2(0.045, 0.08), 0.8, 0.25, 22);

  // A rim lifts in places and lies flat in others.
  const lifted = saturate(0.45 + field.middle.z - 0.4 * scale.offset.y);
  const rim = 1 - smoothstep(0, 0.6, scale.inside);
  const crack = 1 - smoothstep(0.1, 0.6, split.rise);
  const stack =
    0.36 * scale.height + 0.22 * rim * rim * lifted + 0.17 * flake.height - 0.2 * crack - 0.1 * scale.tucked * lifted;
  const height = 0.17 + stack + 0.12 * field.broad.x + 0.04 * field.fine.z + 0.014 * field.grit.x;

  const exposed = smoothstep(
    0,
    0.7,
    scale.height + 0.5 * (flake.height - 0.6) + 0.3 * field.broad.x + 0.15 * field.fine.y,
  );
  const outer = barkVary(vec3(0.15, 0.127, 0.105), scale.random.sub(0.5), 0.45);
  const worn = 1 + 0.35 * rim * rim * lifted + 0.15 * (1 - smoothstep(0, 0.3, flake.inside));
  const dirt = (1 - 0.65 * scale.tucked * lifted) * (1 - 0.15 * flake.tucked) * (1 - 0.55 * crack);
  const color = mix(vec3(0.115, 0.076, 0.052), outer, exposed).mul(worn * dirt);
  const albedo = barkVary(barkVary(color, flake.random.sub(0.5), 0.5), field.fine, 0.36);
  return barkWeather({ albedo, height, roughness: 0.88 - 0.08 * exposed }, field, exposed, 0.55, 0.45);
}

/** Long flat ribbons of fibre that cross at shallow angles and fray, silver outside and cinnamon within. */
export function redCedarBark(uv: Vec2, seed: number, metres: number): TileTexel {
  const field = barkField(uv, seed, metres);
  const tile = field.tile;
  const sway = field.at.add(vec2(field.broad.x * 0.007 + field.middle.x * 0.0016 + field.fine.x * 0.0005, 0));
  const furrow = barkFurrows(sway, tile, vec2(0.05, 0.5), 0.95, 0, 20);
  // Fibres follow their own ribbon.
  const combed = sway.add(vec2(furrow.across * 0.005, 0));
  const frayed = barkNoise(combed, tile, vec2(0.0025, 0.06), 23);
  const strip = barkScales(combed.add(vec2(0, frayed.y * 0.03)), tile, vec2(0.013, 0.17), 0.95, 24);
  const grain = combed.add(vec2(strip.offset.y * (strip.random.y - 0.5) * 0.014, 0)).add(strip.random.xz);
  const split = barkFurrows(grain, tile, vec2(0.008, 0.17), 0.9, 0.2, 25);
  const fibre = barkFractal(grain, tile, vec2(0.005, 0.08), 0.85, 28);

  const wall = smoothstep(-0.2, 1.6, furrow.rise);
  const crack = 1 - saturate(split.rise);
  const level = wall * (0.55 + 0.1 * furrow.ridge.z) + 0.3 * strip.height - 0.1 * crack;
  const height = 0.05 + level + 0.035 * fibre.x + 0.02 * field.fine.z + 0.05 * field.middle.z;

  const exposed = smoothstep(0.25, 0.8, level + 0.3 * (strip.random.z - 0.5) + 0.2 * field.broad.x + 0.1 * fibre.z);
  const color = mix(vec3(0.135, 0.074, 0.046), vec3(0.185, 0.152, 0.122), exposed);
  const dirt = (1 - 0.4 * strip.tucked) * (1 - 0.45 * crack) * (0.4 + 0.6 * smoothstep(0, 0.5, furrow.rise));
  const albedo = barkVary(barkVary(color, strip.random.sub(0.5), 0.4), fibre.add(field.fine.mul(0.5)), 0.4).mul(dirt);
  return barkWeather({ albedo, height, roughness: 0.88 - 0.1 * exposed }, field, exposed * 0.6, 0.5, 0.25);
}

/** Long plates between dark fissures, each a stack of jigsaw flakes that is orange where one has just fallen. */
export function pineBark(uv: Vec2, seed: number, metres: number): TileTexel {
  const field = barkField(uv, seed, metres);
  const tile = field.tile;
  const rough = field.at.add(field.middle.xy.mul(vec2(0.0035, 0.009))).add(field.fine.xy.mul(0.0014));
  const sheet = barkScales(rough, tile, vec2(0.015, 0.042), 0.9, 20);
  const crumb = barkScales(rough.add(sheet.random.xy), tile, vec2(0.0045, 0.011), 0.85, 21);
  const chipped = rough.add(vec2(field.broad.x * 0.009 + (sheet.random.x - 0.5) * 0.008, 0));
  const furrow = barkFurrows(chipped, tile, vec2(0.034, 0.2), 0.6, 0, 22);
  const block = barkBlocks(rough.add(vec2(0, sheet.random.y * 0.015)), tile, 0.075, furrow, 25);

  // A plate narrows towards its ends, and some have crumbled away.
  const ends = abs(block.along) * block.along * block.along;
  const edge = min(furrow.rise, 1.7) * (1 - 0.5 * ends) * (0.75 + 0.4 * block.random.x + 0.22 * field.broad.y);
  const wall = smoothstep(0, 1.15, edge);
  const level =
    wall * (0.56 + 0.2 * block.random.z + 0.22 * (sheet.height - 0.6)) + 0.08 * (1 - furrow.across * furrow.across);
  const exposed = smoothstep(0.72, 0.92, edge + 0.1 * field.fine.y + 0.3 * (sheet.height - 0.7));
  const crumbling = (0.11 - 0.08 * exposed) * (crumb.height - 0.5 + 0.4 * field.fine.z);
  const height = 0.1 + mix(level, barkTerraces(level, 7), 0.4) + 0.06 * exposed + crumbling + 0.008 * field.grit.x;

  const fresh = smoothstep(
    0.4,
    1,
    0.6 * sheet.random.z + 0.35 * block.random.y + 0.12 * crumb.random.z + 0.4 * field.broad.x,
  );
  const plate = barkVary(mix(vec3(0.19, 0.145, 0.112), vec3(0.26, 0.128, 0.062), fresh), sheet.random.sub(0.5), 0.5);
  const layers = barkNoise(vec2(level * metres, field.at.y), tile, vec2(metres / 12, 0.1), 26);
  const side = mix(vec3(0.075, 0.06, 0.04), vec3(0.16, 0.122, 0.082), smoothstep(-0.7, 0.7, layers.x));
  const split = (1 - smoothstep(0.1, 0.6, furrow.rise)) * smoothstep(0, 0.7, field.broad.x + 0.5 * field.middle.z);
  const newCork = mix(vec3(0.25, 0.095, 0.04), vec3(0.36, 0.24, 0.12), smoothstep(-0.3, 0.6, layers.y));
  const resin = barkSpots(rough, tile, vec2(0.09, 0.2), vec2(0.005, 0.06), 0.3, 27);
  let color = barkVary(barkVary(mix(side, newCork, split), crumb.random.sub(0.5), 0.7), field.fine, 0.4);
  color = mix(color, barkVary(barkVary(plate, crumb.random.sub(0.5), 0.25), field.fine, 0.15), exposed);
  color = mix(color, vec3(0.42, 0.35, 0.2), 0.8 * smoothstep(0.1, 0.5, resin.inside - abs(field.fine.x)));
  const albedo = color.mul((1 - 0.25 * sheet.tucked) * (1 + 0.2 * (1 - smoothstep(0, 0.2, sheet.inside))));
  return barkWeather({ albedo, height, roughness: 0.92 - 0.16 * exposed }, field, 0.9 - 0.5 * exposed, 0.75, 0.2);
}
