/** Chooses the levels for a world. */
import { guessMetresPerUnit } from '../core/units.ts';
import { clamp, firstX, firstZ } from './grid.ts';
import { readTerrain } from './terrain.ts';
import type { FieldQuality } from './tiers.ts';
import { tallestOver } from './voxelise.ts';
import { enclose, isWall, tallestPlantBox, type World } from './world.ts';

/** Columns a side in the search for cellars and tunnels: 3 m apart over 400 m of land. */
const SEARCH_COLUMNS = 128;
/** Open ground kept about the stand, in its heights. Beyond that it hides too little sky to see. */
const MARGIN = 2;

export interface Plan {
  /** Width of a cell in each level, coarsest first. None in an empty scene. */
  cells: number[];
  /** X and Z of the middle of all that stands, and its width. */
  centre: [number, number];
  width: number;
  /** Heights above the ground: of anything, and of the plants if there are any. */
  tallest: number;
  plantHeight: number;
  /** Of any wall, or of the ground over a hollow. It is 0 if there is neither. */
  tallestWall: number;
  metresPerUnit: number;
}

/** In steps of 6%, so that most changes to a scene leave its levels, and their texture, as they are. */
const roundedUp = (length: number, metresPerUnit: number): number =>
  2 ** (Math.ceil(Math.log2(length * metresPerUnit) * 12) / 12) / metresPerUnit;

/** The bounds of all that stands and of every hollow in the ground, and the depth of the deepest hollow. */
function withHollows(world: World): { bounds?: number[]; deepest: number } {
  const land = world.ground.reduce<number[] | undefined>((box, { bounds }) => enclose(box, bounds), undefined);
  if (!land) return { bounds: world.bounds, deepest: 0 };
  const cell = Math.max(land[3] - land[0], land[5] - land[2]) / SEARCH_COLUMNS;
  const footprint = {
    centreX: (land[0] + land[3]) / 2,
    centreZ: (land[2] + land[5]) / 2,
    cell,
    columns: SEARCH_COLUMNS,
  };
  const { heights, sunk } = readTerrain(world, footprint);
  let { bounds } = world;
  let deepest = 0;
  sunk.forEach((depth, column) => {
    if (!depth) return;
    const x = firstX(footprint) + (column % SEARCH_COLUMNS) * cell;
    const z = firstZ(footprint) + Math.floor(column / SEARCH_COLUMNS) * cell;
    bounds = enclose(bounds, [x, heights[column], z, x, heights[column] + depth, z]);
    deepest = Math.max(deepest, depth);
  });
  return { bounds, deepest };
}

export function planLevels(world: World, { columns, cellMetres }: FieldQuality): Plan {
  const { scene } = world;
  const { bounds, deepest } = withHollows(world);
  const [left, bottom, back, right, top, front] = bounds ?? [0, 0, 0, 1, 0, 1];
  const centre: Plan['centre'] = [(left + right) / 2, (back + front) / 2];
  const width = Math.max(right - left, front - back, (top - bottom) / 4);
  const terrain = readTerrain(world, { centreX: centre[0], centreZ: centre[1], cell: width / 46, columns: 48 });
  const tallest = Math.max(tallestOver(world.standing, scene, terrain), deepest);
  // A plant's box overstates it on a hillside, and its height above coarse ground does so on a rough one.
  const tallestBox = tallestPlantBox(world);
  const metresPerUnit = scene.metresPerUnit ?? guessMetresPerUnit(Math.min(tallest, tallestBox));
  const plantHeight = roundedUp(Math.min(tallest, tallestBox) || tallest, metresPerUnit);

  // A metre, unless the trees are giants or the whole scene is a miniature.
  const metre = clamp(1 / metresPerUnit, Math.min(tallest, tallestBox) / 60, Math.max(tallest / 6, width / 30));
  const near = cellMetres * metre;
  // With nothing on it, every column stands on the land, which then runs on to the horizon.
  const wide = tallest
    ? roundedUp((width + 2 * MARGIN * tallest) / (columns - 1), metresPerUnit)
    : width / (columns + 1);
  const whole = Math.max(wide, 2 * near);
  const middle = near * clamp(Math.cbrt(whole / near), 2, 3);
  const far = Math.max(2 * middle, Math.sqrt(middle * whole));
  const windows = tallest ? [far, middle, near].filter((cell) => cell * 1.4 < whole) : [];
  const cells = bounds || scene.groundHeight !== undefined ? [whole, ...windows] : [];
  const walls = world.standing.filter((instance) => isWall(instance, near));
  // The plan's terrain is too coarse to trust alone.
  const tallestWall = walls.reduce(
    (most, wall) => Math.max(most, wall.bounds[4] - wall.bounds[1], near),
    Math.max(tallestOver(walls, {}, terrain), deepest),
  );
  return { cells, centre, width, tallest: roundedUp(tallest, metresPerUnit), plantHeight, tallestWall, metresPerUnit };
}
