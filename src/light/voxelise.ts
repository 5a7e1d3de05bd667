/** Scatters a world's matter into one level's cells. */
import { hashNumbers } from '../core/maths.ts';
import {
  forEachColumn,
  type Area,
  DEPTHS,
  EXPOSURE,
  LEAFY,
  fraction,
  OPTICS,
  stepOfDepth,
  firstX,
  firstZ,
  heightAt,
  wholeOf,
  type Grid,
  type Terrain,
} from './grid.ts';
import { depositListed, type Deposit } from './listed.ts';
import type { FieldScene } from './scene.ts';
import { POINT, SET_SIZE_RATIO, type Window } from './shape.ts';
import { extinctionArea } from './silhouette.ts';
import { IDENTITY } from './triangles.ts';
import { axisScales, isWall, type Instance, type World } from './world.ts';

/** Samples to the area of one face of a cell. */
const POINTS_PER_FACE = 8;
/** Even the smallest plant keeps some shape. */
const MIN_POINTS = 6;

function depositInstance(
  { shape, matrix }: Instance,
  cell: number,
  window: Window,
  areaPerPoint: number,
  deposit: Deposit,
): void {
  const scales = axisScales(matrix);
  const faces = Array<number>(9);
  let growth = 0;
  let projected = 0;
  shape.silhouettes(cell / Math.max(...scales)).forEach((silhouette, axis) => {
    const stretch = scales[(axis + 1) % 3] * scales[(axis + 2) % 3];
    const area = stretch && stretch * extinctionArea(silhouette, cell / Math.sqrt(stretch));
    // Along the cross product of the other two axes, which a plane still has when this one is scaled to nothing.
    const [a, b] = [((axis + 1) % 3) * 4, ((axis + 2) % 3) * 4];
    for (let i = 0, j = 1, k = 2; i < 3; j = k, k = i++)
      faces[axis * 3 + i] = ((matrix[a + j] * matrix[b + k] - matrix[a + k] * matrix[b + j]) * area) / stretch || 0;
    growth += stretch * silhouette.projectedArea;
    projected += silhouette.projectedArea;
  });
  if (!growth || !shape.coverage) return;
  // An ellipsoid's outline, which is right both for a round crown and for a tilted card.
  const shadowAlong = (x: number, y: number, z: number): number => {
    let squared = 0;
    for (let i = 0; i < 3; i++) squared += (faces[3 * i] * x + faces[3 * i + 1] * y + faces[3 * i + 2] * z) ** 2;
    return Math.sqrt(squared);
  };
  const upright = shadowAlong(0, 1, 0);
  const level = (shadowAlong(1, 0, 0) + shadowAlong(0.5, 0, 0.866) + shadowAlong(-0.5, 0, 0.866)) / 3;
  const wanted = Math.max(MIN_POINTS / shape.coverage, (shape.area * growth) / projected / areaPerPoint);
  const exposure = shape.leafy ? Math.min(1, (2 * level + upright) / growth) : 0;
  const kept = shape.points(wanted);
  const points = kept?.points ?? shape.sample(areaPerPoint, matrix, window);
  const m = kept ? matrix : IDENTITY;
  const surplus = points.length / POINT / (wanted * shape.coverage);
  // Leaving points out makes the rest uneven, which opens holes in walls. Only a set that is far too large is thinned.
  const stride = kept && surplus > SET_SIZE_RATIO ** 2 ? surplus : 1;
  const perPoint = kept ? (stride * POINT) / points.length / kept.meanAlpha : 1 / (wanted * shape.coverage);
  // By its place and not its turn, so that the order of meshes and instances changes nothing.
  for (
    let point = stride * fraction(hashNumbers(0, matrix) * 0.618034);
    point < points.length / POINT;
    point += stride
  ) {
    const at = (point | 0) * POINT;
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    const share = points[at + 3] * perPoint;
    deposit(
      m[0] * x + m[4] * y + m[8] * z + m[12],
      m[1] * x + m[5] * y + m[9] * z + m[13],
      m[2] * x + m[6] * y + m[10] * z + m[14],
      level * share,
      upright * share,
      points,
      at + 4,
      exposure,
    );
  }
}

function windowOf(terrain: Terrain, { left, right, back, front }: Area): Window {
  const { cell } = terrain;
  return {
    centreX: firstX(terrain) + ((left + right - 1) * cell) / 2,
    centreZ: firstZ(terrain) + ((back + front - 1) * cell) / 2,
    reachX: ((right - left) * cell) / 2,
    reachZ: ((front - back) * cell) / 2,
  };
}

