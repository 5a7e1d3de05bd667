/** The light in all of a world's levels. It needs no meshes, only their grids, so it can run beside `Windows`. */
import { firstX, firstZ, wholeOf, type Grid } from './grid.ts';
import { Level, patchCountOf, type Daylight } from './level.ts';
import type { Plan } from './plan.ts';
import type { StoredLevel } from './stored.ts';
import type { FieldQuality } from './tiers.ts';
import { enteredBy, type GridUpdate } from './windows.ts';

/** Radius of the floor's blur, in the finest cells. */
const FLOOR_BLUR = 3;
/** Columns by a window's edge have seen only the coarser level beyond it, so a move solves this share of it again. */
const EDGE = 0.1;

export interface Solved {
  level: StoredLevel;
  /** Tells one level from another that has taken its place. */
  identity: object;
  /** What changed since it was last asked for: all of it, or these stretches along X and along Z, in columns from the origin. */
  changes?: [from: number, to: number][][];
}

export class Lighting {
  readonly plan: Plan;
  readonly #quality: FieldQuality;
  /** Coarsest first. */
  readonly #levels: Level[] = [];
  readonly #changes: Solved['changes'][] = [];
  #daylight: Daylight | undefined;
  #skyChanged = false;
  /** How many levels, from the coarsest, have the present daylight. */
  #lit = 0;

  constructor(plan: Plan, quality: FieldQuality) {
    this.plan = plan;
    this.#quality = quality;
  }

  /** Comes first in each solve. */
  setDaylight(daylight: Daylight): void {
    const differs = (key: keyof Daylight): boolean => String(daylight[key]) !== String(this.#daylight?.[key]);
    this.#skyChanged = differs('weights');
    if (this.#skyChanged || differs('towardsSun')) this.#lit = 0;
    this.#daylight = daylight;
  }

  receive({ index, grid, move }: GridUpdate): void {
    this.relight(index);
    const { cells } = this.plan;
    const old = this.#levels[index];
    const kept = move && patchCountOf(grid) * grid.codes.length <= old.patches.length;
    // The outermost of several levels matters least.
    const raysPerPatch = Math.ceil(this.#quality.raysPerPatch / (cells.length > 2 && !index ? 2 : 1));
    const level = kept ? old : new Level(grid, { ...this.#quality, raysPerPatch });
    this.#levels[index] = Object.assign(level, { grid, parent: this.#levels[index - 1] });
    if (this.#levels[index + 1]) this.#levels[index + 1].parent = level;
    if (kept && !move.some(Boolean)) return;

    const whole = wholeOf(grid);
    const [area, fresh] = kept
      ? [enteredBy(grid, move, Math.round(EDGE * grid.columns)), enteredBy(grid, move)]
      : [whole, whole];
    if (kept) level.shift(move);
    level.survey(area, fresh);
    if (kept && this.#lit > index) {
      const hadWalls = !!level.stored.inner;
      level.shine(area, fresh, this.#daylight!, true, this.#blur);
      const axis = +!move[0];
      const first = Math.round((axis ? firstZ : firstX)(grid) / grid.cell);
      this.#changes[index]?.[axis].push(
        axis ? [first + area.back, first + area.front] : [first + area.left, first + area.right],
      );
      // Its sides are found afresh.
      if (level.walls || hadWalls) this.#changes[index] = undefined;
    } else this.#shineAll(index, grid, true);
  }

  /** Brings the levels before `end` to the present daylight. */
  relight(end: number = this.#levels.length): void {
    for (let index = this.#lit; index < end; index++) this.#shineAll(index, this.#levels[index].grid, this.#skyChanged);
  }

  /** The levels that have the present daylight, coarsest first. */
  take(): Solved[] {
    return this.#levels.slice(0, this.#lit).map((level, index) => {
      const changes = this.#changes[index];
      this.#changes[index] = [[], []];
      return { level: level.stored, identity: level, changes };
    });
  }

  get #blur(): number {
    return Math.min(FLOOR_BLUR * this.plan.cells.at(-1)!, this.plan.plantHeight / 16);
  }

  #shineAll(index: number, grid: Grid, skyChanged: boolean): void {
    this.#levels[index].shine(wholeOf(grid), wholeOf(grid), this.#daylight!, skyChanged, this.#blur);
    this.#changes[index] = undefined;
    this.#lit = Math.max(this.#lit, index + 1);
  }
}
