import { cross, normalise, subtract } from '../../stage/maths.ts';
import { merge, surface } from '../../stage/geometry.ts';
import type { Geometry, Vec3 } from '../../stage/index.ts';

const SIGNS = [-1, 1];

/** A flat, convex polygon that faces away from `inside`. */
function facet(points: Vec3[], inside: Vec3): Geometry {
  const normal = normalise(cross(subtract(points[1], points[0]), subtract(points[2], points[0])));
  if (subtract(points[0], inside).reduce((sum, value, i) => sum + value * normal[i], 0) < 0)
    return facet(points.toReversed(), inside);
  return {
    positions: points.flat(),
    normals: points.flatMap(() => normal),
    indices: points.slice(2).flatMap((_, i) => [0, i + 1, i + 2]),
  };
}

/** A box with its edges planed off. `topCell` divides its top into a grid, to hold baked shade. */
export function chamferedBox(size: Vec3, centre: Vec3 = [0, 0, 0], chamfer = 0.0015, topCell = 0): Geometry {
  /** The corner with these signs, on the face across `axis`. */
  const corner = (signs: number[], axis: number): Vec3 =>
    size.map((side, i) => centre[i] + signs[i] * (side / 2 - (i === axis ? 0 : chamfer))) as never;
  const facets: Vec3[][] = [];
  for (const axis of [0, 1, 2]) {
    const at = (a: number, b: number, c: number, face = axis) =>
      corner(
        [0, 1, 2].map((i) => [a, b, c][(i + 3 - axis) % 3]),
        face % 3,
      );
    for (const a of SIGNS) {
      if (!(topCell && axis === 1 && a > 0)) facets.push([at(a, -1, -1), at(a, 1, -1), at(a, 1, 1), at(a, -1, 1)]);
      for (const b of SIGNS) {
        facets.push([at(a, b, -1), at(a, b, 1), at(a, b, 1, axis + 1), at(a, b, -1, axis + 1)]);
        if (!axis) for (const c of SIGNS) facets.push([0, 1, 2].map((face) => at(a, b, c, face)));
      }
    }
  }
  const parts = facets.map((points) => facet(points, centre));
  if (!topCell) return merge(parts);
  const [[left, y, back], [right, , front]] = [corner([-1, 1, -1], 1), corner([1, 1, 1], 1)];
  const [columns, rows] = [size[0], size[2]].map((side) => Math.ceil(side / topCell));
  const top = surface(columns, rows, (u, v) => [left + u * (right - left), y, back + v * (front - back)]);
  return merge([...parts, { ...top, normals: Array.from(top.positions, (_, i) => Number(i % 3 === 1)) }]);
}

/** A bowl that stands on the origin. Its profile runs from the middle of the inside, over the rim, to the foot. */
export function turnedBowl(radius: number, height: number, wall: number): Geometry {
  const arc = (from: number, to: number, steps: number, point: (angle: number) => number[]) =>
    Array.from({ length: steps }, (_, i) => point(from + ((to - from) * i) / steps));
  const outside = (inset: number) => (angle: number) => [
    (radius - inset) * Math.sin(angle) ** 0.8,
    height - wall / 2 - (height - wall / 2 - inset - 0.003) * Math.cos(angle),
  ];
  const rim = (angle: number) => [
    radius - (wall / 2) * (1 + Math.cos(angle)),
    height + (wall / 2) * (Math.sin(angle) - 1),
  ];
  const profile = [
    ...arc(0, Math.PI / 2, 28, outside(wall)),
    ...arc(0, Math.PI, 8, rim),
    ...arc(Math.PI / 2, 0.3, 24, outside(0)),
    [0.4 * radius, 0],
    [0, 0],
  ];
  const columns = 96;
  const bowl = surface(columns, profile.length - 1, (u, v) => {
    const [r, y] = profile[Math.round(v * (profile.length - 1))];
    return [r * Math.sin(2 * Math.PI * u), y, r * Math.cos(2 * Math.PI * u)];
  });
  // The last column is the first, so that the normals close smoothly.
  const indices = Array.from(bowl.indices, (at) => (at % (columns + 1) === columns ? at - columns : at));
  return { positions: bowl.positions, indices };
}

/**
 * What a saw leaves of a log that lies along X and starts at the origin. The saw plane crosses the pith at `reach`,
 * and leans back by `lean` radians from square.
 */
export function sawnLog(radius: number, reach: number, lean: number): Geometry {
  const [columns, rows] = [64, 24];
  const rim = (u: number, along: number): Vec3 => {
    const angle = 2 * Math.PI * u;
    const [y, z] = [radius * Math.cos(angle), -radius * Math.sin(angle)];
    return [along * Math.max(reach - y * Math.tan(lean), 0.002), y, z];
  };
  const side = surface(columns, rows, (u, v) => rim(u, 1 - v));
  const normals = surface(columns, rows, (u) => normalise([0, rim(u, 0)[1], rim(u, 0)[2]])).positions;
  const end = (along: number) =>
    facet(
      Array.from({ length: columns }, (_, i) => rim(i / columns, along)),
      [0.001, 0, 0],
    );
  return merge([
    { positions: side.positions, indices: Array.from(side.indices).toReversed(), normals },
    end(0),
    end(1),
  ]);
}

/** A toothed strip along Z, with its teeth down. */
export function sawBlade(length: number, height: number): Geometry {
  const points = 120;
  return surface(points, 1, (u, v) => {
    const tooth = Math.round(u * points) % 2 ? 0.005 : 0;
    return [0, v ? tooth - height / 2 : height / 2, (u - 0.5) * length];
  });
}
