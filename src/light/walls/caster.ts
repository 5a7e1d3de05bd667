/** Casts short segments at the walls of one level. */
import { clamp, firstX, firstZ, type Grid } from '../grid.ts';
import { isWall, overlaps, type Instance, type World } from '../world.ts';
import { Segment } from './tree.ts';

export type Place = ArrayLike<number>;

export interface Hit {
  /** The share of the segment that lies before it. */
  clear: number;
  /** A unit vector, on the side of the segment's start. */
  normal: number[];
  albedo: number[];
  /** It was met from outside, as far as the mesh's winding tells. */
  outside: boolean;
}

/** The layer on the ground is looked at from this share of its height, which clears a path or a rug. */
export const FLOOR_LIFT = 0.2;
/** Models are built on round numbers, and a cell's centre should not lie in a wall's very plane. In cells. */
const JITTER = [0.0031, 0.0047, 0.0023];

interface Wall extends Instance {
  /** Rows that take a direction into the mesh's space. */
  inverse: number[];
}

function inverseOf(m: Float32Array): number[] {
  const cofactors = Array.from({ length: 9 }, (_, n) => {
    const [a, b] = [1, 2].map((by) => ((Math.floor(n / 3) + by) % 3) * 4);
    const [j, k] = [(n + 1) % 3, (n + 2) % 3];
    return m[a + j] * m[b + k] - m[a + k] * m[b + j];
  });
  const determinant = m[0] * cofactors[0] + m[1] * cofactors[1] + m[2] * cofactors[2];
  return cofactors.map((value) => value / determinant);
}

export class Caster {
  readonly grid: Grid;
  /** For each column, the lowest and highest place that is within a cell of a wall. */
  readonly spans: Float32Array;
  /** Where a cell is looked at from, if its centre is inside a wall. */
  readonly moved: Map<number, Place> = new Map();
  /** For each column, the walls that a segment from it may meet. */
  readonly #near: Wall[][] = [];
  readonly #world = new Segment();
  readonly #local = new Segment();

  /** No segment is longer than `reach`. */
  constructor({ standing, ground }: World, grid: Grid, reach: number) {
    const { centreX, centreZ, cell, columns, layerHeight, heights, sunk } = (this.grid = grid);
    const spans = (this.spans = new Float32Array(columns ** 2 * 2).map((_, i) => (i & 1 ? -Infinity : Infinity)));
    const around = (bounds: number[], margin: number, visit: (column: number) => void): void => {
      const [x0, z0] = [firstX(grid), firstZ(grid)];
      const first = (offset: number): number => Math.max(0, Math.ceil((offset - margin) / cell));
      const last = (offset: number): number => Math.min(columns - 1, (offset + margin) / cell);
      for (let z = first(bounds[2] - z0); z <= last(bounds[5] - z0); z++)
        for (let x = first(bounds[0] - x0); x <= last(bounds[3] - x0); x++) visit(z * columns + x);
    };
    const widen = (bounds: number[]): void =>
      around(bounds, cell * 1.5, (column) => {
        spans[column * 2] = Math.min(spans[column * 2], bounds[1] - 2 * layerHeight);
        spans[column * 2 + 1] = Math.max(spans[column * 2 + 1], bounds[4] + 2 * layerHeight);
      });
    const add = (instance: Instance, where?: Uint8Array): void => {
      if (!overlaps(instance.bounds, centreX, centreZ, (cell * columns) / 2 + reach)) return;
      const wall = { ...instance, inverse: inverseOf(instance.matrix) };
      around(wall.bounds, reach, (column) => where?.[column] !== 0 && (this.#near[column] ??= []).push(wall));
      if (!where) widen(wall.bounds);
    };
    for (const instance of standing) if (isWall(instance, cell)) add(instance);

    // Over a hollow, the ground is a wall too.
    const hollow = new Uint8Array(columns ** 2);
    sunk.forEach((depth, column) => {
      if (!depth) return;
      const [x, , z] = this.centreOf(column * grid.layers);
      const bounds = [x, heights[column], z, x, heights[column] + depth, z];
      around(bounds, cell * 1.5, (next) => (hollow[next] = 1));
      widen(bounds);
    });
    if (hollow.includes(1)) for (const instance of ground) add(instance, hollow);
  }

  /** How high the walls reach that a segment from this column may meet. */
  topOfWalls(column: number): number {
    const { heights, sunk } = this.grid;
    const topOf = ({ medium, bounds }: Wall): number =>
      medium === 'ground' ? heights[column] + sunk[column] : bounds[4];
    return this.#near[column]?.reduce((top, wall) => Math.max(top, topOf(wall)), -Infinity) ?? -Infinity;
  }

  centreOf(at: number): number[] {
    const { grid } = this;
    const { cell, columns, layers, layerHeight, heights } = grid;
    const column = Math.floor(at / layers);
    return [
      firstX(grid) + (column % columns) * cell,
      heights[column] + (at % layers) * layerHeight,
      firstZ(grid) + Math.floor(column / columns) * cell,
    ];
  }

  /** Where a cell is looked at from. */
  placeOf(at: number): Place {
    const { layers, layerHeight } = this.grid;
    const centre = this.centreOf(at);
    for (let axis = 0; axis < 3; axis++) centre[axis] += JITTER[axis] * layerHeight;
    if (!(at % layers)) centre[1] += FLOOR_LIFT * layerHeight;
    return this.moved.get(at) ?? centre;
  }

  /** The wall that is met first, on a way that starts in or beside this column. */
  meets(column: number, from: Place, to: Place): Wall | undefined {
    const [world, local] = [this.#world, this.#local];
    let met: Wall | undefined;
    world.clear = local.clear = 1;
    for (let axis = 0; axis < 3; axis++) world.step[axis] = to[axis] - (world.start[axis] = from[axis]);
    for (const wall of this.#near[column] ?? []) {
      if (!world.touches(wall.bounds)) continue;
      for (let axis = 0; axis < 3; axis++) {
        local.start[axis] = local.step[axis] = 0;
        for (let i = 0; i < 3; i++) {
          local.start[axis] += wall.inverse[axis * 3 + i] * (from[i] - wall.matrix[12 + i]);
          local.step[axis] += wall.inverse[axis * 3 + i] * world.step[i];
        }
      }
      wall.shape.tree.cast(local);
      if (local.clear < world.clear) met = wall;
      world.clear = local.clear;
    }
    return met;
  }

  hit(column: number, from: Place, to: Place): Hit | undefined {
    const wall = this.meets(column, from, to);
    if (!wall) return undefined;
    const { shape, inverse } = wall;
    const { triangles } = shape;
    const { clear, triangle, s, t } = this.#local;
    const { step } = this.#world;
    triangles.select(triangle);
    const [x, y, z] = [triangles.shadowArea(1, 2), triangles.shadowArea(2, 0), triangles.shadowArea(0, 1)];
    const wound = [0, 1, 2].map((i) => inverse[i] * x + inverse[3 + i] * y + inverse[6 + i] * z);
    const side = wound[0] * step[0] + wound[1] * step[1] + wound[2] * step[2] < 0 ? 1 : -1;
    const scale = side / Math.sqrt(wound[0] ** 2 + wound[1] ** 2 + wound[2] ** 2);
    const albedo = [0, 0, 0, 0];
    triangles.optics(clamp(s, 0, 1), clamp(t, 0, 1), albedo, 0);
    return { clear, normal: wound.map((value) => value * scale), albedo, outside: side * shape.volume > 0 };
  }
}
