/** Chooses the levels for a world, and keeps those that a change of sun or focus leaves valid. */
import type { Point } from '../tree/part.ts';
import { clamp, type Footprint } from './grid.ts';
import { solveLevel, solveSkyLevel, type Level } from './level.ts';
import type { FieldScene } from './scene.ts';
import { readTerrain } from './terrain.ts';
import type { FieldQuality } from './tiers.ts';
import { tallestOver, voxelise } from './voxelise.ts';
import { readWorld, type World } from './world.ts';

/** The tallest tree is 116 m. */
const TALLEST_IN_METRES = 150;
/** Open ground kept about the stand, in tree heights. Beyond it the trees hide too little sky to see. */
const MARGIN = 2;
/** A window is moved when the focus is this share of its width from its centre. */
export const DRIFT = 1 / 10;

export class Solver {
  /** Width of a cell in each level, coarsest first. None in an empty scene. */
  readonly cells: number[] = [];
  readonly levels: Level[] = [];
  readonly metresPerUnit: number = 1;
  readonly world: World;
  private readonly quality: FieldQuality;
  private readonly centre: [number, number] = [0, 0];
  private readonly treeCell: number = 1;
  private sunKey = '';

  constructor(scene: FieldScene, quality: FieldQuality) {
    this.quality = quality;
    const { bounds } = (this.world = readWorld(scene));
    if (!bounds && scene.groundHeight === undefined) return;
    const [left, bottom, back, right, top, front] = bounds ?? [0, 0, 0, 1, 0, 1];
    const { columns, cellMetres } = quality;
    const width = Math.max(right - left, front - back, (top - bottom) / 4);
    this.centre = [(left + right) / 2, (back + front) / 2];
    const tallest = tallestOver(
      this.world,
      readTerrain(this.world, this.footprint(width / (columns - 2), ...this.centre)),
    );
    const plantHeight = this.world.standing.reduce(
      (most, { medium, bounds: box }) => (medium === 'solid' ? most : Math.max(most, box[4] - box[1])),
      scene.trees || scene.canopy ? Infinity : 0,
    );
    const height = Math.min(tallest, plantHeight) || tallest;
    this.metresPerUnit = scene.metresPerUnit ?? (Math.min(tallest, plantHeight) > TALLEST_IN_METRES ? 0.01 : 1);
    // Whatever the units, a tree is between 6 and 48 cells tall.
    const cell = (this.treeCell =
      cellMetres * (height ? clamp(1 / this.metresPerUnit, height / 48, height / 6) : 1 / this.metresPerUnit));
    const worldCell = Math.max((width + 2 * MARGIN * tallest) / columns, height ? cell : 0);
    this.cells.push(worldCell);
    if (!tallest) return;
    if (worldCell > 3 * cell) this.cells.push(Math.max(2 * cell, Math.sqrt(cell * worldCell)));
    if (worldCell > 1.3 * cell) this.cells.push(cell);
    this.cells.push(cell / 2);
  }

  private footprint(cell: number, centreX: number, centreZ: number): Footprint {
    return { centreX, centreZ, cell, columns: this.quality.columns };
  }

  /** Solves what is out of date, coarsest first, and yields the number of valid levels after each. */
  *solve(towardsSun: Point | null, focus: Point | undefined): Generator<number> {
    const { cells, levels, quality, world } = this;
    const { columns, maxLayers, nearLayers } = quality;
    let relight = this.sunKey !== String(towardsSun);
    let rebuild = false;
    this.sunKey = String(towardsSun);
    for (const [index, cell] of cells.entries()) {
      const parent: Level | undefined = levels[index - 1];
      const [x, z] = this.centre.map((centre, axis) => {
        if (!parent) return centre;
        const room = ((parent.grid.cell - cell) * (columns - 1)) / 2 - cell;
        const middle = axis ? parent.grid.centreZ : parent.grid.centreX;
        return Math.round(clamp(focus?.[axis * 2] ?? centre, middle - room, middle + room) / cell) * cell;
      });
      const old = levels[index]?.grid;
      rebuild ||=
        !old ||
        Math.max(Math.abs(old.centreX - x), Math.abs(old.centreZ - z)) >
          cell * columns * DRIFT * (index < cells.length - 1 ? 1 : 0.5);
      relight ||= rebuild;
      if (!relight) continue;
      let skyLevel = levels[index];
      if (rebuild) {
        const terrain = readTerrain(world, this.footprint(cell, x, z));
        const whole = cell >= this.treeCell || !parent;
        const tallest = whole ? tallestOver(world, terrain) * 1.02 : 0;
        const layerHeight = whole ? Math.max(Math.min(cell, this.treeCell * 2), tallest / (maxLayers - 2)) : cell;
        const layers = whole ? Math.ceil(tallest / layerHeight) + 2 : nearLayers;
        skyLevel = solveSkyLevel(voxelise(world, terrain, layers, layerHeight, whole), quality, parent) as Level;
      }
      levels[index] = solveLevel(skyLevel, towardsSun, quality, parent);
      yield index + 1;
    }
  }
}