const reaches = (b: number[], { centreX, centreZ, reachX, reachZ }: Window): boolean =>
  Math.max(b[0] - centreX, centreX - b[3]) <= reachX && Math.max(b[2] - centreZ, centreZ - b[5]) <= reachZ;

/** The greatest height of these things above the terrain, from a sparse sample. */
export function tallestOver(instances: readonly Instance[], scene: FieldScene, terrain: Terrain): number {
  const { cell, columns } = terrain;
  const [x0, z0] = [firstX(terrain), firstZ(terrain)];
  const window = windowOf(terrain, wholeOf({ columns, layers: 1 }));
  let tallest = 0;
  const measure: Deposit = (x, y, z) => {
    tallest = Math.max(tallest, y - heightAt(terrain, (x - x0) / cell, (z - z0) / cell));
  };
  for (const instance of instances) depositInstance(instance, cell, window, cell ** 2, measure);
  depositListed(scene, terrain, cell ** 2, cell / 16, measure);
  return tallest;
}

/** Fills an area's cells with all that is no wall. What stands above the top layer is left to a coarser level, if there is one. */
export function voxelise(world: World, grid: Grid, area: Area, coarsest: boolean): void {
  const { cell, columns, heights, layers, layerHeight, codes, depths, optics } = grid;
  const { left, right, back, front } = area;
  const [x0, z0] = [firstX(grid), firstZ(grid)];
  const areas = new Float32Array(codes.length * 2);
  let ceiling = coarsest ? Infinity : -Infinity;
  forEachColumn(area, columns, (column) => {
    optics.fill(0, column * layers * OPTICS, (column + 1) * layers * OPTICS);
    ceiling = Math.max(ceiling, heights[column] + layers * layerHeight);
  });
  const deposit: Deposit = (x, y, z, level, upright, own, from, exposure) => {
    x = (x - x0) / cell;
    z = (z - z0) / cell;
    if (y > ceiling || x < left - 0.5 || z < back - 0.5 || x >= right - 0.5 || z >= front - 0.5) return;
    const height = y - heightAt(grid, x, z);
    const layer = Math.floor(height / layerHeight + 0.5);
    // A coarse terrain is rough enough to bury whole trees, which must still count.
    if (height < -cell / 2 || (layer >= layers && !coarsest)) return;
    const at = (((z + 0.5) | 0) * columns + ((x + 0.5) | 0)) * layers + Math.max(0, Math.min(layer, layers - 1));
    // A path or a floor that lies on the ground would shade itself.
    if (!exposure && height < layerHeight / 4) upright = 0;
    areas[at * 2] += level;
    areas[at * 2 + 1] += upright;
    const weight = 2 * level + upright;
    for (let i = 0; i < 4; i++) optics[at * OPTICS + i] += own[from + i] * weight;
    if (exposure) optics[at * OPTICS + LEAFY] += weight;
    optics[at * OPTICS + EXPOSURE] += exposure * weight;
  };
  const [window, areaPerPoint] = [windowOf(grid, area), cell ** 2 / POINTS_PER_FACE];
  for (const instance of world.standing) {
    if (instance.bounds[1] <= ceiling && reaches(instance.bounds, window) && !isWall(instance, cell))
      depositInstance(instance, cell, window, areaPerPoint, deposit);
  }
  depositListed(world.scene, grid, areaPerPoint, layerHeight, deposit);

  const perArea = 1 / cell ** 2;
  const stretch = Math.min(cell / layerHeight, 1.5);
  // By the cell's place in the world, so that a window that moves finds the same codes.
  const firstSerial = (Math.round(z0 / cell) * columns + Math.round(x0 / cell)) * layers;
  forEachColumn(area, columns, (column) => {
    for (let at = column * layers; at < (column + 1) * layers; at++) {
      const weight = 2 * areas[at * 2] + areas[at * 2 + 1];
      depths[at] = (weight / 3) * perArea * stretch;
      codes[at] = 0;
      if (!weight) continue;
      optics[at * OPTICS + EXPOSURE] = optics[at * OPTICS + EXPOSURE] / optics[at * OPTICS + LEAFY] || 1;
      for (let i = 0; i < EXPOSURE; i++) optics[at * OPTICS + i] /= weight;
      // Dithered, so that an even canopy keeps its exact depth.
      const dither = fraction((firstSerial + at) * 0.618034) * 0.999;
      codes[at] =
        ((stepOfDepth(areas[at * 2] * perArea) + dither) | 0) * DEPTHS +
        ((stepOfDepth(areas[at * 2 + 1] * perArea) + dither) | 0);
    }
  });
}
