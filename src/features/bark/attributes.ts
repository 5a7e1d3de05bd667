import { remember } from '../../core/remember.ts';
import { soon, type Work } from '../../core/slices.ts';
import { eachIndex } from '../../core/steps.ts';
import { findingLimbs } from '../../scene/limbs/find.ts';
import type { Geometry, Point } from '../../core/part.ts';

type Values = Float32Array[];

const ofFullMeshes = new WeakMap<Geometry, Values | Promise<Values>>();

/**
 * What `barkVertex` reads, in the mesh's own units so that any instance can scale it.
 *
 * A: the offset from the limb's centre line, which unlike an angle interpolates all the way round; then the distance
 * from the root, split into its parts with and across the trunk's direction.
 * B: clearance and lean at a joint; then twice the trunk's axis (0 to 2) plus how nearly the limb follows it (0 to 1).
 */
export function barkAttributes(geometry: Geometry, meshScale: Point): Values | Promise<Values> {
  const { simplified } = geometry;
  if (!simplified) return soon(measuringLimbs(geometry, meshScale));
  const full = remember(ofFullMeshes, simplified.geometry, (own) => barkAttributes(own, meshScale));
  const carry = (all: Values): Values => all.map((values) => simplified.carry(values, 4));
  return 'then' in full ? full.then(carry) : carry(full);
}

function* measuringLimbs(geometry: Geometry, meshScale: Point): Work<Values> {
  const sizes = meshScale.map((size) => Math.abs(size) || 1);
  const limbs = yield* findingLimbs(geometry, sizes as unknown as Point);
  const { mainAxis, radii, angles, distances, uprights } = limbs;
  const upright = sizes[mainAxis];
  const level = Math.sqrt((sizes[0] * sizes[1] * sizes[2]) / upright);
  const [a, b] = [new Float32Array(4 * radii.length), new Float32Array(4 * radii.length)];
  yield* eachIndex(radii.length, (vertex) => {
    const follows = limbs.axes[3 * vertex + mainAxis] ** 2;
    const radius = radii[vertex] / (Math.sqrt(level * upright) * (1 - follows) + level * follows);
    const at = 4 * vertex;
    a[at] = radius * Math.cos(angles[vertex]);
    a[at + 1] = radius * Math.sin(angles[vertex]);
    a[at + 2] = uprights[vertex] / upright;
    a[at + 3] = (distances[vertex] - uprights[vertex]) / level;
    b[at] = limbs.clearances[vertex];
    b[at + 1] = limbs.leans[vertex];
    b[at + 2] = 2 * mainAxis + follows;
  });
  return [a, b];
}
