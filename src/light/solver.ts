/** Solves a world's levels on one thread, and keeps what a change of daylight or focus leaves valid. */
import type { Point } from '../core/part.ts';
import type { Daylight } from './level.ts';
import { Lighting } from './lighting.ts';
import type { Plan } from './plan.ts';
import type { FieldQuality } from './tiers.ts';
import { Windows } from './windows.ts';
import type { World } from './world.ts';

export class Solver {
  readonly lighting: Lighting;
  readonly #windows: Windows;

  constructor(world: World, quality: FieldQuality, plan?: Plan) {
    this.#windows = new Windows(world, quality, plan);
    this.lighting = new Lighting(this.#windows.plan, quality);
  }

  /** Yields the share of the levels that it has reached. */
  *solve(daylight: Daylight, focus?: Point): Generator<number> {
    const { lighting } = this;
    lighting.setDaylight(daylight);
    for (const update of this.#windows.follow(focus)) {
      lighting.receive(update);
      yield (update.index + 1) / lighting.plan.cells.length;
    }
    lighting.relight();
  }
}
