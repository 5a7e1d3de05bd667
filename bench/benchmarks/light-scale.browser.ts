import { plantStand, STAND_WIDTH, standMeshes, timeLight } from '../light-scene.ts';
import { compare, median, type BrowserBenchmark } from '../measure.ts';

/** lightForest against itself: on ten times the area, and its first light against its last. */
export default {
  engines: ['three-webgl'],
  async run({ createStage }) {
    const [usual, large] = [await standMeshes(STAND_WIDTH), await standMeshes(STAND_WIDTH * Math.sqrt(10))];
    const firsts: number[] = [];
    const [area] = await compare({
      async ours() {
        const { first, final } = await timeLight(await plantStand(createStage, usual));
        firsts.push(first);
        return final;
      },
      peers: { 'ten-times-the-area': async () => (await timeLight(await plantStand(createStage, large))).final },
      rounds: 3,
      warmUps: 0,
    });
    return [area, { peerName: 'final-light', ours: median(firsts), peer: area.ours, unit: 'ms' }];
  },
} satisfies BrowserBenchmark;
