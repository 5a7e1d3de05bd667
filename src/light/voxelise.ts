/** Scatters a world's matter into one level's cells. */
import { firstX, firstZ, heightAt, type Grid, type Terrain } from './grid.ts';
import { depositListed, type Deposit } from './listed.ts';
import { POINT } from './shape.ts';
import { extinctionArea } from './silhouette.ts';
import { IDENTITY } from './triangles.ts';
import { axisScales, overlaps, type Instance, type World } from './world.ts';

/** Samples to the area of one face of a cell. */
const POINTS_PER_FACE = 12;
/** Even the smallest plant keeps some shape. */
const MIN_POINTS = 6;

function depositInstance(
  { shape, matrix }: Instance,
  terrain: Terrain,
  areaPerPoint: number,
  serial: number,
  deposit: Deposit,
): void {
  const scales = axisScales(matrix);
  let level = 0;
  let upright = 0;
  let growth = 0;
  let projected = 0;
  shape.silhouettes.forEach((silhouette, axis) => {
    const stretch = scales[(axis + 1) % 3] * scales[(axis + 2) % 3];
    const area = stretch && stretch * extinctionArea(silhouette, terrain.cell / Math.sqrt(stretch));
    const rise = (matrix[axis * 4 + 1] / scales[axis]) ** 2 || 0;
    upright += area * rise;
    level += (area * (1 - rise)) / 2;
    growth += stretch * silhouette.projectedArea;
    projected += silhouette.projectedArea;
  });
  if (!growth || !shape.coverage) return;
  const wanted = Math.max(MIN_POINTS / shape.coverage, (shape.area * growth) / projected / areaPerPoint);
  const kept = shape.points(wanted);
  const points = kept ?? shape.sample(areaPerPoint, matrix, terrain);
  const m = kept ? matrix : IDENTITY;
  const stride = kept ? Math.max(1, kept.length / POINT / (wanted * shape.coverage)) : 1;
  const perPoint = kept ? (stride * POINT) / kept.length / shape.meanAlpha : 1 / (wanted * shape.coverage);
  for (let point = stride * ((serial * 0.618034) % 1); point < points.length / POINT; point += stride) {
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
    );
  }
}

/** Calls `visit` with each piece of matter over the terrain: its column, its height above the ground, and the rest. */
function depositAll(
  world: World,
  terrain: Terrain,
  areaPerPoint: number,
  layerHeight: number,
  visit: (
    column: number,
    height: number,
    level: number,
    upright: number,
    optics: ArrayLike<number>,
    at: number,
  ) => void,
): void {
  const { centreX, centreZ, cell, columns } = terrain;
  const [x0, z0] = [firstX(terrain), firstZ(terrain)];
  const deposit: Deposit = (x, y, z, level, upright, optics, at) => {
    x = (x - x0) / cell;
    z = (z - z0) / cell;
    if (x <= -0.5 || z <= -0.5 || x >= columns - 0.5 || z >= columns - 0.5) return;
    visit(((z + 0.5) | 0) * columns + ((x + 0.5) | 0), y - heightAt(terrain, x, z), level, upright, optics, at);
  };
  world.standing.forEach((instance, serial) => {
    if (overlaps(instance.bounds, centreX, centreZ, (cell * columns) / 2))
      depositInstance(instance, terrain, areaPerPoint, serial, deposit);
  });
  depositListed(world.scene, terrain, areaPerPoint, layerHeight, deposit);
}

/** The greatest height of matter above the terrain, from a sparse sample. */
export function tallestOver(world: World, terrain: Terrain): number {
  let tallest = 0;
  depositAll(
    world,
    terrain,
    terrain.cell ** 2 / 2,
    terrain.cell / 16,
    (_, height) => (tallest = Math.max(tallest, height)),
  );
  return tallest;
}

/** With `whole`, the top layer also takes what stands above it; otherwise that is left to a coarser level. */
export function voxelise(world: World, terrain: Terrain, layers: number, layerHeight: number, whole: boolean): Grid {
  const { cell, columns } = terrain;
  const extinction = new Float32Array(columns ** 2 * layers * 2);
  const optics = new Float32Array(extinction.length * 2);
  const perVolume = 1 / (cell * cell * layerHeight);
  depositAll(world, terrain, cell ** 2 / POINTS_PER_FACE, layerHeight, (column, height, level, upright, own, from) => {
    const layer = Math.round(height / layerHeight);
    // A coarse terrain is rough enough to bury whole trees, which must still count.
    if (height < -cell / 2 || (layer >= layers && !whole)) return;
    const at = column * layers + Math.max(0, Math.min(layer, layers - 1));
    extinction[at * 2] += level * perVolume;
    extinction[at * 2 + 1] += upright * perVolume;
    const weight = (2 * level + upright) * perVolume;
    for (let i = 0; i < 4; i++) optics[at * 4 + i] += own[from + i] * weight;
  });
  for (let at = 0; at < extinction.length; at += 2) {
    const weight = 2 * extinction[at] + extinction[at + 1];
    for (let i = 0; weight && i < 4; i++) optics[at * 2 + i] /= weight;
  }
  return { ...terrain, layers, layerHeight, whole, extinction, optics };
}
