/**
 * The limbs of any tree mesh, from its shape alone. Each shell is cut into rings of equal surface distance from its
 * base; chains of rings are limbs. Apart from a heap and a sort, time and memory are linear in the triangles.
 */
import { cross, dot, length, vec3, type Vec3 } from '../../shading/gpu.ts';
import { findBase, UP } from './base.ts';
import { surfaceDistance } from './distance.ts';
import { findJoints, type Joint } from './joints.ts';
import { findShells, setVector, vectorAt, weld, type Shell, type WeldedMesh } from './mesh.ts';
import { cutRings, type RingScratch } from './rings.ts';
import { perpendicular, stationAt, traceSpines, type Spine } from './spine.ts';
import type { Geometry, Point } from '../../core/part.ts';
import type { Work } from '../../core/slices.ts';
import { eachItem } from '../../core/steps.ts';

/** A straight stretch of one limb, from its base towards its tip. */
export interface LimbSegment {
  /** Segments of one limb share this number and follow each other. Limb 0 is the trunk. */
  limb: number;
  start: Point;
  end: Point;
  startRadius: number;
  endRadius: number;
}

/** In the mesh's own space times the scale given. A vertex on no limb, as on a flat card, has a radius of zero. */
export interface Limbs {
  /** XYZ a vertex: the unit direction of its limb, towards the tip. */
  axes: Float32Array;
  /** Each vertex's distance from its limb's centre line. */
  radii: Float32Array;
  /** Radians round the axis, anticlockwise seen from the tip. Zero is on top, where a limb starts. */
  angles: Float32Array;
  /** Distance from the root, over the surface. */
  distances: Float32Array;
  /** The part of `distances` that runs with `mainAxis`, which is what stretching the tree lengthens. */
  uprights: Float32Array;
  /** How far a vertex stands off the limb that its own grows from, in its own limb's radii. */
  clearances: Float32Array;
  /** That parent's normal at the joint, as the sine of its lean from the limb's axis towards angle zero. */
  leans: Float32Array;
  /** The trunk runs most nearly along X (0), Y (1) or Z (2). */
  mainAxis: number;
  segments: LimbSegment[];
}

/** The clearance of a limb that grows from no other. */
const CLEAR = 100;
/** A segment is at least this many radii long, and so about straight. */
const SEGMENT_RADII = 3;

const toPoint = ({ x, y, z }: Vec3): Point => [x, y, z];

/** Carries angle zero along the limb without twist, and adds up its upright distance. */
function orient(spine: Spine, joint: Joint | undefined, mainAxis: number): void {
  const { axis } = spine.stations.at(0);
  let top = perpendicular(joint && dot(joint.normal, axis) < 0.98 ? joint.normal : UP, axis);
  if (top.y < 0) top = top.mul(-1);
  let upright = spine.stem ? stationAt(spine.stem, spine.start).upright : 0;
  for (const [index, station] of spine.stations.toArray().entries()) {
    const step = toPoint(station.axis)[mainAxis] ** 2 * spine.spacing;
    top = perpendicular(top, station.axis);
    spine.stations.set(index, { ...station, top, upright: upright + step / 2 });
    upright += step;
  }
}

function segmentsOf(spine: Spine, limb: number): LimbSegment[] {
  const { stations, start, spacing } = spine;
  const segments: LimbSegment[] = [];
  let from = stationAt(spine, start);
  const tip = stationAt(spine, start + stations.length * spacing);
  for (const to of [...stations.toArray().slice(1, -1), tip]) {
    if (length(to.centre.sub(from.centre)) < SEGMENT_RADII * from.radius && to !== tip) continue;
    const [startRadius, endRadius] = [from.radius, to.radius];
    segments.push({
      limb,
      start: segments.at(-1)?.end ?? toPoint(from.centre),
      end: toPoint(to.centre),
      startRadius,
      endRadius,
    });
    from = to;
  }
  return segments;
}

interface Skeleton {
  /** Stems come before their forks. */
  spines: Spine[];
  /** For each point: its limb, and how far it is from its shell's base. */
  spineAt: (Spine | undefined)[];
  distance: Float64Array;
}

