/** A mesh's triangles in a tree of boxes, to cast short segments at. A box is split only once a segment enters it. */
import type { Triangles } from '../triangles.ts';

const LEAF_TRIANGLES = 6;
/** A segment through an edge meets both triangles, despite rounding. */
const EDGE_WEIGHT = 1e-6;

interface Branch {
  from: number;
  to: number;
  /** Least XYZ, then greatest. */
  bounds: number[];
  halves?: Branch[];
}

/** A start, the step to the end, and the nearest hit so far. */
export class Segment {
  readonly start = new Float64Array(3);
  readonly step = new Float64Array(3);
  /** The share of `step` that is clear. */
  clear = 1;
  triangle = 0;
  /** The weights of the triangle's last two corners. */
  s = 0;
  t = 0;

  /** Whether its clear part touches a box. */
  touches(bounds: number[]): boolean {
    let [enter, leave] = [0, this.clear];
    for (let axis = 0; axis < 3; axis++) {
      const low = (bounds[axis] - this.start[axis]) / this.step[axis];
      const high = (bounds[axis + 3] - this.start[axis]) / this.step[axis];
      // A segment in the plane of a side gives NaN, which changes neither end.
      if (Math.min(low, high) > enter) enter = Math.min(low, high);
      if (Math.max(low, high) < leave) leave = Math.max(low, high);
    }
    return enter <= leave + EDGE_WEIGHT;
  }
}

export class TriangleTree {
  /** Nine floats a triangle. */
  readonly #corners: Float32Array;
  readonly #order: Uint32Array;
  readonly #root: Branch;

  constructor(triangles: Triangles) {
    this.#corners = new Float32Array(triangles.count * 9);
    this.#order = new Uint32Array(triangles.count).map((_, triangle) => {
      triangles.select(triangle);
      this.#corners.set(triangles.corners, triangle * 9);
      return triangle;
    });
    this.#root = this.#branch(0, triangles.count);
  }

  /** Shortens a segment to its nearest hit, on either side of a triangle. */
  cast(segment: Segment, branch: Branch = this.#root): void {
    if (!segment.touches(branch.bounds)) return;
    if (branch.to - branch.from <= LEAF_TRIANGLES) {
      for (let i = branch.from; i < branch.to; i++) this.#meet(segment, this.#order[i]);
      return;
    }
    const halves = (branch.halves ??= this.#split(branch));
    this.cast(segment, halves[0]);
    this.cast(segment, halves[1]);
  }

  #branch(from: number, to: number): Branch {
    const bounds = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    for (let i = from; i < to; i++) {
      for (let n = 0; n < 9; n++) {
        const value = this.#corners[this.#order[i] * 9 + n];
        if (value < bounds[n % 3]) bounds[n % 3] = value;
        if (value > bounds[(n % 3) + 3]) bounds[(n % 3) + 3] = value;
      }
    }
    return { from, to, bounds };
  }

  #split({ from, to, bounds }: Branch): Branch[] {
    const [corners, order] = [this.#corners, this.#order];
    const sizes = [0, 1, 2].map((axis) => bounds[axis + 3] - bounds[axis]);
    const axis = sizes.indexOf(Math.max(...sizes));
    const sumOf = (i: number, at = order[i] * 9 + axis): number => corners[at] + corners[at + 3] + corners[at + 6];
    let mean = 0;
    for (let i = from; i < to; i++) mean += sumOf(i) / (to - from);
    let middle = from;
    for (let i = from; i < to; i++) if (sumOf(i) < mean) [order[i], order[middle++]] = [order[middle], order[i]];
    if (middle === from || middle === to) middle = (from + to) >> 1;
    return [this.#branch(from, middle), this.#branch(middle, to)];
  }

  /** Möller and Trumbore 1997. */
  #meet(segment: Segment, triangle: number): void {
    const c = this.#corners;
    const { start, step } = segment;
    const at = triangle * 9;
    let [determinant, s, t, clear] = [0, 0, 0, 0];
    for (let i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
      const firstJ = c[at + 3 + j] - c[at + j];
      const firstK = c[at + 3 + k] - c[at + k];
      const across = step[j] * (c[at + 6 + k] - c[at + k]) - step[k] * (c[at + 6 + j] - c[at + j]);
      const along = (start[j] - c[at + j]) * firstK - (start[k] - c[at + k]) * firstJ;
      determinant += (c[at + 3 + i] - c[at + i]) * across;
      s += (start[i] - c[at + i]) * across;
      t += step[i] * along;
      clear += (c[at + 6 + i] - c[at + i]) * along;
    }
    s /= determinant;
    t /= determinant;
    clear /= determinant;
    if (!(Math.min(s, t, 1 - s - t) >= -EDGE_WEIGHT && clear >= 0 && clear < segment.clear)) return;
    segment.clear = clear;
    segment.triangle = triangle;
    segment.s = s;
    segment.t = t;
  }
}
