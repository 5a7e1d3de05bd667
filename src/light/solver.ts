/** Solves a world's levels, and keeps those that a change of sun or focus leaves valid. */
import type { Point } from '../core/part.ts';
import { clamp } from './grid.ts';
import { solveLevel, solveSkyLevel, type Level, type SkyLevel } from './level.ts';
import { planLevels, type Plan } from './plan.ts';
import { readTerrain } from './terrain.ts';
import type { FieldQuality } from './tiers.ts';
import { voxelise } from './voxelise.ts';
import type { World } from './world.ts';

/** A window is moved when the focus is this share of its width from its centre. */
export const DRIFT = 1 / 10;
/** Radius of the floor's blur, in the finest cells. */
const FLOOR_BLUR = 3;
/** A window over a tunnel stretches its layers to hold the hill and this many more, three of which are faded. */
const LAYERS_OVER_COVER = 6;

export class Solver {
  /** Coarsest first. */
  readonly levels: Level[] = [];
  readonly plan: Plan;
  private readonly world: World;
  private readonly quality: FieldQuality;
  private sunKey = '';

  constructor(world: World, quality: FieldQuality, plan: Plan = planLevels(world, quality)) {
    this.world = world;
    this.quality = quality;
    this.plan = plan;
  }

  private build(cell: number, centreX: number, centreZ: number, parent?: Level): SkyLevel {
    const { columns, layers: most, raysPerPatch } = this.quality;
    const { cells, tallest, plantHeight } = this.plan;
    // Wide cells stay low enough to tell crown from floor, and the coarsest level reaches over everything.
    const terrain = readTerrain(this.world, { centreX, centreZ, cell, columns });
    const deepest = terrain.sunk.reduce((most, depth) => Math.max(most, depth));
    const top = Math.max(tallest, deepest) * 1.05;
    const low = Math.min(
      cell,
      Math.max(plantHeight / (parent ? 16 : 12), cells.length > 1 ? cells.at(-1)! : 0) || cell,
    );
    const layerHeight = parent
      ? clamp(deepest / (most - LAYERS_OVER_COVER), low, Math.max(low, this.world.headroom))
      : Math.max(low, top / (most - 3));
    const layers = Math.min(Math.ceil(top / layerHeight) + (parent ? 3 : 2), most);
    const grid = voxelise(this.world, terrain, layers, layerHeight, !parent);
    // The outermost of several levels matters least.
    const slight = cells.length > 2 && !parent;
    return solveSkyLevel(grid, Math.ceil(raysPerPatch / (slight ? 2 : 1)), cell !== cells.at(-1), parent);
  }

  /** Solves what is out of date, and yields the number of valid levels after each. */
  *solve(towardsSun: Point | null, focus?: Point): Generator<number> {
    const { levels, plan, quality } = this;
    const { cells } = plan;
    let relight = this.sunKey !== String(towardsSun);
    let rebuild = false;
    this.sunKey = String(towardsSun);
    for (const [index, cell] of cells.entries()) {
      const parent: Level | undefined = levels[index - 1];
      const [x, z] = plan.centre.map((centre, axis) => {
        if (!parent) return centre;
        const room = ((parent.grid.cell - cell) * (quality.columns - 1)) / 2 - cell;
        const middle = axis ? parent.grid.centreZ : parent.grid.centreX;
        return Math.round(clamp(focus?.[axis * 2] ?? centre, middle - room, middle + room) / cell) * cell;
      });
      const old = levels[index]?.grid;
      // The finest always follows a focus that has moved far enough to be reported.
      const drift = cell * quality.columns * DRIFT * (index < cells.length - 1 ? 1 : 0.5);
      rebuild ||= !old || Math.max(Math.abs(old.centreX - x), Math.abs(old.centreZ - z)) > drift;
      relight ||= rebuild;
      if (!relight) continue;
      const skyLevel = rebuild ? this.build(cell, x, z, parent) : levels[index];
      const blur = Math.min(FLOOR_BLUR * cells.at(-1)!, plan.plantHeight / 16);
      levels[index] = solveLevel(skyLevel, towardsSun, quality.scatterAzimuths, blur, parent);
      yield index + 1;
    }
  }

  /** The whole world in one rough level, at a small fraction of the cost. */
  draft(towardsSun: Point | null): Level[] {
    const quality = { ...this.quality, columns: 28, raysPerPatch: 1, scatterAzimuths: 3 };
    const cells = this.plan.cells.slice(0, 1).map((cell) => (cell * this.quality.columns) / quality.columns);
    const solver = new Solver(this.world, quality, { ...this.plan, cells });
    solver.solve(towardsSun).next();
    return solver.levels;
  }
}
