import type { Forest } from 'oldgrowth/babylon';
import { daylight, lighter } from '../../demo/forest/daylight.ts';
import { forestMaterials } from '../../demo/forest/materials.ts';
import { broadleaf } from '../../demo/forest/trees.ts';
import type { Stage, View } from '../../demo/stage/index.ts';
import { compare, frameTime, type BrowserBenchmark } from '../measure.ts';

const ON_GPU = { width: 1920, height: 1080, shadowTexels: 2048, frames: 20, rounds: 9 };
const IN_SOFTWARE = { width: 320, height: 180, shadowTexels: 512, frames: 2, rounds: 7 };
const SPACING = 8;

const viewAt = (progress: number): View => ({ eye: [4 * progress, 13, 15], target: [0, 14, 0] });

/** A screen filled with the crowns of nine oaks. The shadow map is drawn once, so a frame is all but wholly leaves. */
export default {
  async run({ createStage, software }) {
    const { width, height, shadowTexels, frames, rounds } = software ? IN_SOFTWARE : ON_GPU;
    const { oakBark, oakLeaves, floor } = await forestMaterials();
    const { wood, leaves } = broadleaf(5, 21, 0.4, 0.45, 2.3);
    const instances = Array.from({ length: 9 }, (_, i) => ({
      position: [SPACING * ((i % 3) - 1), 0, SPACING * (1 - Math.floor(i / 3))] as const,
      rotation: [0, 2.4 * i, 0] as const,
    }));
    async function plant(): Promise<Stage> {
      const stage = await createStage({ width, height });
      stage.add({ name: 'ground', geometry: { shape: 'ground', size: 80 }, material: floor });
      stage.add({ name: 'oak trunk', geometry: wood, material: oakBark, instances });
      stage.add({ name: 'oak crown', geometry: leaves, material: oakLeaves, instances });
      lighter(stage, { size: shadowTexels, radius: 30, frozen: true })(daylight({ hour: 10.5, cloud: 0 }));
      stage.setToneMapping(true);
      stage.setCamera(viewAt(0));
      return stage;
    }
    const [ours, stock] = [await plant(), await plant()];
    const forest = await ours.call<Forest>('lightForest', { quality: 'medium' });
    const pan = (stage: Stage) => (round: number) =>
      frameTime(stage, frames, (frame) => stage.setCamera(viewAt((round + frame / frames) / rounds)));
    const comparisons = await compare({ ours: pan(ours), peers: { stock: pan(stock) }, rounds });
    forest.dispose();
    return comparisons;
  },
} satisfies BrowserBenchmark;
