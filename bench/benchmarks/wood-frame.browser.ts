import { joiner } from '../../demo/pages/workshop/room.ts';
import type { Bitmap, Stage } from '../../demo/stage/index.ts';
import { compare, frameTime, type BrowserBenchmark } from '../measure.ts';
import { slabStage, viewAt, woodNodeMaterial } from '../wood-scene.ts';

/** A 1024² map that varies a little about a colour. */
function speckled(colour: number[]): Bitmap {
  const data = Uint8Array.from({ length: 4 * 1024 ** 2 }, (_, i) => colour[i & 3] - (i & 3 ? (i * i) % 17 : 0));
  return { data, width: 1024, height: 1024 };
}

/** A full screen of oiled oak, beside three's WoodNodeMaterial and a stock material with three maps. */
export default {
  async run(context) {
    const maps = {
      map: speckled([190, 160, 120, 255]),
      normalMap: speckled([128, 136, 255, 255]),
      ormMap: speckled([255, 128, 17, 255]),
    };
    const [ours, stock] = [await slabStage(context), await slabStage(context, maps)];
    const node = await slabStage(context, {}, 'three-webgpu');
    ours.slab.material = (await joiner(ours.stage)).wood({ species: 'oak', finish: 'oil' });
    node.slab.material = await woodNodeMaterial();

    const frames = context.software ? 2 : 30;
    const side =
      ({ stage }: { stage: Stage }) =>
      (round: number) =>
        frameTime(stage, frames, (frame) => stage.setCamera(viewAt(round + frame / frames)));
    return compare({ ours: side(ours), peers: { 'wood-node': side(node), stock: side(stock) } });
  },
} satisfies BrowserBenchmark;
