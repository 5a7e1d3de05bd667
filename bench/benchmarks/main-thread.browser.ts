import type { Stage } from '../../demo/stage/index.ts';
import { pause } from '../../src/core/slices.ts';
import { LARGE_SCENES, type Mesh } from '../large-scenes.ts';
import { median, type BrowserBenchmark, type Comparison } from '../measure.ts';

/** What browsers call a long task. It stands in the peer's place. */
const LONG_TASK_MS = 50;
const CALLS = ['lightForest', 'softSun', 'growMoss', 'hangMoss'];
const [ROUNDS, FRAMES] = [3, 30];
/** Time enough to find the limbs of the largest mesh. */
const LIMBS_MS = 10_000;

type Handle = { dispose(): void; settled?(): Promise<void> };

/** The longest that the page was kept from its next task while the work ran. No frame is drawn meanwhile. */
async function longestTask<Result>(work: () => Promise<Result>): Promise<[ms: number, result: Result]> {
  // Building the scene leaves garbage, which is not the work's.
  globalThis.gc?.();
  let [longestMs, lastMs] = [0, performance.now()];
  const beat = (): void => {
    longestMs = Math.max(longestMs, performance.now() - lastMs);
    lastMs = performance.now();
  };
  // Ahead of every task that is waiting, so that two of those are never counted as one.
  let running = true;
  const beatOn = (): void => {
    if (running) void scheduler.postTask(() => (running && beat(), beatOn()), { delay: 1, priority: 'user-blocking' });
  };
  beatOn();
  const result = await work().finally(() => (beat(), (running = false)));
  return [longestMs, result];
}

/** Of the main thread alone, without the wait for the GPU. */
async function frameTimes(stage: Stage, frames: number): Promise<number[]> {
  const times = [];
  // As many again come first, uncounted, while the browser optimises the code that they run.
  for (let frame = -frames; frame < frames; frame++) {
    const startMs = performance.now();
    stage.render();
    if (frame >= 0) times.push(performance.now() - startMs);
    await stage.finish();
  }
  return times;
}

/** What all the calls add to a still frame, against that frame without them, in turns on one stage. */
async function stillFrame(stage: Stage): Promise<Comparison> {
  const [added, stock]: number[][] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    await stage.draw();
    stock.push(median(await frameTimes(stage, FRAMES)));
    const handles = await Promise.all(CALLS.map((name) => stage.call<Handle>(name, { camera: stage.camera })));
    await stage.draw();
    added.push(median(await frameTimes(stage, FRAMES)) - stock[round]);
    for (const handle of handles) handle.dispose();
  }
  return { peerName: 'engine-frame', ours: median(added), peer: median(stock), unit: 'ms' };
}

/** The longest task, frames included, once bark is put on a large mesh. A small one has had its shader compiled. */
async function barkFrames(stage: Stage, large: Mesh, small: Mesh): Promise<Comparison> {
  const library = await stage.oldgrowth;
  small.material = await library.barkMaterial({ species: 'oak' });
  Object.assign(small, { frustumCulled: false, alwaysSelectAsActiveMesh: true });
  await stage.draw();
  await stage.finish();
  large.material = small.material;
  const [ours] = await longestTask(async () => {
    stage.render();
    await pause(LIMBS_MS);
    stage.render();
  });
  return { peerName: 'long-task: barkMaterial, 40 merged oaks', ours, peer: LONG_TASK_MS, unit: 'ms' };
}

/** The longest task of each call on three large scenes, and the cost of a frame in which nothing has changed. */
export default {
  async run({ createStage }) {
    const comparisons: Comparison[] = [];
    for (const [sceneName, fill] of Object.entries(LARGE_SCENES)) {
      const stage = await createStage({ width: 32, height: 18 });
      const { trunks, model } = await fill(stage);
      await stage.draw();
      const record = async (name: string, work: () => Promise<Handle>): Promise<void> => {
        await stage.finish();
        const [callMs, handle] = await longestTask(work);
        const [disposeMs] = await longestTask(async () => handle.dispose());
        const ours = Math.max(callMs, disposeMs);
        comparisons.push({ peerName: `long-task: ${name}, ${sceneName}`, ours, peer: LONG_TASK_MS, unit: 'ms' });
      };
      const { camera } = stage;
      for (const name of CALLS) await record(name, () => stage.call(name, { camera }));
      await record('plantForest', () => stage.call('plantForest', { camera, trees: [{ model }], viewDistance: 300 }));
      // Merged trees stand only once, so there is nothing to take over.
      if (!sceneName.endsWith('oaks'))
        await record('plantForest taking over', () => stage.call('plantForest', { camera, viewDistance: 300 }));
      if (sceneName.endsWith('meshes')) comparisons.push(await stillFrame(stage));
      if (sceneName.endsWith('oaks')) comparisons.push(await barkFrames(stage, trunks[0], model[0]));
    }
    return comparisons;
  },
} satisfies BrowserBenchmark;
