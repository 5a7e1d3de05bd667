/** Broadleaf barks. Each function gives one point of a tile `metres` wide. */
import { barkBlocks, barkFractal, barkFurrows, barkScales, barkSpots } from './patterns.ts';
import { barkField, barkVary, barkWeather, type BarkField } from './weathering.ts';
import { abs, max, mix, saturate, smoothstep, vec2, vec3, type Vec2, type Vec3 } from '../gpu.ts';
import type { TileTexel } from '../texture/tile.ts';

/** Hard bark that cracks but does not shed: a net of ridges, checked across into blocks. */
function checkedBark(field: BarkField, ridgeSize: Vec2, blockLength: number, outer: Vec3, inner: Vec3): TileTexel {
  const tile = field.tile;
  const rough = field.at.add(field.middle.xy.mul(vec2(0.0028, 0.006))).add(field.fine.xy.mul(0.0012));
  const chip = barkScales(rough, tile, vec2(0.3, 0.55).mul(ridgeSize.x), 0.95, 20);
  const chipped = rough.add(vec2(field.broad.x * 0.013 + (chip.random.x - 0.5) * 0.22 * ridgeSize.x, 0));
  const furrow = barkFurrows(chipped, tile, ridgeSize, 0.78, 0, 21);
  const split = barkFurrows(chipped, tile, ridgeSize.mul(0.31), 0.8, 0.35, 24);
  const block = barkBlocks(rough.add(vec2(0, chip.random.y * 0.006)), tile, blockLength, furrow, 27);

  const wall = smoothstep(-0.5, 1.55, furrow.rise);
  const broken = (1 - smoothstep(0, 0.005, block.toBreak)) * saturate(0.4 + 1.2 * field.middle.z);
  const crack = 1 - saturate(split.rise);
  const crown = 0.6 + 0.17 * (1 - furrow.across * furrow.across) + 0.1 * field.middle.z;
  const top = crown + 0.17 * block.random.z + 0.1 * block.along * (block.random.y - 0.5) + 0.2 * (chip.height - 0.65);
  const level = wall * (top - 0.2 * broken - 0.17 * crack);
  const height = 0.03 + level + 0.06 * field.broad.y + 0.045 * field.fine.z + 0.012 * field.grit.x;

  const exposed = smoothstep(0.1, 0.6, level + 0.1 * field.fine.y);
  const color = mix(inner, barkVary(outer, block.random.zxy.sub(0.5), 0.3), exposed);
  const dirt = (1 - 0.12 * chip.tucked) * (1 - 0.2 * crack) * (0.45 + 0.7 * smoothstep(0, 0.9, level));
  const albedo = barkVary(barkVary(color, chip.random.sub(0.5), 0.45), field.fine, 0.36).mul(dirt);
  return { albedo, height, roughness: 0.92 - 0.1 * exposed };
}

/** Deep V-shaped fissures between grey ridges, broken into short blocks. */
export function oakBark(uv: Vec2, seed: number, metres: number): TileTexel {
  const field = barkField(uv, seed, metres);
  const texel = checkedBark(field, vec2(0.034, 0.14), 0.055, vec3(0.185, 0.16, 0.125), vec3(0.105, 0.07, 0.045));
  return barkWeather(texel, field, smoothstep(0.4, 0.7, texel.height), 0.6, 0.5);
}

/** Narrow, shallow ridges that interlace, grey-brown and always a little green. */
export function bigleafMapleBark(uv: Vec2, seed: number, metres: number): TileTexel {
  const field = barkField(uv, seed, metres);
  const texel = checkedBark(field, vec2(0.02, 0.11), 0.12, vec3(0.18, 0.143, 0.102), vec3(0.11, 0.068, 0.042));
  return barkWeather(texel, field, smoothstep(0.4, 0.7, texel.height), 0.8, 0.3);
}

/** Thin, smooth and grey, with warty lenticels, under a map of white crust lichens that meet in dark lines. */
export function redAlderBark(uv: Vec2, seed: number, metres: number): TileTexel {
  const field = barkField(uv, seed, metres);
  const tile = field.tile;
  const rough = field.at.add(field.fine.xy.mul(0.0012));
  const lobed = rough.add(field.middle.xy.mul(0.011)).add(field.fine.yz.mul(0.002)).add(field.broad.xy.mul(0.02));
  const patch = barkScales(lobed, tile, vec2(0.085, 0.045), 0.95, 20);
  const young = barkSpots(lobed, tile, vec2(0.055, 0.04), vec2(0.022, 0.014), 0.5, 21);
  const lenticel = barkSpots(rough, tile, vec2(0.02, 0.012), vec2(0.006, 0.0022), 0.6, 22);
  const scar = barkSpots(rough.add(field.middle.xy.mul(0.004)), tile, vec2(0.16, 0.11), vec2(0.05, 0.011), 0.4, 23);
  const split = barkFurrows(rough.add(field.middle.xy.mul(0.003)), tile, vec2(0.016, 0.035), 0.7, 0.55, 24);
  const wrinkle = barkFractal(field.at, tile, vec2(0.07, 0.011), 0.7, 27);

  const wart = smoothstep(0, 0.6, lenticel.inside);
  const scarred = smoothstep(-0.3, 0.5, scar.inside + 0.4 * field.fine.z);
  const crack = (1 - smoothstep(0.3, 0.75, split.rise)) * smoothstep(-0.2, 0.6, field.broad.y);
  const crusted =
    smoothstep(0.18, 0.3, patch.height) *
    smoothstep(
      -0.8,
      0.3,
      field.middle.z * 0.7 + 0.7 * field.fine.x + 0.3 * field.grit.y + patch.random.x - 0.3 + 0.6 * field.broad.y,
    );
  const height =
    0.5 +
    0.16 * field.broad.x +
    0.05 * field.middle.z +
    0.09 * wrinkle.x +
    0.18 * wart -
    0.3 * crack +
    scarred * (0.15 + 0.2 * field.fine.y) +
    0.03 * crusted +
    0.05 * field.fine.z +
    0.025 * field.grit.x;

  const skin = barkVary(vec3(0.14, 0.13, 0.105), wrinkle, 0.3);
  const crust = mix(vec3(0.22, 0.222, 0.18), vec3(0.4, 0.395, 0.35), smoothstep(0.1, 0.9, patch.random.z));
  let color = mix(skin, crust.mul(1.08 - 0.3 * patch.inside), crusted).mul(
    1 - 0.4 * patch.random.y * patch.tucked * patch.tucked * patch.tucked,
  );
  color = mix(color, vec3(0.36, 0.37, 0.32), 0.8 * smoothstep(0, 0.15, young.inside) * young.random.x);
  color = mix(color, vec3(0.13, 0.1, 0.07), 0.7 * wart);
  color = mix(color, vec3(0.055, 0.045, 0.036), 0.85 * max(scarred, crack));
  const albedo = barkVary(barkVary(color, field.fine, 0.3), wrinkle.yzx, 0.2);
  return barkWeather({ albedo, height, roughness: 0.68 + 0.2 * max(crusted, scarred) }, field, 0.5, 0.45, 0.3);
}