function* findSkeleton(mesh: WeldedMesh): Work<Skeleton> {
  const tubes: Shell[] = [];
  const sources: number[] = [];
  for (const [index, shell] of (yield* findShells(mesh)).entries()) {
    const base = yield* findBase(mesh, shell, index === 0);
    if (base.length) tubes.push(shell);
    yield* eachItem(base, (point) => sources.push(point));
  }
  const distance = yield* surfaceDistance(mesh, sources);
  const spines = new Set<Spine>();
  const spineAt: Skeleton['spineAt'] = [];
  const scratch: RingScratch = { ringOf: [], starts: new Int32Array(mesh.corners.length / 3) };
  yield* eachItem(distance, () => (spineAt.push(undefined), scratch.ringOf.push(undefined)));
  for (const shell of tubes) {
    const spineOf = yield* traceSpines(yield* cutRings(mesh, shell, distance, scratch));
    for (const spine of spineOf.values()) spines.add(spine);
    // A shell's rings are let go at once, while they are still cheap to collect.
    yield* eachItem(shell.triangles, (triangle) => {
      for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        const point = mesh.corners[corner];
        spineAt[point] ??= spineOf.get(scratch.ringOf[point]!);
        scratch.ringOf[point] = undefined;
      }
    });
  }
  return { spines: [...spines], spineAt, distance };
}

/** `findingLimbs` is the same, but once for each geometry and off the main thread. */
export function* analyseLimbs(geometry: Geometry, scale: Point = [1, 1, 1]): Work<Limbs> {
  const mesh = yield* weld(geometry, scale);
  const { spines, spineAt, distance } = yield* findSkeleton(mesh);
  const joints = yield* findJoints(spines);
  const trunk = toPoint(spines[0]?.stations.toArray().reduce((sum, { axis }) => sum.add(axis), vec3(0)) ?? UP).map(
    Math.abs,
  );
  const mainAxis = trunk.indexOf(Math.max(...trunk));
  // A loose tube counts its distance from the root as the crow flies.
  const headStarts = new Map<Spine, number>();
  const segments: LimbSegment[] = [];
  for (const [limb, spine] of spines.entries()) {
    orient(spine, joints.get(spine), mainAxis);
    const fromRoot = length(spine.stations.at(0).centre.sub(spines[0].stations.at(0).centre));
    headStarts.set(spine, spine.stem ? headStarts.get(spine.stem)! : fromRoot);
    segments.push(...segmentsOf(spine, limb));
    yield;
  }

  const floats = (size = 1): Float32Array => new Float32Array(size * mesh.pointOf.length);
  const limbs: Limbs = {
    axes: floats(3),
    radii: floats(),
    angles: floats(),
    distances: floats(),
    uprights: floats(),
    clearances: floats().fill(CLEAR),
    leans: floats(),
    mainAxis,
    segments,
  };
  yield* eachItem(mesh.pointOf, (point, vertex) => {
    const spine = spineAt[point];
    if (!spine) return setVector(limbs.axes, vertex, UP);
    const position = vectorAt(mesh.points, point);
    // Above a buttress or a bend the rings are wavy, and bands of bark must not be.
    const rough = stationAt(spine, distance[point]);
    const along = distance[point] + dot(position.sub(rough.centre), rough.axis);
    const { centre, axis, top, upright } = stationAt(spine, along);
    const away = position.sub(centre);
    const [x, y] = [dot(away, top), dot(away, cross(axis, top))];
    setVector(limbs.axes, vertex, axis);
    limbs.radii[vertex] = Math.hypot(x, y);
    limbs.angles[vertex] = Math.atan2(y, x);
    limbs.distances[vertex] = along + headStarts.get(spine)!;
    limbs.uprights[vertex] = upright;
    const joint = joints.get(spine);
    if (!joint) return;
    const base = spine.stations.at(0);
    const above = dot(position.sub(joint.centre), joint.normal) - joint.parentRadius;
    // A limb that curls back has still left its parent.
    const travelled = (distance[point] - spine.start) / 4 - joint.parentRadius;
    limbs.clearances[vertex] = Math.max(above, travelled) / Math.max(base.radius, 0.01 * joint.parentRadius);
    limbs.leans[vertex] = dot(joint.normal, base.top);
  });
  return limbs;
}
