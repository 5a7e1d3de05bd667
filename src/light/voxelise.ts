/** Scatters a world's matter into one level's cells. */
import { hashNumbers } from '../core/maths.ts';
import {
  BACKWARD,
  clamp,
  depthOfStep,
  DEPTHS,
  EXPOSURE,
  LEAFY,
  fraction,
  OPTICS,
  stepOfDepth,
  firstX,
  firstZ,
  heightAt,
  type Grid,
  type Terrain,
} from './grid.ts';
import { depositListed, type Deposit } from './listed.ts';
import { POINT, SET_SIZE_RATIO } from './shape.ts';
import { extinctionArea } from './silhouette.ts';
import { IDENTITY } from './triangles.ts';
import { axisScales, overlaps, type Instance, type World } from './world.ts';

/** Samples to the area of one face of a cell. */
const POINTS_PER_FACE = 8;
/** Even the smallest plant keeps some shape. */
const MIN_POINTS = 6;

function depositInstance({ shape, matrix }: Instance, terrain: Terrain, areaPerPoint: number, deposit: Deposit): void {
  const scales = axisScales(matrix);
  const faces = [0, 0, 0];
  let growth = 0;
  let projected = 0;
  shape.silhouettes(terrain.cell / Math.max(...scales)).forEach((silhouette, axis) => {
    const stretch = scales[(axis + 1) % 3] * scales[(axis + 2) % 3];
    const area = stretch && stretch * extinctionArea(silhouette, terrain.cell / Math.sqrt(stretch));
    faces[axis] = area / scales[axis] || 0;
    growth += stretch * silhouette.projectedArea;
    projected += silhouette.projectedArea;
  });
  if (!growth || !shape.coverage) return;
  // An ellipsoid's outline, which is right both for a round crown and for a tilted card.
  const shadowAlong = (x: number, y: number, z: number): number => {
    let squared = 0;
    for (let i = 0; i < 3; i++)
      squared += (faces[i] * (matrix[4 * i] * x + matrix[4 * i + 1] * y + matrix[4 * i + 2] * z)) ** 2;
    return Math.sqrt(squared);
  };
  const upright = shadowAlong(0, 1, 0);
  const level = (shadowAlong(1, 0, 0) + shadowAlong(0.5, 0, 0.866) + shadowAlong(-0.5, 0, 0.866)) / 3;
  const wanted = Math.max(MIN_POINTS / shape.coverage, (shape.area * growth) / projected / areaPerPoint);
  const exposure = shape.leafy ? Math.min(1, (2 * level + upright) / growth) : 0;
  const kept = shape.points(wanted);
  const points = kept?.points ?? shape.sample(areaPerPoint, matrix, terrain);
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

function depositAll(
  world: World,
  terrain: Terrain,
  areaPerPoint: number,
  layerHeight: number,
  ceiling: number,
  deposit: Deposit,
): void {
  const { centreX, centreZ, cell, columns } = terrain;
  for (const instance of world.standing)
    if (instance.bounds[1] <= ceiling && overlaps(instance.bounds, centreX, centreZ, (cell * columns) / 2))
      depositInstance(instance, terrain, areaPerPoint, deposit);
  depositListed(world.scene, terrain, areaPerPoint, layerHeight, deposit);
}

/** The greatest height of matter above the terrain, from a sparse sample. */
export function tallestOver(world: World, terrain: Terrain): number {
  const { cell } = terrain;
  const [x0, z0] = [firstX(terrain), firstZ(terrain)];
  let tallest = 0;
  depositAll(world, terrain, cell ** 2, cell / 16, Infinity, (x, y, z) => {
    tallest = Math.max(tallest, y - heightAt(terrain, (x - x0) / cell, (z - z0) / cell));
  });
  return tallest;
}

/** Makes opaque the cells that ground fills. Only a thin cover takes the cell that its top is in, lest it shade itself. */
function fillCovers(
  { covers, heights, cell, layers, layerHeight }: Omit<Grid, 'codes' | 'depths' | 'optics'>,
  areas: Float32Array,
  optics: Float32Array,
): void {
  const area = depthOfStep(DEPTHS - 1) * cell ** 2;
  for (const { column, bottom, top, albedo } of covers) {
    const buried = bottom === heights[column];
    const lowest = Math.round((bottom - heights[column]) / layerHeight);
    const first = clamp(lowest, buried ? 0 : 1, layers - 1);
    const last = Math.min(Math.floor((top - heights[column]) / layerHeight - 0.5), layers - 1);
    for (let layer = first; layer <= (buried ? last : Math.max(first, last)); layer++) {
      const at = column * layers + layer;
      areas.fill(area, at * 2, at * 2 + 2);
      optics.fill(0, at * OPTICS, (at + 1) * OPTICS);
      for (let i = 0; i < 3; i++) {
        optics[at * OPTICS + i] = albedo[i] * 3 * area;
        optics[at * OPTICS + BACKWARD] += albedo[i] * area;
      }
    }
  }
}

/** What stands above the top layer is left to a coarser level. In the `coarsest`, that layer takes it. */
export function voxelise(world: World, terrain: Terrain, layers: number, layerHeight: number, coarsest: boolean): Grid {
  const { cell, columns, heights } = terrain;
  const [x0, z0] = [firstX(terrain), firstZ(terrain)];
  const cells = columns ** 2 * layers;
  const areas = new Float32Array(cells * 2);
  const optics = new Float32Array(cells * OPTICS);
  const ceiling = coarsest ? Infinity : heights.reduce((a, b) => Math.max(a, b)) + layers * layerHeight;
  depositAll(
    world,
    terrain,
    cell ** 2 / POINTS_PER_FACE,
    layerHeight,
    ceiling,
    (x, y, z, level, upright, own, from, exposure) => {
      x = (x - x0) / cell;
      z = (z - z0) / cell;
      if (y > ceiling || x <= -0.5 || z <= -0.5 || x >= columns - 0.5 || z >= columns - 0.5) return;
      const height = y - heightAt(terrain, x, z);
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
    },
  );
  fillCovers({ ...terrain, layers, layerHeight }, areas, optics);

  const codes = new Uint16Array(cells);
  const depths = new Float32Array(cells);
  for (let at = 0; at < cells; at++) {
    const weight = 2 * areas[at * 2] + areas[at * 2 + 1];
    if (!weight) continue;
    optics[at * OPTICS + EXPOSURE] = optics[at * OPTICS + EXPOSURE] / optics[at * OPTICS + LEAFY] || 1;
    for (let i = 0; i < EXPOSURE; i++) optics[at * OPTICS + i] /= weight;
    depths[at] = (weight / 3 / cell ** 2) * Math.min(cell / layerHeight, 1.5);
    // Dithered, so that an even canopy keeps its exact depth.
    const dither = fraction(at * 0.618034) * 0.999;
    codes[at] =
      ((stepOfDepth(areas[at * 2] / cell ** 2) + dither) | 0) * DEPTHS +
      ((stepOfDepth(areas[at * 2 + 1] / cell ** 2) + dither) | 0);
  }
  return { ...terrain, layers, layerHeight, codes, depths, optics };
}
