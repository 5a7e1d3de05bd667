/** The matter of a world in each of its levels. The finer ones follow a focus, and read only what comes into them. */
import type { Point } from '../core/part.ts';
import { clamp, OPTICS, shiftColumns, wholeOf, type Area, type Grid, type Terrain } from './grid.ts';
import { findParentCells } from './parents.ts';
import { planLevels, type Plan } from './plan.ts';
import { readTerrain } from './terrain.ts';
import type { FieldQuality } from './tiers.ts';
import { voxelise } from './voxelise.ts';
import { Caster } from './walls/caster.ts';
import { findFaces } from './walls/links.ts';
import type { World } from './world.ts';

/** A window is moved when the focus is this share of its width from its centre, along an axis. */
const DRIFT = 1 / 14;
/** A window that would keep less than this share of its columns starts afresh. */
const LEAST_KEPT = 0.5;
/** A window over a tunnel stretches its layers to hold the hill and this many more, three of which are faded. */
const LAYERS_OVER_COVER = 6;

export interface GridUpdate {
  /** Of the level, coarsest first. */
  index: number;
  /** Its arrays are used again by the next update. */
  grid: Grid;
  /** The columns that it has moved by, along one of X and Z. Without this, all of it is new. */
  move?: [number, number];
}

/** The columns that come into a window with a move, and `more` of those behind them. */
export function enteredBy(grid: Grid, [x, z]: readonly number[], more = 0): Area {
  const { columns, layers } = grid;
  const first = (move: number): number => (move > 0 ? Math.max(0, columns - move - more) : 0);
  const end = (move: number): number => (move < 0 ? Math.min(columns, more - move) : columns);
  return { left: first(x), right: end(x), back: first(z), front: end(z), layers };
}

export class Windows {
  readonly plan: Plan;
  readonly #world: World;
  readonly #quality: FieldQuality;
  /** Each holds its level's grid. */
  readonly #casters: Caster[] = [];

  constructor(world: World, quality: FieldQuality, plan: Plan = planLevels(world, quality)) {
    this.#world = world;
    this.#quality = quality;
    this.plan = plan;
  }

  /** Brings the levels to a focus, coarsest first. */
  *follow(focus?: Point): Generator<GridUpdate> {
    const { columns } = this.#quality;
    let parentMoved = false;
    for (const [index, cell] of this.plan.cells.entries()) {
      const parent = this.#casters[index - 1]?.grid;
      const wanted = this.plan.centre.map((centre, axis) => {
        const room = parent ? ((parent.cell - cell) * (columns - 1)) / 2 - cell : 0;
        const middle = parent ? (axis ? parent.centreZ : parent.centreX) : centre;
        // Columns stand at whole multiples of their width.
        const half = (columns - 1) / 2;
        return (
          (Math.round(clamp(focus?.[axis * 2] ?? centre, middle - room, middle + room) / cell - half) + half) * cell
        );
      });
      const old = this.#casters[index]?.grid;
      const moves = [old?.centreX, old?.centreZ].map((centre, axis) => Math.round((wanted[axis] - centre) / cell));
      const isDue = (move: number): boolean => Math.abs(move) > columns * DRIFT;
      const updates: GridUpdate['move'][] = moves.every((move) => Math.abs(move) < columns * LEAST_KEPT)
        ? (
            [
              [moves[0], 0],
              [0, moves[1]],
            ] as [number, number][]
          ).filter(([x, z]) => isDue(x + z))
        : [undefined];
      for (const move of updates) {
        const { centreX, centreZ } = this.#casters[index]?.grid ?? {};
        const [x, z] = move ? [centreX + move[0] * cell, centreZ + move[1] * cell] : wanted;
        yield this.#read(index, readTerrain(this.#world, { centreX: x, centreZ: z, cell, columns }), move);
      }
      if (parentMoved && !updates.length) {
        findParentCells(this.#casters[index], this.#casters[index - 1]);
        yield { index, grid: old, move: [0, 0] };
      }
      parentMoved = updates.length > 0;
    }
  }

  /** Wide cells stay low enough to tell crown from floor, and the coarsest level reaches over everything. */
  #layersOf(index: number, { cell, sunk }: Terrain): Pick<Grid, 'layers' | 'layerHeight'> {
    const { cells, tallest, plantHeight } = this.plan;
    const most = this.#quality.layers;
    const deepest = sunk.reduce((a, b) => Math.max(a, b));
    const top = Math.max(tallest, deepest) * 1.05;
    const low = Math.min(cell, Math.max(plantHeight / (index ? 16 : 12), cells.length > 1 ? cells.at(-1)! : 0) || cell);
    const layerHeight = index
      ? clamp(deepest / (most - LAYERS_OVER_COVER), low, Math.max(low, this.#world.headroom))
      : Math.max(low, top / (most - 3));
    return { layerHeight, layers: Math.min(Math.ceil(top / layerHeight) + (index ? 3 : 2), most) | 0 };
  }

  #read(index: number, terrain: Terrain, move?: [number, number]): GridUpdate {
    const { cell, columns } = terrain;
    const height = this.#layersOf(index, terrain);
    const old = this.#casters[index]?.grid;
    if (
      move &&
      !(old.layers === height.layers && old.layerHeight === height.layerHeight && continues(old, terrain, move))
    )
      move = undefined;
    const cells = columns ** 2 * height.layers;
    const arrays = move
      ? old
      : {
          codes: new Uint16Array(cells),
          depths: new Float32Array(cells),
          optics: new Float32Array(cells * OPTICS),
          faces: new Float32Array(0),
          outsideCells: new Int32Array(cells),
        };
    const grid: Grid = { ...arrays, ...terrain, ...height, headroom: this.#world.headroom };
    if (move) shiftColumns([grid.codes, grid.depths, grid.optics], columns, ...move);
    voxelise(this.#world, grid, move ? enteredBy(grid, move) : wholeOf(grid), !index);
    const coarse = this.#casters[index - 1];
    const caster = (this.#casters[index] = new Caster(this.#world, grid, 2 * cell + (coarse?.grid.cell ?? 0)));
    grid.faces = findFaces(caster);
    findParentCells(caster, coarse);
    return { index, grid, move };
  }
}

/** Whether the columns that a move keeps stand as high as they did. Near a hollow or the land's end they may not. */
function continues({ heights, columns, cell }: Grid, terrain: Terrain, [x, z]: number[]): boolean {
  return terrain.heights.every((height, column) => {
    const [i, j] = [(column % columns) + x, Math.floor(column / columns) + z];
    return Math.min(i, j) < 0 || Math.max(i, j) >= columns || Math.abs(height - heights[j * columns + i]) < cell / 20;
  });
}
