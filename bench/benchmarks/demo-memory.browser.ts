import { above, trailX } from '../../demo/pages/rain-forest/land.ts';
import { addModels } from '../../demo/pages/rain-forest/planting.ts';
import { Sky } from '../../demo/pages/rain-forest/sky.ts';
import { Steps, STEPS } from '../../demo/pages/rain-forest/steps.ts';
import { countGpuBytes } from '../gpu-bytes.ts';
import type { BrowserBenchmark } from '../measure.ts';

const [WALK_METRES, STOPS] = [5000, 5];

/** The rain forest's textures and buffers after 5 km, beside those at the start. The canvas is not counted. */
export default {
  engines: ['babylon-webgl2', 'three-webgl'],
  async run({ createStage }) {
    const counter = countGpuBytes();
    const stage = await createStage({ width: 32, height: 18, rightHanded: true });
    const [sky, steps] = [new Sky(stage), new Steps(stage, await addModels(stage), () => {})];
    sky.set({ hour: 10, cloud: 0, mist: 0.3 });
    const megabytes = [];
    for (let stop = 0; stop <= STOPS; stop++) {
      const z = (-WALK_METRES * stop) / STOPS;
      const eye = above(trailX(z), z, 1.7);
      stage.setCamera({ eye, target: above(trailX(z - 10), z - 10, 2) });
      sky.follow(eye, false);
      await steps.goTo(STEPS.length - 1);
      await stage.draw();
      megabytes.push(counter.bytes() / 1e6);
    }
    counter.stop();
    return [
      { peerName: 'start', ours: megabytes[STOPS], peer: megabytes[0], unit: 'MB' },
      { peerName: 'first-kilometre', ours: megabytes[STOPS], peer: megabytes[1], unit: 'MB' },
    ];
  },
} satisfies BrowserBenchmark;
