import type { Forest } from 'oldgrowth/babylon';
import type { Stage } from '../../demo/stage/index.ts';
import { plantStand, STAND_WIDTH, standMeshes } from '../light-scene.ts';
import type { BrowserBenchmark } from '../measure.ts';

const [STRIDE_METRES, STRIDES] = [3, 12];
const DAY_SECONDS = 120;
/** The part of that day which is watched. */
const WATCHED_SECONDS = 15;

/** Moves the sun as a game's loop would, and returns the seconds that they work. */
async function passDay(stage: Stage, isSolving: () => boolean): Promise<number> {
  const start = performance.now();
  let [busyMs, last] = [0, start];
  while (last < start + WATCHED_SECONDS * 1000) {
    const angle = 0.8 + (2 * Math.PI * (last - start)) / 1000 / DAY_SECONDS;
    stage.setSun({ direction: [Math.cos(angle), Math.sin(angle), 0.3], irradiance: 5 });
    stage.render();
    await stage.finish();
    await new Promise((resolve) => setTimeout(resolve, 16));
    const now = performance.now();
    if (isSolving()) busyMs += now - last;
    last = now;
  }
  return busyMs / 1000;
}

/** lightForest against itself: each 3 m of a walk against its first solve, and its work in a two-minute day against the clock. */
export default {
  engines: ['three-webgl'],
  async run({ createStage }) {
    const stage = await plantStand(createStage, await standMeshes(STAND_WIDTH));
    let [startedAt, solvingMs] = [NaN, 0];
    const onProgress = (share: number): void => {
      if (!share) startedAt = performance.now();
      else if (share === 1) [solvingMs, startedAt] = [solvingMs + performance.now() - startedAt, NaN];
    };
    const forest = await stage.call<Forest>('lightForest', { quality: 'medium', onProgress });
    const first = solvingMs;
    await stage.draw();
    await forest.settled();
    solvingMs = 0;
    for (let stride = 1; stride <= STRIDES; stride++) {
      const [x, z] = [0.6 * stride * STRIDE_METRES, 10 - 0.8 * stride * STRIDE_METRES];
      stage.setCamera({ eye: [x, 2, z], target: [x, 3, z - 10] });
      await stage.draw();
      await stage.finish();
      await forest.settled();
    }
    const walk = solvingMs / STRIDES;
    // Looking away from the trees, or software would spend both cores on the picture.
    stage.setCamera({ eye: [0, 500, 0], target: [0, 600, 1] });
    await forest.settled();
    const busy = await passDay(stage, () => startedAt > 0);
    forest.dispose();
    return [
      { peerName: 'first-solve', ours: walk, peer: first, unit: 'ms' },
      { peerName: 'clock', ours: busy, peer: WATCHED_SECONDS, unit: 's' },
    ];
  },
} satisfies BrowserBenchmark;
