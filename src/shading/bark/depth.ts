/** Furrows with depth: ridges hide what lies behind them, from the eye and from the sun. */
import type { BarkMapping } from './mapping.ts';
import { barkRead, type BarkSample } from './bark.ts';
import { dot, max, mix, saturate, vec2, vec4, type Texture2D, type Vec2, type Vec3, type Vec4 } from '../gpu.ts';
import type { Sunlight, Surface, World } from '../stages.ts';

const VIEW_STEPS = 8;
const SUN_STEPS = 4;
/** The mesh's surface lies at this height, among the ridges' tops, so that they do not swim as the eye moves. */
const SURFACE_HEIGHT = 0.8;
const IN_ALPHA = /* @__PURE__ */ vec4(0, 0, 0, 1);
const IN_BLUE = /* @__PURE__ */ vec4(0, 0, 1, 0);

/** How far a ray moves over the tile as it climbs the whole relief. It fades out as the relief shrinks to a pixel. */
function slide(direction: Vec3, mapping: BarkMapping, reliefMetres: number, tileMetres: Vec2): Vec2 {
  const visible = saturate(reliefMetres / (2 * mapping.metresPerPixel) - 0.5);
  const run = vec2(dot(direction, mapping.tangent), dot(direction, mapping.bitangent));
  return run.mul((visible * reliefMetres) / max(dot(direction, mapping.normal), 0.3)).div(tileMetres);
}

function firstHit(uv: Vec2, shift: Vec2, mapping: BarkMapping, heights: Texture2D, channel: Vec4): Vec2 {
  let level = 1;
  let gap = 1 - dot(barkRead(heights, uv.add(shift.mul(1 - SURFACE_HEIGHT)), mapping), channel);
  for (let index = 0; index < VIEW_STEPS; index += 1) {
    const next = level - 1 / VIEW_STEPS;
    const nextGap = next - dot(barkRead(heights, uv.add(shift.mul(next - SURFACE_HEIGHT)), mapping), channel);
    level = mix(level, next, nextGap > 0 ? 1 : gap / (gap - nextGap + 1e-6));
    gap = nextGap;
    if (gap <= 0) break;
  }
  return uv.add(shift.mul(level - SURFACE_HEIGHT));
}

function withParallax(mapping: BarkMapping, shift: Vec2, heights: Texture2D, channel: Vec4): BarkMapping {
  if (dot(shift, shift) <= 0) return mapping;
  let otherUv = mapping.otherUv;
  if (mapping.overlap > 0) otherUv = firstHit(mapping.otherUv, shift, mapping, heights, channel);
  return { ...mapping, uv: firstHit(mapping.uv, shift, mapping, heights, channel), otherUv };
}

export function generatedBarkParallax(
  mapping: BarkMapping,
  surface: Surface,
  barkRelief: number,
  barkTileMetres: Vec2,
  barkColor: Texture2D,
): BarkMapping {
  return withParallax(mapping, slide(surface.view, mapping, barkRelief, barkTileMetres), barkColor, IN_ALPHA);
}

export function scannedBarkParallax(
  mapping: BarkMapping,
  surface: Surface,
  barkRelief: number,
  barkTileMetres: Vec2,
  barkPacked: Texture2D,
): BarkMapping {
  return withParallax(mapping, slide(surface.view, mapping, barkRelief, barkTileMetres), barkPacked, IN_BLUE);
}

function sunPastRidges(height: number, shift: Vec2, mapping: BarkMapping, heights: Texture2D, channel: Vec4): number {
  // Where patches meet, this one's ridges may not be the ones that show.
  const strength = saturate(1 - 1.2 * mapping.overlap);
  if (dot(shift, shift) * strength <= 0) return 1;
  let blocked = 0;
  for (let index = 1; index <= SUN_STEPS; index += 1) {
    const climb = 0.04 * index * index;
    const ridge = dot(barkRead(heights, mapping.uv.add(shift.mul(climb)), mapping), channel);
    blocked = max(blocked, (ridge - height - climb) / (0.04 + 0.25 * climb));
  }
  return 1 - strength * saturate(blocked);
}

export function generatedBarkShadow(
  sun: Sunlight,
  mapping: BarkMapping,
  bark: BarkSample,
  world: World,
  barkRelief: number,
  barkTileMetres: Vec2,
  barkColor: Texture2D,
): Sunlight {
  const shift = slide(world.toSun, mapping, barkRelief, barkTileMetres);
  return { ...sun, visibility: sun.visibility * sunPastRidges(bark.height, shift, mapping, barkColor, IN_ALPHA) };
}

export function scannedBarkShadow(
  sun: Sunlight,
  mapping: BarkMapping,
  bark: BarkSample,
  world: World,
  barkRelief: number,
  barkTileMetres: Vec2,
  barkPacked: Texture2D,
): Sunlight {
  const shift = slide(world.toSun, mapping, barkRelief, barkTileMetres);
  return { ...sun, visibility: sun.visibility * sunPastRidges(bark.height, shift, mapping, barkPacked, IN_BLUE) };
}
