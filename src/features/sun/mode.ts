import type { Effect } from '../../patch/effect.ts';
import type { TrackedMesh } from '../../scene/tracker.ts';

/** One way of shading the sun. */
export interface SunMode {
  /** `own.solid` is true for a material that takes no sun on its far side. */
  effect(own: { solid: boolean }): Effect;
  /** Before a frame. `thorough` leaves nothing for later frames. False while something is still compiling. */
  update(inScene: ReadonlyMap<object, TrackedMesh>, thorough: boolean): boolean;
  /** Resolves when work in the background has caught up. */
  settled?(): Promise<void>;
  /** How often each cascade has been drawn. */
  readonly redraws: readonly number[];
  dispose(): void;
}
