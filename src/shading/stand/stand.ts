/** What planting does to a vertex. */
import { dot, floor, length, max, min, smoothstep, vec3, type Vec3 } from '../gpu.ts';
import { hashCell } from '../random.ts';
import type { Vertex, World } from '../stages.ts';
import { leafFlutter, trunkSway } from '../weather/wind.ts';

export interface StandWind {
  eye: Vec3;
  strength: number;
  /** The ground about the eye, as a plane: height = x·X + y + z·Z, with X and Z from the eye. */
  ground: Vec3;
  /** Metres from the eye by which a plant stands still. */
  range: number;
}

function standPoint(vertex: Vertex): Vec3 {
  const local = vertex.localPosition;
  return vertex.origin.add(vertex.axisX.mul(local.x)).add(vertex.axisY.mul(local.y)).add(vertex.axisZ.mul(local.z));
}

function windAt(root: Vec3, wind: StandWind): number {
  return wind.strength * (1 - smoothstep(0.7, 1, length(root.sub(wind.eye).xz) / wind.range));
}

/** Instances change places in their buffer as they are culled, so each is known by where it stands. */
export function identifyPlant(vertex: Vertex): Vertex {
  return { ...vertex, identity: floor(4194304 * hashCell(floor(vertex.origin.mul(2).add(0.37))).x) };
}

/** `flutter` is 1 for foliage and 0 for wood. */
export function swayPlant(vertex: Vertex, world: World, wind: StandWind, flutter: number): Vertex {
  const point = standPoint(vertex);
  const height = max(point.y - vertex.origin.y, 0);
  const sway = trunkSway(point, height, world.seconds).add(
    leafFlutter(point, world.seconds).mul(flutter * min(height, 1)),
  );
  return { ...vertex, offset: vertex.offset.add(sway.mul(windAt(vertex.origin, wind))) };
}

/** Carries what hangs on a limb along with it. */
export function swayWithTree(vertex: Vertex, world: World, wind: StandWind): Vertex {
  const away = vertex.origin.sub(wind.eye);
  const height = max(vertex.origin.y - dot(wind.ground, vec3(away.x, 1, away.z)), 0);
  const sway = trunkSway(vertex.origin, height, world.seconds).mul(windAt(vertex.origin, wind));
  return { ...vertex, offset: vertex.offset.add(sway) };
}
