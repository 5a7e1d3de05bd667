import type { Forest, SoftSun } from 'oldgrowth/babylon';
import { growForest } from '../../demo/forest/forest.ts';
import { compare, type BrowserBenchmark, type Comparison } from '../measure.ts';
import { plantSunScene } from '../sun-scene.ts';

const ON_GPU = { width: 1920, height: 1080, radius: 80, frames: 20, rounds: 9 };
const IN_SOFTWARE = { width: 320, height: 180, radius: 24, frames: 3, rounds: 5 };
const LOW = { quality: 'low' };

/**
 * A run through the demo's forest in the mode with no caster pass. Against `stock`, which has no shadows at all, it
 * also pays for reading a light field. Against `forest-light` both sides have `lightForest`.
 */
export default {
  async run({ createStage, software }) {
    const { width, height, radius, frames, rounds } = software ? IN_SOFTWARE : ON_GPU;
    const forest = await growForest(radius);
    const plant = async () => plantSunScene(await createStage({ width, height }), forest);
    async function against(peerName: string, lit: boolean): Promise<Comparison[]> {
      const [ours, peer] = [await plant(), await plant()];
      const handles = [];
      for (const { stage } of lit ? [ours, peer] : []) handles.push(await stage.call<Forest>('lightForest', LOW));
      handles.push(await ours.stage.call<SoftSun>('softSun', LOW));
      const comparisons = await compare({
        ours: ours.walk(frames, false),
        peers: { [peerName]: peer.walk(frames, false) },
        rounds,
      });
      for (const handle of handles.reverse()) handle.dispose();
      return comparisons;
    }
    return [...(await against('stock', false)), ...(await against('forest-light', true))];
  },
} satisfies BrowserBenchmark;
