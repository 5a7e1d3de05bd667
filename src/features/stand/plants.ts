/** The plants of one cell, as rows of floats. */
import type { Extent } from './shape.ts';
import type { Trunk } from './trunk.ts';

/** After a column-major matrix come these. Heights are the world's. */
export const [X, Y, Z, RADIUS, BOTTOM, TOP, REACH, CORE_RADIUS, CORE_TOP, KIND, SITE, LEVEL] = [
  12, 13, 14, 16, 17, 18, 19, 20, 21, 22, 23, 24,
];
export const STRIDE = 25;

/** Distances between levels are given for a plant of this size. */
const REFERENCE_METRES = 35;

/** A small plant is not hidden by others as a far tree is, so it keeps its detail to more of its own heights. */
export const reachOf = (sizeMetres: number): number => Math.sqrt(sizeMetres / REFERENCE_METRES);

export interface Body {
  extent: Extent;
  trunk: Trunk;
}

export const lengthAt = (m: ArrayLike<number>, at: number): number =>
  Math.sqrt(m[at] * m[at] + m[at + 1] * m[at + 1] + m[at + 2] * m[at + 2]);

/** A plant's row. `site` tells it from the others of its cell. */
export function plantRow(m: readonly number[], { extent, trunk }: Body, kind: number, site: number): number[] {
  const [wide, tall] = [Math.max(lengthAt(m, 0), lengthAt(m, 8)), lengthAt(m, 4)];
  const lean = Math.sqrt(m[4] * m[4] + m[6] * m[6]);
  const tilt = Math.sqrt(m[1] * m[1] + m[9] * m[9]) * extent.radius;
  const [foot, head] = [m[5] * extent.bottom, m[5] * extent.top];
  // A leaning trunk keeps a thinner, shorter upright core.
  const core = trunk.coreRadius * Math.min(lengthAt(m, 0), lengthAt(m, 8));
  const coreHeight = Math.min(trunk.coreHeight, core / 2 / (lean || 1e-9));
  return [
    ...m,
    extent.radius * wide + lean * Math.max(extent.top, -extent.bottom),
    m[Y] + Math.min(foot, head) - tilt,
    m[Y] + Math.max(foot, head) + tilt,
    reachOf(extent.size * Math.max(wide, tall)),
    m[5] > 0 ? core - lean * coreHeight : 0,
    m[Y] + m[5] * coreHeight,
    kind,
    site,
    0,
  ];
}

/** Turns about `up`, which need not be a unit vector, by the angle whose cosine and sine are given. */
export function plantMatrix(
  x: number,
  y: number,
  z: number,
  scale: number,
  cos: number,
  sin: number,
  upX: number,
  upZ: number,
): number[] {
  const uy = 1 / Math.sqrt(1 + upX * upX + upZ * upZ);
  const [ux, uz] = [upX * uy, upZ * uy];
  // The shortest turn from the upright to `up`, applied to a level axis.
  const axis = (a: number, b: number): number[] => {
    const along = ux * a + uz * b;
    return [scale * (a - (ux * along) / (1 + uy)), -scale * along, scale * (b - (uz * along) / (1 + uy)), 0];
  };
  return [...axis(cos, -sin), scale * ux, scale * uy, scale * uz, 0, ...axis(sin, cos), x, y, z, 1];
}

/** In widths of a cell, from its middle. Neighbours overlap, so that no ray slips between their floors. */
export const FLOOR_REACH = 0.62;

export class Cell {
  readonly column: number;
  readonly row: number;
  readonly plants: Float32Array;
  /** Of its plants: their lowest and highest points, and how far any reaches from its foot. */
  readonly bottom: number = Infinity;
  readonly top: number = -Infinity;
  readonly widest: number = 0;
  /** The terrain within `FLOOR_REACH` is at least this high. */
  floor = -Infinity;

  constructor(column: number, row: number, rows: readonly (readonly number[])[]) {
    this.column = column;
    this.row = row;
    this.plants = new Float32Array(rows.length * STRIDE);
    for (const [i, plant] of rows.entries()) {
      this.plants.set(plant, i * STRIDE);
      this.bottom = Math.min(this.bottom, plant[BOTTOM]);
      this.top = Math.max(this.top, plant[TOP]);
      this.widest = Math.max(this.widest, plant[RADIUS]);
    }
  }
}
