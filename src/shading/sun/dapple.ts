/** Sun flecks with no shadow map: the light field's mean, broken up by a pattern, and the shadows of near trunks. */
import { fieldSun, type FieldSample } from '../light/field.ts';
import {
  abs,
  length,
  max,
  min,
  mix,
  sampleLevel,
  saturate,
  sin,
  smoothstep,
  sqrt,
  type Texture2D,
  type Vec2,
  type Vec3,
} from '../gpu.ts';
import { toSunSpace, type SunFrame } from './shadow.ts';
import type { Sunlight, Surface, World } from '../stages.ts';
import { angleAt } from '../weather/clock.ts';

/** The side of the pattern's tile, across the sun's rays. */
export const FLECK_TILE_METRES = 18;
/** Trunks are drawn this far from the focus, into a map with room for the focus to wander. */
export const TRUNK_REACH_METRES = 17;
export const TRUNK_MAP_METRES = 40;
/** How far a breeze moves a fleck. */
const SWAY_METRES = 0.06;

export interface DapplePlace {
  /** The centre of the trunks' map from the focus, in sun space. All of this is in metres. */
  trunkCentre: Vec3;
  metresPerUnit: number;
  /** Where the focus lies in the pattern's tile. */
  inTile: Vec2;
}

export interface Dapple {
  /** The square root of the share of the pattern that is lit sooner than this point. */
  rank: number;
  /** 1 where the flecks are lost to distance or to cloud. */
  blur: number;
  /** The light that near trunks leave. */
  trunks: number;
  /** The same as the field has it, which is taken out again so that no trunk is counted twice. */
  inField: number;
}

export function readDapple(
  surface: Surface,
  world: World,
  frame: SunFrame,
  place: DapplePlace,
  flecks: Texture2D,
  trunks: Texture2D,
): Dapple {
  const point = toSunSpace(frame, surface.position.sub(frame.focus)).mul(place.metresPerUnit);
  const across = point.xy.add(place.inTile);
  // Each axis sways by the other, which keeps areas, and so the mean. The waves repeat with the tile.
  const sway = sin(across.yx.mul((8 * Math.PI) / FLECK_TILE_METRES).add(angleAt(world.seconds, 1.4))).mul(SWAY_METRES);
  const perPixelX = abs(toSunSpace(frame, surface.stepX).xy);
  const perPixelY = abs(toSunSpace(frame, surface.stepY).xy);
  const footprint = length(perPixelX.add(perPixelY)) * place.metresPerUnit;

  const fromCentre = point.sub(place.trunkCentre);
  // Distance outside the nearest trunk's outline, that trunk's depth, and its shadow as the field blurs it.
  const trunk = sampleLevel(trunks, fromCentre.xy.div(TRUNK_MAP_METRES).add(0.5), 0);
  const gap = fromCentre.z - trunk.y;
  const counted = saturate(gap * 4) * saturate((TRUNK_REACH_METRES - length(point)) / 4);
  const penumbra = max(gap * frame.spread, 0.03) * 2;
  return {
    rank: sampleLevel(flecks, across.add(sway).div(FLECK_TILE_METRES), 0).x,
    blur: saturate(footprint * 2 - 0.3 + world.overcast),
    trunks: 1 - counted * saturate(0.5 - trunk.x / penumbra),
    inField: 1 - counted * trunk.z,
  };
}

/** Lights the `share` of the pattern that ranks first, with soft rims that leave the mean as it is. */
export function fleckLight(rank: number, share: number): number {
  const rim = 0.45 * (1 - share) + 0.001;
  const edge = sqrt(share / (1 + (rim * rim) / 5)) + 1e-6;
  return 1 - smoothstep(edge * (1 - rim), edge * (1 + rim), rank * 0.999);
}

export function dappleSunlight(sun: Sunlight, field: FieldSample, dapple: Dapple): Sunlight {
  const share = min(fieldSun(field) / dapple.inField, 1);
  return { ...sun, shadow: mix(fleckLight(dapple.rank, share), share, dapple.blur) * dapple.trunks, mapped: 1 };
}
