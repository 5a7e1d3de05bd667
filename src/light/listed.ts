/** Trees that are known from a list or a density map, not from meshes. */
import { firstX, firstZ, heightAt, type Terrain } from './grid.ts';
import type { FieldScene, ListedTree } from './scene.ts';

/** Receives matter at a world position: its areas that stop level and upright light, and four optics from `at`. */
export type Deposit = (
  x: number,
  y: number,
  z: number,
  level: number,
  upright: number,
  optics: ArrayLike<number>,
  at: number,
  exposure: number,
) => void;

const LEAF_COLOR = [0.13, 0.26, 0.03];
const LEAF_AREA_INDEX = 4;
const BARK_OPTICS = [0.14, 0.12, 0.1, 0.12];

export function checkPlants({ trees = [], canopy, groundHeight = 0, metresPerUnit = 1 }: FieldScene): void {
  const check = (valid: boolean, problem: string): void => {
    if (!valid) throw new Error(`oldgrowth: ${problem}.`);
  };
  const positive = (...sizes: number[]): boolean => sizes.every((size) => size > 0 && size < Infinity);
  check(positive(metresPerUnit), 'metresPerUnit must be positive');
  check(Number.isFinite(groundHeight), 'groundHeight must be finite');
  trees.forEach(({ position, height, crownRadius, crownBase = 0, trunkRadius = 0, leafAreaIndex = 0 }, i) => {
    check(
      [0, 1, 2].every((axis) => Number.isFinite(position[axis])),
      `trees[${i}] needs a finite position`,
    );
    check(
      positive(height, crownRadius, height - crownBase),
      `trees[${i}] needs a positive crownRadius, and a height above its crownBase`,
    );
    check(trunkRadius >= 0 && leafAreaIndex >= 0, `trees[${i}] has a negative or NaN trunkRadius or leafAreaIndex`);
  });
  if (!canopy) return;
  const { density, columns, min, max, top, base = 0, leafAreaIndex = 0 } = canopy;
  check(
    positive(columns, density.length) && density.length % columns === 0,
    'canopy.density must hold whole rows of canopy.columns',
  );
  check(positive(max[0] - min[0], max[1] - min[1], top, top - base), 'canopy needs max above min, and top above base');
  check(
    leafAreaIndex >= 0 && Array.prototype.every.call(density, (share) => share >= 0 && share < Infinity),
    'canopy has a negative or NaN density',
  );
}

export function listedBounds({ trees = [], canopy, groundHeight = 0 }: FieldScene): number[][] {
  const boxes = trees.map(({ position: [x, y, z], height, crownRadius: r }) => [
    x - r,
    y,
    z - r,
    x + r,
    y + height,
    z + r,
  ]);
  if (canopy)
    boxes.push([canopy.min[0], groundHeight, canopy.min[1], canopy.max[0], groundHeight + canopy.top, canopy.max[1]]);
  return boxes;
}

function depositTree(tree: ListedTree, cell: number, areaPerPoint: number, deposit: Deposit): void {
  const { position, height, crownRadius, crownBase = height / 3, trunkRadius = height / 60 } = tree;
  const { leafAreaIndex = LEAF_AREA_INDEX, leafColor = LEAF_COLOR } = tree;
  const [x, y, z] = position;
  const optics = [...leafColor, 0];
  // Leaves at random angles show half their area. A cell wider than the crown sees only the crown's shadow.
  const depth = leafAreaIndex / 2;
  const smear = 1 / (1 + (crownRadius / cell) ** 2);
  const area = Math.PI * crownRadius ** 2 * (depth + smear * (1 - Math.exp(-depth) - depth));
  const count = Math.ceil((area * 4) / areaPerPoint) + 7;
  for (let i = 0.5; i < count; i++) {
    const share = i / count;
    // Both place an even share of the volume below each height.
    const rise = tree.shape === 'cone' ? 1 - Math.cbrt(share) : 0.5 + Math.sin(Math.asin(2 * share - 1) / 3);
    const width = tree.shape === 'cone' ? 1 - rise : 2 * Math.sqrt(rise * (1 - rise));
    const radius = crownRadius * width * Math.sqrt((i * 0.7548776662) % 1);
    const angle = i * 0.569840291 * 2 * Math.PI;
    const above = crownBase + rise * (height - crownBase);
    deposit(
      x + radius * Math.cos(angle),
      y + above,
      z + radius * Math.sin(angle),
      area / count,
      area / count,
      optics,
      0,
      area / (Math.PI * crownRadius ** 2 * depth) || 1,
    );
  }
  const trunkHeight = (crownBase + height) / 2;
  const pieces = Math.ceil((trunkHeight * 4) / cell) + 3;
  for (let i = 0.5; i < pieces; i++) {
    deposit(x, y + (trunkHeight * i) / pieces, z, (2 * trunkRadius * trunkHeight) / pieces, 0, BARK_OPTICS, 0, 0);
  }
}

export function depositListed(
  { trees = [], canopy }: FieldScene,
  terrain: Terrain,
  areaPerPoint: number,
  layerHeight: number,
  deposit: Deposit,
): void {
  const { centreX, centreZ, cell, columns } = terrain;
  for (const tree of trees) {
    const distance = Math.max(Math.abs(tree.position[0] - centreX), Math.abs(tree.position[2] - centreZ));
    if (distance < (cell * columns) / 2 + tree.crownRadius) depositTree(tree, cell, areaPerPoint, deposit);
  }
  if (!canopy) return;
  const { density, min, max, top, base = top / 3, leafAreaIndex = LEAF_AREA_INDEX, leafColor = LEAF_COLOR } = canopy;
  const rows = density.length / canopy.columns;
  const full = density instanceof Uint8Array || density instanceof Uint8ClampedArray ? 255 : 1;
  const optics = [...leafColor, 0];
  const slices = Math.ceil(((top - base) * 4) / layerHeight);
  for (let column = 0; column < columns ** 2; column++) {
    const [i, j] = [column % columns, (column / columns) | 0];
    const [x, z] = [firstX(terrain) + i * cell, firstZ(terrain) + j * cell];
    // The mean of the gaps, not of the densities: a cell may hold both a clearing and a thicket.
    let gap = 0;
    for (let tap = 0; tap < 16; tap++) {
      const u = (x + (((tap & 3) - 1.5) * cell) / 4 - min[0]) / (max[0] - min[0]);
      const v = (z + (((tap >> 2) - 1.5) * cell) / 4 - min[1]) / (max[1] - min[1]);
      const share =
        u >= 0 && u < 1 && v >= 0 && v < 1
          ? density[((v * rows) | 0) * canopy.columns + ((u * canopy.columns) | 0)]
          : 0;
      gap += Math.exp(-Math.min((share / full) * (leafAreaIndex / 2), 50)) / 16;
    }
    const area = (-Math.log(gap) * cell ** 2) / slices;
    for (let slice = 0.5; area > 0 && slice < slices; slice++) {
      deposit(x, heightAt(terrain, i, j) + base + ((top - base) * slice) / slices, z, area, area, optics, 0, 1);
    }
  }
}
