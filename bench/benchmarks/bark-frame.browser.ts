import type { Stage, View } from '../../demo/stage/index.ts';
import { compare, frameTime, type BrowserBenchmark } from '../measure.ts';
import { stockTrunk } from './bark-stock.ts';

const ON_GPU = { width: 1920, height: 1080, frames: 30, rounds: 9 };
const IN_SOFTWARE = { width: 320, height: 180, frames: 4, rounds: 9 };
/** Wide enough to fill the screen from 1.5 m. */
const RADIUS = 1.6;
const HEIGHT = 12;
const FOV = 0.7;

/** A screen filled with the foot of a mossy trunk, under a sky and a sun with a shadow map. */
export default {
  async run({ createStage, software }) {
    const { width, height, frames, rounds } = software ? IN_SOFTWARE : ON_GPU;
    const viewAt = (progress: number): View => {
      const [x, z] = [Math.sin(progress - 0.5), Math.cos(progress - 0.5)];
      return { eye: [x * (RADIUS + 1.5), 1.5, z * (RADIUS + 1.5)], target: [0, 1.5, 0], fov: FOV };
    };
    async function plant(): Promise<[Stage, { material: unknown }]> {
      const stage = await createStage({ width, height });
      const mesh = stage.add(stockTrunk('douglas-fir', RADIUS, HEIGHT));
      stage.setSky({ radiance: ([, up]) => (up > 0 ? [0.5, 0.6, 0.8] : [0.15, 0.15, 0.1]) });
      stage.setSun({ direction: [-0.5, 0.6, 0.6], irradiance: 3, shadow: { frozen: true } });
      stage.setToneMapping(true);
      stage.setCamera(viewAt(0));
      return [stage, mesh];
    }
    const [[ours, trunk], [stock]] = [await plant(), await plant()];
    const options = { species: 'douglas-fir', quality: 'medium', scene: ours.scene } as const;
    trunk.material = await (await ours.oldgrowth).barkMaterial(options as never);
    const moss = await ours.call<{ dispose(): void }>('growMoss', { quality: 'medium', on: trunk });
    const circle = (stage: Stage) => (round: number) =>
      frameTime(stage, frames, (frame) => stage.setCamera(viewAt((round + frame / frames) / rounds)));
    const comparisons = await compare({ ours: circle(ours), peers: { stock: circle(stock) }, rounds });
    moss.dispose();
    return comparisons;
  },
} satisfies BrowserBenchmark;
