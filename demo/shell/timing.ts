import type { Stage } from '../stage/index.ts';

/** The far cascades take turns, so frames are timed in fours. */
const FRAMES = 4;

/** Milliseconds a frame of the stage as it is, until the GPU has finished. */
export async function timeFrames(stage: Stage): Promise<number> {
  await stage.draw();
  await stage.finish();
  const start = performance.now();
  for (let frame = 0; frame < FRAMES; frame++) stage.render();
  await stage.finish();
  return (performance.now() - start) / FRAMES;
}
