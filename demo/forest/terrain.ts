import { surface, vertexOf } from '../stage/geometry.ts';
import type { Geometry, Vec3 } from '../stage/index.ts';
import { mix } from '../stage/maths.ts';
import { fractalNoise, noise, smoothstep } from './random.ts';

/** Metres across one repeat of the floor's texture. */
const TILE = 2.6;
const HALF_SIZE = 220;
const CLEARING = { x: -3, z: -23, radius: 16 };

/** Tints of the floor's texture. */
const LITTER: Vec3 = [0.8, 0.78, 0.66];
const MOSS: Vec3 = [0.55, 0.95, 0.36];
const TURF: Vec3 = [0.5, 1, 0.3];
const TRAIL: Vec3 = [1, 0.92, 0.85];
/** Stands in for undergrowth where none is planted. */
const FAR_GREEN: Vec3 = [0.16, 0.45, 0.16];

/** The trail runs along Z, through the clearing. */
export const trailX = (z: number): number => 2.2 * Math.sin(z / 6.5) + 0.12 * z;
export const fromTrail = (x: number, z: number): number => Math.abs(x - trailX(z));

/** 1 in the clearing and 0 in the forest. */
export function openness(x: number, z: number): number {
  const distance = Math.hypot(x - CLEARING.x, z - CLEARING.z) + 3 * noise(x / 9, z / 9);
  return smoothstep(CLEARING.radius + 3, CLEARING.radius - 3, distance);
}

export function groundHeight(x: number, z: number): number {
  const offTrail = fromTrail(x, z);
  // The trail runs gently down into the clearing, so that it can be seen from afar.
  const slope = 2.4 * smoothstep(-22, 26, z);
  const hills =
    slope +
    (3 * noise(x / 41 + 5.3, z / 41 + 1.7) + 0.8 * noise(x / 12, z / 12 + 9)) *
      (0.15 + 0.85 * smoothstep(2, 25, offTrail));
  const hummocks = 0.2 * noise(x / 2.3, z / 2.3) * smoothstep(0.4, 2, offTrail);
  const banks = 0.25 * smoothstep(0.3, 1.6, offTrail) + 2.2 * smoothstep(1, 22, offTrail);
  // The land rises all round, so that no horizon shows between the trunks.
  const rim = 16 * smoothstep(45, 170, Math.hypot(x, z));
  return hills + hummocks + banks + rim;
}

function tintAt(x: number, z: number): Vec3 {
  const floor = mix(LITTER, MOSS, smoothstep(-0.5, 0.1, fractalNoise(x / 3.5, z / 3.5)));
  const trodden = smoothstep(1.1, 0.4, fromTrail(x, z) + 0.3 * noise(x, z));
  return mix(mix(mix(floor, TURF, openness(x, z)), TRAIL, trodden), FAR_GREEN, smoothstep(35, 60, Math.hypot(x, z)));
}

/** Finest in the middle, where the views are. */
export function terrainGeometry(segments: number): Geometry {
  const spread = (share: number) => {
    const signed = 2 * share - 1;
    return HALF_SIZE * (0.16 * signed + 0.84 * signed ** 5);
  };
  const grid = surface(segments, segments, (u, v) => [spread(u), groundHeight(spread(u), spread(v)), spread(v)]);
  const points = Array.from({ length: grid.positions.length / 3 }, (_, i) => vertexOf(grid.positions, i));
  return {
    ...grid,
    uvs: points.flatMap(([x, , z]) => [x / TILE, z / TILE]),
    colours: points.flatMap(([x, , z]) => tintAt(x, z)),
  };
}
