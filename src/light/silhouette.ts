/**
 * Cells smear a plant into an even mist, which stops more light than the clumped plant does (or less, for a solid
 * trunk). This measures the real shadow along each axis, and finds for each cell size the extinction that casts as much.
 */
import type { Triangles } from './triangles.ts';

/** Fewer pixels to a cell, and their own noise would pass for clumping. */
export const FINEST_BLOCK = 4;
/** Extinction per unit of projected area at which one sheet is opaque. */
const OPAQUE = 16;

export interface Silhouette {
  finestCell: number;
  /** Projected area, overlaps counted. */
  projectedArea: number;
  /** What multiplies it, for `finestCell` and each doubling. */
  clumping: number[];
}

function clumpingOf(depths: Float32Array, covers: Float32Array, mayBeSolid: boolean): number {
  let shadow = 0;
  let solid = 0;
  for (const cover of covers) {
    shadow += cover;
    if (cover > 0.99) solid++;
  }
  if (!shadow) return 1;
  // Newton's method rises to the root without overshooting, since the shadow of a mist is concave in its density.
  let clumping = 0;
  for (let step = 0; step < 12 && clumping < OPAQUE; step++) {
    let excess = -shadow;
    let slope = 0;
    for (const depth of depths) {
      if (!depth) continue;
      const gap = Math.exp(-clumping * depth);
      excess += 1 - gap;
      slope += depth * gap;
    }
    if (excess > -0.002 * shadow) break;
    clumping -= excess / slope;
  }
  return Math.min(OPAQUE, clumping + (mayBeSolid ? OPAQUE * (solid / shadow) ** 2 : 0));
}

function shrink(values: Float32Array, by: number): Float32Array {
  const size = Math.sqrt(values.length);
  const small = new Float32Array(values.length / by ** 2);
  for (let row = 0; row < size; row++) {
    const first = ((row / by) | 0) * (size / by);
    for (let column = 0; column < size; column++)
      small[first + ((column / by) | 0)] += values[row * size + column] / (by * by);
  }
  return small;
}

/** One silhouette for each of the mesh's axes. `bounds` is its least XYZ, then its greatest. */
export function measureSilhouettes(
  triangles: Triangles,
  bounds: number[],
  pixels: number,
  mayBeSolid: boolean,
): Silhouette[] {
  const sizes = [0, 1, 2].map((axis) => bounds[axis + 3] - bounds[axis]);
  const views = sizes.map((_, axis) => {
    const [i, j] = [(axis + 1) % 3, (axis + 2) % 3];
    const spacing = Math.max(sizes[i], sizes[j]) / pixels;
    // Unequal offsets keep the lattice off the diagonals of quads.
    const lattice = { firstI: bounds[i] + spacing * 0.47, firstJ: bounds[j] + spacing * 0.53, spacing, size: pixels };
    const [depths, covers] = [0, 0].map((): Float32Array => new Float32Array(pixels ** 2));
    const visit = (pixel: number, s: number, t: number): void => {
      const coverage = triangles.coverage(s, t);
      depths[pixel] += coverage;
      covers[pixel] += coverage * (1 - covers[pixel]);
    };
    return { i, j, lattice, depths, covers, visit };
  });
  for (let triangle = 0; triangle < triangles.count; triangle++) {
    triangles.select(triangle);
    for (const { i, j, lattice, visit } of views) triangles.rasterise(i, j, lattice, visit);
  }
  const silhouettes = views.map(({ lattice: { spacing }, depths, covers }) => {
    const clumping = [];
    for (let by = FINEST_BLOCK; depths.length > 1; by = 2) {
      depths = shrink(depths, by);
      covers = shrink(covers, by);
      clumping.push(clumpingOf(depths, covers, mayBeSolid));
    }
    // Smeared over a cell much larger than itself, it stops exactly its shadow.
    clumping.push(covers[0] / depths[0] || 1);
    return { finestCell: spacing * FINEST_BLOCK, projectedArea: depths[0] * (spacing * pixels) ** 2, clumping };
  });
  // A whole stand in one mesh hides itself from the side, so there the view from above speaks for all three.
  const thinnest = sizes.indexOf(Math.min(...sizes));
  if (sizes.every((size, axis) => axis === thinnest || size > 2.5 * sizes[thinnest])) {
    return silhouettes.map(({ projectedArea }) => ({ ...silhouettes[thinnest], projectedArea }));
  }
  return silhouettes;
}

/** The area that stops light along the silhouette's axis, in a grid of the given cell. */
export function extinctionArea({ finestCell, projectedArea, clumping }: Silhouette, cell: number): number {
  const doublings = Math.max(0, Math.min(Math.log2(cell / finestCell), clumping.length - 1.001));
  const below = Math.floor(doublings);
  return (
    projectedArea && projectedArea * clumping[below] * (clumping[below + 1] / clumping[below]) ** (doublings - below)
  );
}
