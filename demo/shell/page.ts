import type { Stage, StageOptions, View } from '../stage/index.ts';
import type { Panel, Setting } from './panel.ts';

export interface NamedView extends View {
  /** Control values that go with the view, by key. Controls that it leaves out return to their defaults. */
  settings?: Record<string, Setting>;
}

export interface Shell {
  /** Tone mapping starts on. */
  stage: Stage;
  panel: Panel;
  /** Adds the split slider. `show(false)` must make the next frame stock, and `show(true)` ours, both at once. */
  compare(show: (ours: boolean) => void): void;
  /** Shows a message over the picture; an empty one hides it. */
  status(message: string): void;
  /** Asks for frames after a change that came from neither the panel nor the camera. */
  redraw(): void;
}

export interface Hooks {
  /** Runs before each frame, with at most 1/30 s. Return true while something moves, to keep the frames coming. */
  update?(seconds: number, view: View): boolean | void;
  /** Resolves when work in the background has caught up. Shots wait for it. */
  settled?(): Promise<unknown> | undefined;
}

/** The default export of `demo/pages/NAME.page.ts`. The navigation and `npm run shots` find it by that name. */
export interface Page {
  /** The standard views. The page opens on the first. */
  views: Record<string, NamedView>;
  /** Makes the camera walk on this ground. Without it, the camera orbits its target. */
  groundHeight?(x: number, z: number): number;
  /** Moves a walker out of whatever stands at X and Z. */
  keepClear?(x: number, z: number): [number, number];
  stage?: StageOptions;
  /** Radians a second that an orbit turns until it is first touched. */
  spin?: number;
  build(shell: Shell): Hooks | void | Promise<Hooks | void>;
}
