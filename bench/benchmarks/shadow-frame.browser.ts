import { growForest } from '../../demo/forest/forest.ts';
import { addStockShadows, cascadesOf } from '../../demo/pages/soft-sun/stock-shadows.ts';
import { compare, type BrowserBenchmark } from '../measure.ts';
import { plantSunScene } from '../sun-scene.ts';

/** Frames come in fours, over which every cascade is drawn at least once. */
const ON_GPU = { width: 1920, height: 1080, radius: 80, mapSize: 2048, frames: 20, rounds: 9 };
const IN_SOFTWARE = { width: 320, height: 180, radius: 24, mapSize: 512, frames: 4, rounds: 3 };

/** A run through the demo's forest while every crown sways. All sides have the same casters, cascades and map size. */
export default {
  async run({ createStage, engine, software }) {
    const { width, height, radius, mapSize, frames, rounds } = software ? IN_SOFTWARE : ON_GPU;
    const forest = await growForest(radius);
    const plant = async (target = engine) => plantSunScene(await createStage({ width, height }, target), forest);
    const onWebGpu = engine === 'babylon-webgpu' || engine === 'three-webgpu';
    const [ours, pcf, pcss] = [
      await plant(),
      await plant(),
      await plant(onWebGpu ? 'babylon-webgpu' : 'babylon-webgl2'),
    ];
    const cascading = { cascades: cascadesOf(ours.stage), mapSize, distance: 100 };
    await addStockShadows(pcf.stage, 'pcf', pcf.trees, cascading);
    await addStockShadows(pcss.stage, 'pcss', pcss.trees, cascading);
    await ours.stage.call('softSun', { quality: 'high', casters: ours.trees, ...cascading });
    const peers = { pcss: pcss.walk(frames, true), pcf: pcf.walk(frames, true) };
    return compare({ ours: ours.walk(frames, true), peers, rounds });
  },
} satisfies BrowserBenchmark;