/** White paper that peels in bands round the stem, with dark dashes of lenticels and black, corky diamonds. */
export function birchBark(uv: Vec2, seed: number, metres: number): TileTexel {
  const field = barkField(uv, seed, metres);
  const tile = field.tile;
  const band = barkFractal(field.at, tile, vec2(0.25, 0.03), 0.8, 20);
  const level = field.at.add(vec2(0, field.broad.x * 0.004 + field.middle.x * 0.0009 + field.fine.x * 0.0005));
  const torn = level.add(vec2(band.y * 0.04 + field.fine.y * 0.006, 0));
  const paper = barkScales(torn, tile, vec2(0.14, 0.022), 1, 24);
  const lenticel = barkSpots(level, tile, vec2(0.04, 0.008), vec2(0.018, 0.0017), 0.6, 25);
  const dash = barkSpots(torn.add(field.fine.yz.mul(0.0015)), tile, vec2(0.1, 0.035), vec2(0.04, 0.005), 0.45, 26);
  const burst = barkSpots(level.add(vec2(band.y * 0.018, 0)), tile, vec2(0.25, 0.33), vec2(0.075, 0.15), 0.5, 27);
  const cork = barkScales(field.at.add(field.fine.xy.mul(0.002)), tile, vec2(0.008, 0.016), 0.9, 28);

  const diamond = 1 - abs(burst.offset.x) * 1.2 - abs(burst.offset.y);
  // Rough belts run part of the way round, where the paper has burst.
  const belt = 0.55 * band.z + 0.5 * field.broad.y + 0.15 * field.fine.y - 0.5;
  const corky = smoothstep(
    0,
    0.14,
    max(max(diamond, dash.inside - 0.15), belt) + 0.25 * field.middle.z + 0.25 * (cork.random.x - 0.5),
  );
  const pore = smoothstep(0, 0.5, lenticel.inside + 0.3 * field.fine.z);
  const peeled = 1 - smoothstep(0.08, 0.16, paper.height);
  const curl = (1 - smoothstep(0, 0.12, paper.inside)) * smoothstep(0.4, 0.9, paper.random.x);
  const smooth =
    0.5 + 0.1 * field.broad.x + 0.05 * band.x + 0.06 * paper.height + 0.07 * curl + 0.04 * pore + 0.012 * field.fine.z;
  const fissure = (1 - smoothstep(0, 0.35, abs(burst.offset.x + 0.2 * field.middle.x))) * saturate(2 * diamond);
  const height = mix(smooth, 0.5 + 0.3 * cork.height - 0.55 * fissure + 0.05 * field.fine.z, corky);

  const white = barkVary(barkVary(vec3(0.5, 0.485, 0.44), paper.random.sub(0.5), 0.16), band, 0.13);
  const soiled = smoothstep(
    -0.3,
    1.1,
    0.6 * band.z + 0.5 * field.broad.y + 0.4 * field.fine.y + 0.2 * field.grit.y + 0.45 * saturate(diamond + 0.9),
  );
  let color = mix(
    mix(white, vec3(0.5, 0.38, 0.27), 0.6 * peeled * saturate(0.4 + field.broad.x)),
    vec3(0.2, 0.195, 0.165),
    0.85 * soiled,
  );
  color = mix(
    color.mul(1 - 0.45 * paper.tucked * paper.tucked * saturate(field.middle.y)),
    vec3(0.12, 0.085, 0.06),
    pore * (0.45 + 0.5 * lenticel.random.x),
  );
  const albedo = mix(color, barkVary(vec3(0.045, 0.04, 0.035), cork.random.sub(0.5), 1.2), corky);
  const plain: TileTexel = { albedo, height, roughness: mix(0.6, 0.92, max(corky, pore)) };
  const aged = barkWeather(plain, field, 0.5 * corky, 0.3, 0.3);
  return { ...aged, albedo: mix(albedo, aged.albedo, 0.35 + 0.65 * corky) };
}
