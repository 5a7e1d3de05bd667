/** Holds a frame time by moving along a ladder of detail, on which the tiers are rungs. */
import type { Tier } from '../../core/tier.ts';

export const TIER_DETAIL: Record<Tier, number> = { low: 0.6, medium: 1, high: 1.6 };
const LADDER = [0.35, 0.46, 0.6, 0.78, 1, 1.26, 1.6];
/** Frames are judged over this long, and over this many at least, by the slowest but for a few. */
const [WINDOW_MS, FEWEST_FRAMES, JUDGED_SHARE] = [750, 6, 0.8];
/** A longer frame is a hidden tab or a stall, and says nothing of detail. */
const PAUSE_MS = 2000;
const [TOO_SLOW, ON_TARGET] = [1.12, 1.04];
/** Good windows before a step up. A rung that has failed is tried again only after this many times as long. */
const [PATIENCE, BACK_OFF] = [4, 8];
/** A frame this far under the target has room for a step, whatever failed before. */
const AMPLE = 0.6;

export class FrameBudget {
  #rung = LADDER.indexOf(TIER_DETAIL.medium);
  readonly #failures = LADDER.map(() => 0);
  readonly #frames: number[] = [];
  #elapsedMs = 0;
  #goodWindows = 0;

  get detail(): number {
    return LADDER[this.#rung];
  }

  /** A display's refresh hides how much room there is, so the only way to know is to try the next rung. */
  record(frameMs: number, targetMs: number): void {
    if (!(frameMs < PAUSE_MS)) return;
    const frames = this.#frames;
    frames.push(frameMs);
    if ((this.#elapsedMs += frameMs) < WINDOW_MS || frames.length < FEWEST_FRAMES) return;
    const load = frames.sort((a, b) => a - b)[Math.floor(JUDGED_SHARE * frames.length)] / targetMs;
    frames.length = this.#elapsedMs = 0;
    this.#goodWindows = load < ON_TARGET ? this.#goodWindows + 1 : 0;
    if (load > TOO_SLOW) {
      this.#failures[this.#rung]++;
      this.#rung = Math.max(this.#rung - 1, 0);
    } else if (this.#rung + 1 < LADDER.length) {
      const failures = this.#failures[this.#rung + 1];
      if (this.#goodWindows < PATIENCE * (load < AMPLE ? 1 + failures ** 2 : BACK_OFF ** failures)) return;
      this.#rung++;
      this.#goodWindows = 0;
    }
  }
}
