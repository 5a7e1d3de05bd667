import type { Work } from '../../core/slices.ts';
import type { Effect } from '../../patch/effect.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import type { Tracked } from '../../scene/tracker.ts';

/** One way of shading the sun. */
export interface SunMode {
  /** The effects of one material. `own.solid` is true for one that takes no sun on its far side. */
  effects(own: { solid: boolean }): Effect[];
  /** Changes when materials need their effects again. */
  readonly edition: number;
  meshChanged?(tracked: Tracked): void;
  surveyed(materials: readonly SurveyedMaterial[], asked: boolean): Work;
  /** Before the frame of `context.viewer`. */
  frame(): void;
  /** Resolves once every viewer's shadows have caught up. */
  settled(): Promise<void>;
  /** How often each of the main viewer's cascades has been drawn. */
  readonly redraws: readonly number[];
  dispose(): void;
}
