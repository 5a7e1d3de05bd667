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

const total = (values: Float32Array): number => values.reduce((sum, value) => sum + value, 0);

function clumpingOf(depths: Float32Array, shadow: number): number {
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
  return Math.min(OPAQUE, clumping);
}

/** Means of square blocks, the first of which starts `pad` before the picture. */
function shrink(values: Float32Array, by: number, pad: number): Float32Array {
  const size = Math.sqrt(values.length);
  const smaller = Math.ceil((size + pad) / by);
  const small = new Float32Array(smaller ** 2);
  for (let row = 0; row < size; row++) {
    const first = (((row + pad) / by) | 0) * smaller;
    for (let column = 0; column < size; column++)
      small[first + (((column + pad) / by) | 0)] += values[row * size + column] / (by * by);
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
    const [overlapped, shadow] = [total(depths), total(covers)];
    const clumping: number[] = [];
    for (let block = FINEST_BLOCK; block <= pixels * 2; block *= 2) {
      // Every other pad is 1, which keeps the mesh's edge a third of the way into a block at every size, as is typical.
      const [by, pad] = [clumping.length ? 2 : FINEST_BLOCK, +(clumping.length % 2 === 1 || !clumping.length)];
      depths = shrink(depths, by, pad);
      covers = shrink(covers, by, pad);
      // A wall must not leak to make up for its blurred outline. It fills whole blocks of twice the cell.
      const filled = covers.reduce((count, cover) => count + +(cover > 0.99), 0) * block ** 2;
      if (mayBeSolid && clumping.length && filled)
        clumping.push(Math.min(OPAQUE, clumping.pop()! + OPAQUE * (filled / shadow) ** 2));
      clumping.push(clumpingOf(depths, shadow / block ** 2));
    }
    // Smeared over a cell much larger than itself, it stops exactly its shadow.
    clumping.push(shadow / overlapped || 1);
    return { finestCell: spacing * FINEST_BLOCK, projectedArea: overlapped * spacing ** 2, clumping };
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
  // A mesh too large to be measured at this cell's size carries the trend on, for one halving.
  const doublings = Math.max(-1, Math.min(Math.log2(cell / finestCell), clumping.length - 1.001));
  const below = Math.max(0, Math.floor(doublings));
  const factor = clumping[below] * (clumping[below + 1] / clumping[below]) ** (doublings - below);
  return projectedArea && projectedArea * Math.min(factor, OPAQUE);
}
