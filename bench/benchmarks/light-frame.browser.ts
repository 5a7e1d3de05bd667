import type { Forest } from 'oldgrowth/babylon';
import { daylight, lighter } from '../../demo/forest/daylight.ts';
import { growForest } from '../../demo/forest/forest.ts';
import { groundHeight, trailX } from '../../demo/forest/terrain.ts';
import type { Stage, View } from '../../demo/stage/index.ts';
import { compare, frameTime, type BrowserBenchmark } from '../measure.ts';

const ON_GPU = { width: 1920, height: 1080, radius: 80, shadowTexels: 2048, frames: 20, rounds: 9 };
const IN_SOFTWARE = { width: 320, height: 180, radius: 24, shadowTexels: 512, frames: 2, rounds: 7 };

/** A walk down the trail, from deep shade towards the clearing. */
function viewAt(progress: number): View {
  const z = 14 - 20 * progress;
  const y = groundHeight(trailX(z), z) + 1.7;
  return { eye: [trailX(z), y, z], target: [trailX(z - 10), y + 0.5, z - 10] };
}

/** The demo's forest, with a sun that draws its shadow map in every frame, with and without `lightForest`. */
export default {
  async run({ createStage, software }) {
    const { width, height, radius, shadowTexels, frames, rounds } = software ? IN_SOFTWARE : ON_GPU;
    const { ground, trees, undergrowth } = await growForest(radius);
    async function plant(): Promise<Stage> {
      const stage = await createStage({ width, height });
      for (const mesh of [ground, ...trees, ...undergrowth]) stage.add(mesh);
      lighter(stage, { size: shadowTexels, radius, frozen: false })(daylight({ hour: 10.5, cloud: 0 }));
      stage.setToneMapping(true);
      stage.setCamera(viewAt(0));
      return stage;
    }
    const [ours, stock] = [await plant(), await plant()];
    const forest = await ours.call<Forest>('lightForest', { quality: 'medium' });
    await forest.settled();
    const walk = (stage: Stage) => (round: number) =>
      frameTime(stage, frames, (frame) => stage.setCamera(viewAt((round + frame / frames) / rounds)));
    const comparisons = await compare({ ours: walk(ours), peers: { stock: walk(stock) }, rounds });
    forest.dispose();
    return comparisons;
  },
} satisfies BrowserBenchmark;
