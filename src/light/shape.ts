/** A mesh reduced, once, to what the field needs of it. */
import { fraction } from './grid.ts';
import type { Occluder } from './scene.ts';
import { FINEST_BLOCK, measureSilhouettes, type Silhouette } from './silhouette.ts';
import { IDENTITY, Triangles } from './triangles.ts';
import { TriangleTree } from './walls/tree.ts';

/** Floats in a point: position, coverage, then the four of `Triangles.optics`. */
export const POINT = 8;
/** A mesh that needs more points than this is sampled afresh for each window, where most of it is out of range. */
const MAX_KEPT_POINTS = 1 << 17;
const MIN_KEPT_POINTS = 512;
/** Each kept set of points is this much larger than the last. */
export const SET_SIZE_RATIO = 1.3;
const PIXELS = [64, 256];

/** A rectangle of the world. */
export interface Window {
  centreX: number;
  centreZ: number;
  /** Half its width along each axis. */
  reachX: number;
  reachZ: number;
}

interface KeptPoints {
  points: Float32Array;
  /** Their mean coverage, which is under 1 where alpha blends. */
  meanAlpha: number;
}

function totalCoverage(points: Float32Array): number {
  let total = 0;
  for (let at = 3; at < points.length; at += POINT) total += points[at];
  return total;
}

export class Shape {
  readonly triangles: Triangles;
  /** Least XYZ, then greatest. */
  readonly bounds = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  readonly area: number = 0;
  /** What it encloses, were it closed. The sign tells which way its triangles wind. */
  readonly volume: number = 0;
  /** Its material lets light through, or is cut out. */
  readonly leafy: boolean;
  private readonly measured: Silhouette[][] = [];
  private readonly kept: KeptPoints[] = [];
  private covered?: number;
  private sorted?: TriangleTree;

  constructor({ name, geometry, look }: Occluder) {
    const triangles = (this.triangles = new Triangles(geometry, look));
    for (let triangle = 0; triangle < triangles.count; triangle++) {
      triangles.select(triangle);
      this.area += triangles.area();
      for (let axis = 0; axis < 3; axis++) {
        this.bounds[axis] = Math.min(this.bounds[axis], triangles.least(axis));
        this.bounds[axis + 3] = Math.max(this.bounds[axis + 3], triangles.most(axis));
      }
    }
    if (!Number.isFinite(this.area)) {
      throw new Error(`oldgrowth: mesh "${name}" has a vertex that is NaN, infinite or missing. Repair or exclude it.`);
    }
    this.leafy = !!look.diffuseTransmission || look.alphaMode !== 'opaque';
    for (let triangle = 0; !this.leafy && triangle < triangles.count; triangle++) {
      triangles.select(triangle);
      for (let axis = 0; axis < 3; axis++) {
        const height = triangles.corners[axis] - (this.bounds[axis] + this.bounds[axis + 3]) / 2;
        this.volume += (triangles.shadowArea((axis + 1) % 3, (axis + 2) % 3) * height) / 3;
      }
    }
  }

  get tree(): TriangleTree {
    return (this.sorted ??= new TriangleTree(this.triangles));
  }

  /** Good for cells of this width, in the mesh's units. Coarse cells need only a quick look. */
  silhouettes(cell: number): Silhouette[] {
    const { bounds } = this;
    const size = Math.max(bounds[3] - bounds[0], bounds[4] - bounds[1], bounds[5] - bounds[2]);
    const fine = +(cell < (size * FINEST_BLOCK) / PIXELS[0]);
    return (this.measured[fine] ??= measureSilhouettes(this.triangles, bounds, PIXELS[fine], !this.leafy));
  }

  /** The share of its area that alpha leaves standing. */
  get coverage(): number {
    if (this.covered === undefined) {
      this.covered = totalCoverage(this.sample(this.area / 4096)) / 4096;
    }
    return this.covered;
  }

  /** At least `count` even samples of the whole mesh, less those that alpha removes; undefined if that is too many. */
  points(count: number): KeptPoints | undefined {
    if (count * this.coverage > MAX_KEPT_POINTS) return undefined;
    // Sets come in fixed sizes, so that what an instance gets does not depend on what others have asked for.
    const power = Math.ceil(Math.log(Math.max(count, MIN_KEPT_POINTS)) / Math.log(SET_SIZE_RATIO));
    if (!this.kept[power]) {
      const points = this.sample(this.area / SET_SIZE_RATIO ** power);
      this.kept[power] = { points, meanAlpha: (totalCoverage(points) * POINT) / points.length };
    }
    return this.kept[power];
  }

  /** One point for each `areaPerPoint` of the transformed surface, in the order of its triangles. */
  sample(areaPerPoint: number, matrix: ArrayLike<number> = IDENTITY, window?: Window): Float32Array {
    const { triangles } = this;
    let points = new Float32Array(POINT * 1024);
    let end = 0;
    let due = 0.5;
    let serial = 0;

    /** Fills the right-angled piece with its corner at weights `s`, `t` and signed legs `size`. */
    const fill = (s: number, t: number, size: number, count: number): void => {
      if (window) {
        const span = Math.max(triangles.most(0) - triangles.least(0), triangles.most(2) - triangles.least(2));
        const distance = Math.max(
          Math.abs(triangles.position(0, s, t) - window.centreX) - window.reachX,
          Math.abs(triangles.position(2, s, t) - window.centreZ) - window.reachZ,
        );
        if (distance > span * Math.abs(size)) return;
        if (count > 1024) {
          const half = size / 2;
          for (let i = 0; i < 4; i++) fill(s + half * (i & 1), t + half * (i >> 1), i < 3 ? half : -half, count / 4);
          return;
        }
      }
      for (due += count; due >= 1; due--) {
        // Roberts' R2 sequence, folded into the triangle.
        let a = fraction(++serial * 0.7548776662);
        let b = fraction(serial * 0.569840291);
        if (a + b > 1) {
          a = 1 - a;
          b = 1 - b;
        }
        a = s + a * size;
        b = t + b * size;
        const coverage = triangles.coverage(a, b);
        if (!coverage) continue;
        if (end === points.length) {
          const full = points;
          (points = new Float32Array(end * 2)).set(full);
        }
        for (let axis = 0; axis < 3; axis++) points[end + axis] = triangles.position(axis, a, b);
        points[end + 3] = coverage;
        triangles.optics(a, b, points, end + 4);
        end += POINT;
      }
    };
    for (let triangle = 0; triangle < triangles.count; triangle++) {
      triangles.select(triangle, matrix);
      fill(0, 0, 1, triangles.area() / areaPerPoint);
    }
    return points.subarray(0, end);
  }
}
