import { joiner } from '../../demo/pages/workshop/room.ts';
import { compare, time, type BrowserBenchmark } from '../measure.ts';
import { slabStage, woodNodeMaterial } from '../wood-scene.ts';

/** From making the material to its first finished frame. It runs once, since a second compile comes from a cache. */
export default {
  async run(context) {
    const [ours, node] = [await slabStage(context), await slabStage(context, {}, 'three-webgpu')];
    const [{ wood }] = await Promise.all([joiner(ours.stage), woodNodeMaterial()]);
    const side =
      ({ stage, slab }: typeof ours, make: () => unknown) =>
      async () => {
        // Few pixels, so that this times the start and not the fill. A plain frame first prefilters the sky.
        stage.resize(64, 36);
        await stage.draw();
        await stage.finish();
        return time(async () => {
          slab.material = await make();
          await stage.draw();
          await stage.finish();
        });
      };
    return compare({
      ours: side(ours, wood),
      peers: { 'wood-node': side(node, woodNodeMaterial) },
      rounds: 1,
      warmUps: 0,
    });
  },
} satisfies BrowserBenchmark;
