/** Chooses the levels for a world. */
import { clamp } from './grid.ts';
import { readTerrain } from './terrain.ts';
import type { FieldQuality } from './tiers.ts';
import { tallestOver } from './voxelise.ts';
import type { World } from './world.ts';

/** The tallest tree is 116 m. */
const TALLEST_IN_METRES = 150;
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
  metresPerUnit: number;
}

export function planLevels(world: World, { columns, cellMetres }: FieldQuality): Plan {
  const { scene, bounds, standing } = world;
  const [left, bottom, back, right, top, front] = bounds ?? [0, 0, 0, 1, 0, 1];
  const centre: Plan['centre'] = [(left + right) / 2, (back + front) / 2];
  const width = Math.max(right - left, front - back, (top - bottom) / 4);
  const terrain = readTerrain(world, { centreX: centre[0], centreZ: centre[1], cell: width / 46, columns: 48 });
  const tallest = tallestOver(world, terrain);
  // A plant's box overstates it on a hillside, and its height above coarse ground does so on a rough one.
  const tallestBox = standing.reduce(
    (most, { medium, bounds: box }) => (medium === 'solid' ? most : Math.max(most, box[4] - box[1])),
    (scene.trees ?? []).reduce((most, { height }) => Math.max(most, height), scene.canopy?.top ?? 0),
  );
  const metresPerUnit = scene.metresPerUnit ?? (Math.min(tallest, tallestBox) > TALLEST_IN_METRES ? 0.01 : 1);
  const plantHeight = Math.min(tallest, tallestBox) || tallest;

  // A metre, unless the trees are giants or the whole scene is a miniature.
  const metre = clamp(1 / metresPerUnit, Math.min(tallest, tallestBox) / 60, Math.max(tallest / 6, width / 30));
  const near = cellMetres * metre;
  const whole = Math.max((width + 2 * MARGIN * tallest) / (columns - 1), 2 * near);
  const middle = near * clamp(Math.cbrt(whole / near), 2, 3);
  const far = Math.max(2 * middle, Math.sqrt(middle * whole));
  const windows = tallest ? [far, middle, near].filter((cell) => cell * 1.4 < whole) : [];
  const cells = bounds || scene.groundHeight !== undefined ? [whole, ...windows] : [];
  return { cells, centre, width, tallest, plantHeight, metresPerUnit };
}
