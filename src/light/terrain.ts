import { firstX, firstZ, type Footprint, type Terrain } from './grid.ts';
import { overlaps, type World } from './world.ts';

const LITTER = [0.14, 0.12, 0.07];

/** Gives each column without ground the height of the nearest with it, so that layers run on past an edge or a hole. */
function spreadHeights(heights: Float32Array, hasGround: Uint8Array, columns: number, fallback: number): void {
  const queue = [...hasGround.keys()].filter((column) => hasGround[column]);
  if (!queue.length) heights.fill(fallback);
  for (const column of queue) {
    const x = column % columns;
    for (const next of [x ? column - 1 : -1, x < columns - 1 ? column + 1 : -1, column - columns, column + columns]) {
      if (heights[next] !== -Infinity) continue;
      heights[next] = heights[column];
      queue.push(next);
    }
  }
}

/** The highest ground under each column's centre. */
export function readTerrain(world: World, footprint: Footprint): Terrain {
  const { centreX, centreZ, cell, columns } = footprint;
  const { groundHeight, groundColor = LITTER } = world.scene;
  const heights = new Float32Array(columns ** 2).fill(-Infinity);
  const groundAlbedo = new Float32Array(columns ** 2 * 3);
  const lattice = { firstI: firstX(footprint), firstJ: firstZ(footprint), spacing: cell, size: columns };
  const optics = new Float32Array(4);
  for (const { shape, matrix, bounds } of world.ground) {
    if (!overlaps(bounds, centreX, centreZ, (cell * columns) / 2)) continue;
    const { triangles } = shape;
    const visit = (column: number, s: number, t: number): void => {
      const height = triangles.position(1, s, t);
      if (height < heights[column]) return;
      heights[column] = height;
      triangles.optics(s, t, optics, 0);
      for (let channel = 0; channel < 3; channel++) groundAlbedo[column * 3 + channel] = optics[channel];
    };
    for (let triangle = 0; triangle < triangles.count; triangle++) {
      triangles.select(triangle, matrix);
      triangles.rasterise(0, 2, lattice, visit);
    }
  }
  const hasGround = Uint8Array.from(heights, (height, column) => {
    if (height === -Infinity && groundHeight !== undefined) {
      heights[column] = groundHeight;
      groundAlbedo.set(groundColor, column * 3);
    }
    return +(heights[column] > -Infinity);
  });
  spreadHeights(heights, hasGround, columns, world.bounds?.[1] ?? 0);

  const slopes = Float32Array.from({ length: columns ** 2 * 2 }, (_, at) => {
    const column = at >> 1;
    const [place, stride] = at & 1 ? [(column / columns) | 0, columns] : [column % columns, 1];
    const [back, ahead] = [+(place > 0), +(place < columns - 1)];
    return (heights[column + ahead * stride] - heights[column - back * stride]) / ((ahead + back) * cell);
  });
  return { ...footprint, heights, hasGround, groundAlbedo, slopes };
}
