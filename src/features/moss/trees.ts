/** Sorts a scene's limbs into trees, whether a mesh holds one tree, many, or a part of one. */
import { scaleOf } from '../../core/maths.ts';
import { remember } from '../../core/remember.ts';
import type { Placement } from '../../scene/placements.ts';
import { dot, length, mix, saturate, vec3, type Vec3 } from '../../shading/gpu.ts';
import { boundsOf } from '../../core/bounds.ts';
import type { Work } from '../../core/slices.ts';
import { eachItem, sorted } from '../../core/steps.ts';
import { findingLimbs } from '../../scene/limbs/find.ts';
import { partingPlant } from '../../scene/roles/foliage.ts';
import type { Geometry, Look, Point } from '../../core/part.ts';

/** A straight piece of wood. */
export interface Stick {
  start: Vec3;
  end: Vec3;
  radius: number;
}

/** A stick from a limb's base to its tip, as thick as its base. */
interface Limb extends Stick {
  sticks: Stick[];
}

/** Limbs of one geometry that belong together, in the mesh's own space. The first is the thickest. */
type Stem = Limb[];

/** One stem where it stands. */
interface PlacedStem extends Stick {
  stem: Stem;
  matrix: Float32Array;
  /** From the mesh's radii to metres. */
  girth: number;
  name: string;
}

/** A tree or a log, in world axes and in metres. Its stick is its trunk. */
export interface Tree extends Stick {
  /** The ground under `start`. */
  rootY: number;
  parts: PlacedStem[];
}

export interface Body extends Pick<Placement, 'geometry' | 'transforms' | 'name'> {
  /** Its material's look, if the geometry holds foliage too. */
  plant?: Look;
}

/** Above this, a mesh is taken as one lump: finding its limbs would keep its moss waiting for many seconds. */
const MAX_TRIANGLES = 500_000;

/** The rest are twigs. */
const MAX_LIMBS = 160;

/** Few, since each is tried against every limb of the trees about it. */
const STICKS_A_STEP = 8;

const apart = (a: Vec3, b: Vec3): number => Math.sqrt((a.x - b.x) ** 2 + (a.z - b.z) ** 2);
export const lengthOf = ({ start, end }: Stick): number => length(end.sub(start));
export const isLying = (stick: Stick): boolean => Math.abs(stick.end.y - stick.start.y) < 0.5 * lengthOf(stick);

function place(point: Vec3, m: ArrayLike<number>, metresPerUnit: number): Vec3 {
  const row = (i: number): number => m[i] * point.x + m[4 + i] * point.y + m[8 + i] * point.z + m[12 + i];
  return vec3(row(0), row(1), row(2)).mul(metresPerUnit);
}

function placeStick({ start, end, radius }: Stick, matrix: Float32Array, girth: number, metresPerUnit: number): Stick {
  return { start: place(start, matrix, metresPerUnit), end: place(end, matrix, metresPerUnit), radius: radius * girth };
}

/** What a matrix does to a trunk's thickness. One that stretches a tube stretches it along its length. */
const girthOf = (matrix: Float32Array): number => scaleOf(matrix).toSorted((a, b) => a - b)[1];

function touches({ start, radius }: Stick, other: Stick): boolean {
  const run = other.end.sub(other.start);
  const nearest = mix(other.start, other.end, saturate(dot(start.sub(other.start), run) / (dot(run, run) || 1)));
  return length(start.sub(nearest)) < 1.3 * other.radius + radius;
}

/** It starts in or above a thicker trunk, where no ground could be. */
function growsFrom(stick: Stick, trunk: Stick): boolean {
  const away = apart(stick.start, trunk.start);
  const above = stick.start.y - trunk.start.y;
  return touches(stick, trunk) || (stick.radius < 0.7 * trunk.radius && above > away + 2 * stick.radius);
}

/** Thickest first, each stick joins the nearest group that `claims` it, or starts one. */
function* gather<Item extends Stick>(
  items: Item[],
  reach: number,
  claims: (group: Item[], item: Item) => boolean,
): Work<Item[][]> {
  const cells = new Map<number, Item[][]>();
  const cellOf = ({ x, z }: Vec3, shift: number): number =>
    (Math.floor(x / reach) + (shift % 3) - 1) * 1_000_003 + Math.floor(z / reach) + Math.floor(shift / 3) - 1;
  const join = (item: Item): void => {
    let nearest: Item[] | undefined;
    let least = reach;
    for (let shift = 0; shift < 9; shift++) {
      for (const group of cells.get(cellOf(item.start, shift)) ?? []) {
        const away = apart(item.start, group[0].start);
        if (away < least && claims(group, item)) [nearest, least] = [group, away];
      }
    }
    if (nearest) nearest.push(item);
    else remember(cells, cellOf(item.start, 4), () => []).push([item]);
  };
  yield* eachItem(yield* sorted(items, (a, b) => b.radius - a.radius || a.start.y - b.start.y), join, STICKS_A_STEP);
  return [...cells.values()].flat();
}

