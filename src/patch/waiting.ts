/** Waiting for the game's frames and the driver's compiler, neither of which is sure to come. */
import { pause } from '../core/slices.ts';

const POLL_MS = 10;
const SLOWEST_FRAME_MS = 1000;
const COMPILE_PATIENCE_MS = 30_000;

/** Resolves when `work` ends in any way, or after `milliseconds`. */
export function endOf(work: Promise<unknown>, milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => (clearTimeout(timer), resolve());
    const timer = setTimeout(end, milliseconds);
    work.then(end, end);
  });
}

/** Long enough for a game whose loop is running to draw a frame, even if it skips every other one. */
export async function chanceOfFrame(): Promise<void> {
  if (!globalThis.requestAnimationFrame || globalThis.document?.hidden) return;
  const twoFrames = new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  await endOf(twoFrames, SLOWEST_FRAME_MS);
}

export async function untilCompiled(isDone: () => boolean): Promise<void> {
  const deadline = performance.now() + COMPILE_PATIENCE_MS;
  while (!isDone() && performance.now() < deadline) await pause(POLL_MS);
}
