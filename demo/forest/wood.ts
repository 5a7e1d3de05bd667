import { surface } from '../stage/geometry.ts';
import type { Geometry, Vec3 } from '../stage/index.ts';
import { add, cross, mix, normalise, scale, subtract } from '../stage/maths.ts';
import { noise } from './random.ts';

/** A cross-section of a limb. */
export interface Ring {
  centre: Vec3;
  radius: number;
}

/** Metres of limb that one repeat of a bark photograph covers. */
const BARK_TILE = 1.3;

/** Skins a limb, with bark at its true size. `swell` multiplies the radius at a ring and an angle. */
export function tube(rings: readonly Ring[], sides: number, swell = (_ring: Ring, _angle: number) => 1): Geometry {
  const last = rings.length - 1;
  const run = normalise(subtract(rings[last].centre, rings[0].centre));
  const aside: Vec3 = Math.abs(run[1]) > 0.7 ? [1, 0, 0] : [0, 1, 0];
  const outward = (row: number, u: number) => {
    const axis = subtract(rings[Math.min(row + 1, last)].centre, rings[Math.max(row - 1, 0)].centre);
    const first = normalise(cross(axis, aside));
    return add(
      scale(first, Math.cos(2 * Math.PI * u)),
      scale(normalise(cross(first, axis)), Math.sin(2 * Math.PI * u)),
    );
  };
  const pointAt = (u: number, row: number) =>
    add(rings[row].centre, scale(outward(row, u), rings[row].radius * swell(rings[row], 2 * Math.PI * u)));
  const normalAt = (u: number, row: number) => {
    const along = subtract(pointAt(u, Math.min(row + 1, last)), pointAt(u, Math.max(row - 1, 0)));
    return normalise(cross(along, subtract(pointAt(u + 0.5 / sides, row), pointAt(u - 0.5 / sides, row))));
  };
  const grid = (valueAt: typeof pointAt) => surface(sides, last, (u, v) => valueAt(u, Math.round(v * last)));

  const repeats = Math.max(1, Math.round((2 * Math.PI * rings[0].radius) / BARK_TILE));
  let length = 0;
  const uvs = rings.flatMap(({ centre }, row) => {
    length += Math.hypot(...subtract(centre, rings[Math.max(row - 1, 0)].centre));
    return Array.from({ length: sides + 1 }, (_, side) => [(repeats * side) / sides, length / BARK_TILE]).flat();
  });
  return { ...grid(pointAt), normals: grid(normalAt).positions, uvs };
}

/** A standing trunk, which spreads into buttress roots and goes on below sloping ground. */
export function trunk(rings: readonly Ring[], seed: number): Geometry {
  const [foot, next] = rings;
  const girth = foot.radius;
  const lowRings = [-1.6, 0, 0.35, 0.8, 1.5, 2.6]
    .map((radii) => (radii * girth) / next.centre[1])
    .filter((share) => share < 0.9)
    .map((share) => ({ centre: mix(foot.centre, next.centre, share), radius: girth + (next.radius - girth) * share }));
  return tube([...lowRings, ...rings.slice(1)], girth > 0.3 ? 20 : 8, ({ centre }, angle) => {
    const buttress = 0.5 + 0.5 * Math.sin(5 * angle + seed + 1.3 * Math.sin(2 * angle + seed));
    const flare = Math.min(1.7, Math.exp(-centre[1] / (1.1 * girth)));
    return 1 + flare * (0.25 + 0.6 * buttress) + 0.06 * buttress;
  });
}

/** A fallen trunk along X, closed at both ends. */
export function log(length: number, radius: number): Geometry {
  const shares = [0.01, 0, 0.005, 0.12, 0.25, 0.4, 0.55, 0.7, 0.85, 0.995, 1, 0.99];
  const widths = [0.01, 0.7, 1, 1, 1, 1, 1, 1, 1, 1, 0.7, 0.01];
  const rings = shares.map((share, i): Ring => ({
    centre: [(share - 0.5) * length, 0, 0.15 * Math.sin(4 * share)],
    radius: radius * (1.1 - 0.3 * share) * widths[i],
  }));
  return tube(rings, 14, ({ centre }, angle) => 1 + 0.12 * noise(centre[0] + 2 * Math.cos(angle), 2 * Math.sin(angle)));
}