function* limbsOf(geometry: Geometry, scale: Point, girth: number): Work<Limb[]> {
  const limbs = new Map<number, Limb>();
  const { segments } = yield* findingLimbs(geometry, scale);
  yield* eachItem(segments, ({ limb, start, end, startRadius, endRadius }) => {
    // A segment starts where the last one ended, and sharing that point halves what the garbage collector must copy.
    const from = limbs.get(limb)?.end ?? vec3(...start).div(vec3(...scale));
    const to = vec3(...end).div(vec3(...scale));
    const stick = { start: from, end: to, radius: (startRadius + endRadius) / 2 / girth };
    const whole = remember(limbs, limb, () => ({ ...stick, sticks: [] }));
    whole.sticks.push(stick);
    whole.end = to;
  });
  return [...limbs.values()].filter((limb) => limb.radius > 0 && lengthOf(limb) > 0);
}

/** A sheet, or anything else with no limbs, as one upright post. */
function lumpOf(geometry: Geometry, matrix: Float32Array): Stem {
  const { low, high, centre, radius } = boundsOf(geometry);
  const rises = [matrix[1], matrix[5], matrix[9]];
  const up = rises.map(Math.abs).indexOf(Math.max(...rises.map(Math.abs)));
  const [start, end] = (rises[up] > 0 ? [low, high] : [high, low]).map((side) => {
    const [x, y, z] = centre.with(up, side[up]);
    return vec3(x, y, z);
  });
  return [{ start, end, radius: radius / 10, sticks: [] }];
}

/** Judged as the first instance stands. */
function* findStems({ geometry, transforms: matrix, plant }: Body): Work<Stem[]> {
  const triangles = (geometry.indices?.length ?? geometry.positions.length / 3) / 3;
  if (triangles > MAX_TRIANGLES) return [lumpOf(geometry, matrix)];
  const wood = plant ? (yield* partingPlant(geometry, plant))[0] : geometry;
  const girth = girthOf(matrix);
  const placed = (stick: Stick): Stick => placeStick(stick, matrix, girth, 1);
  const limbs: (Stick & { limb: Limb })[] = [];
  yield* eachItem(
    yield* limbsOf(wood, scaleOf(matrix), girth),
    (limb) => {
      const { start, end, radius } = placed(limb);
      limbs.push({ start, end, radius, limb });
    },
    STICKS_A_STEP,
  );
  if (!limbs.length) return [lumpOf(geometry, matrix)];
  const reach = 1.5 * limbs.reduce((longest, limb) => Math.max(longest, lengthOf(limb)), 0);
  const groups = yield* gather(limbs, reach, (group, limb) => {
    if (limb.radius < 0.25 * group[0].radius || growsFrom(limb, group[0])) return true;
    return group.some(
      (other) =>
        touches(limb, { start: other.start, end: other.end, radius: lengthOf(other) / 2 }) &&
        other.limb.sticks.some((stick) => touches(limb, placed(stick))),
    );
  });
  return groups.map((group) => group.map(({ limb }) => limb));
}

const stems = new WeakMap<Geometry, { plant?: Look; found: Stem[] }>();
/** How far from a trunk's foot another mesh may start and still be its branch, in metres. */
const BRANCH_REACH = 3;

/** It reads `bodies` as it goes, so leave them as they are until it ends. */
export function* findingTrees(bodies: readonly Body[], metresPerUnit: number): Work<Tree[]> {
  const placed: PlacedStem[] = [];
  for (const body of bodies) {
    for (let at = 0; at < body.transforms.length; at += 16) {
      const matrix = body.transforms.subarray(at, at + 16);
      // Games hide an instance by scaling it to nothing.
      if (!(Math.min(...scaleOf(matrix)) > 0)) continue;
      const girth = girthOf(matrix) * metresPerUnit;
      const { geometry, plant } = body;
      if (!stems.has(geometry) || !plant !== !stems.get(geometry)!.plant)
        stems.set(geometry, { plant, found: yield* findStems({ ...body, transforms: matrix }) });
      yield* eachItem(stems.get(geometry)!.found, (stem) => {
        const { start, end, radius } = placeStick(stem[0], matrix, girth, metresPerUnit);
        const [low, high] = start.y <= end.y ? [start, end] : [end, start];
        placed.push({ start: low, end: high, radius, stem, matrix, girth, name: body.name });
      });
    }
  }
  const trees: Tree[] = [];
  yield* eachItem(yield* gather(placed, BRANCH_REACH, ([trunk], stem) => growsFrom(stem, trunk)), (parts) => {
    const [{ start, end, radius }] = parts;
    trees.push({ start, end, radius, rootY: start.y - (isLying(parts[0]) ? radius : 0), parts });
  });
  return trees;
}

/** A tree's thicker limbs, trunk first, each as its sticks in the world. */
export function* limbsInWorld({ parts }: Tree, metresPerUnit: number): Generator<Stick[]> {
  for (const { stem, matrix, girth } of parts)
    for (const { sticks } of stem.slice(0, MAX_LIMBS))
      yield sticks.map((stick) => placeStick(stick, matrix, girth, metresPerUnit));
}

export function sameBodies(before: readonly Body[], after: readonly Body[]): boolean {
  const same = (a: Body, b: Body): boolean =>
    a.geometry === b.geometry && a.transforms === b.transforms && a.plant === b.plant;
  return before.length === after.length && before.every((body, i) => same(body, after[i]));
}
