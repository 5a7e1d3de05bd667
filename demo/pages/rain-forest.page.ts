import { HOURS } from '../forest/daylight.ts';
import type { Page } from '../shell/page.ts';
import { SHARE } from '../shell/panel.ts';
import { timeFrames } from '../shell/timing.ts';
import { scale } from '../stage/maths.ts';
import { Rain, Shafts } from './rain-forest/air.ts';
import { above, groundHeight, trailX } from './rain-forest/land.ts';
import { addModels } from './rain-forest/planting.ts';
import { Sky } from './rain-forest/sky.ts';
import { Steps, STEPS } from './rain-forest/steps.ts';

const EXPOSURE = 1.35;
const WALKER_RADIUS_METRES = 0.5;
const LAST_STEP = STEPS.length - 1;
const TRAIL = { eye: above(trailX(16), 16, 1.7), target: above(0.6, -4, 3.6), fov: 0.95 };

let steps: Steps | undefined;

export default {
  views: {
    trail: TRAIL,
    glade: { eye: above(trailX(1), 1, 1.7), target: above(-3.5, -12, 5), fov: 1.05 },
    stump: { eye: above(3.6, 11.6, 1.7), target: above(5.2, 8, 0.7), fov: 0.9, settings: { hour: 10.5 } },
    rain: { eye: above(trailX(30), 30, 1.7), target: above(1, 10, 3), fov: 0.95, settings: { rain: 1, mist: 0.7 } },
    before: { ...TRAIL, settings: { step: 1 } },
  },
  stage: { rightHanded: true },
  groundHeight,

  keepClear(x, z) {
    for (const tree of steps?.stand.treesNear(x, z, WALKER_RADIUS_METRES) ?? []) {
      const push = (tree.radius + WALKER_RADIUS_METRES) / Math.hypot(x - tree.x, z - tree.z);
      [x, z] = [tree.x + (x - tree.x) * push, tree.z + (z - tree.z) * push];
    }
    return [x, z];
  },

  async build({ stage, panel, status }) {
    status('Growing the trees…');
    stage.setToneMapping(true, EXPOSURE);
    const [sky, shafts, rain] = [new Sky(stage), new Shafts(stage), new Rain(stage)];
    const forest = (steps = new Steps(stage, await addModels(stage), status));

    const day = { hour: 10, cloud: 0, mist: 0.3, rain: 0 };
    function setDay(change: Partial<typeof day>): void {
      Object.assign(day, change);
      sky.set({ ...day, cloud: Math.max(day.cloud, day.rain) });
      const { x, y, z } = stage.camera.position;
      sky.follow([x, y, z], !forest.castsOwnShadows);
      forest.stand?.weather.set({ wetness: Math.min(2 * day.rain, 1) });
    }
    panel.slider('hour', 'Time of day', { ...HOURS, value: day.hour }, (hour) => setDay({ hour }));
    panel.slider('cloud', 'Cloud', SHARE, (cloud) => setDay({ cloud }));
    panel.slider('mist', 'Mist', { ...SHARE, value: day.mist }, (mist) => setDay({ mist }));
    panel.slider('rain', 'Rain', SHARE, (amount) => setDay({ rain: amount }));

    const frameMs: number[] = [];
    let shownStep = LAST_STEP;
    async function show(step: number): Promise<void> {
      await forest.goTo((shownStep = step));
      setDay({});
      list.textContent = describe(frameMs, step);
    }
    const range = { min: 0, max: LAST_STEP, step: 1, value: LAST_STEP, format: (step: number) => STEPS[step] };
    panel.slider('step', 'Step', range, show);
    const list = panel.note();
    panel.button('Time each step', async () => {
      const chosen = shownStep;
      for (const step of STEPS.keys()) {
        await show(step);
        forest.stand.set({ quality: 'medium' });
        frameMs[step] = await timeFrames(stage);
      }
      await show(chosen);
      forest.stand.set({ quality: 'auto' });
    });

    return {
      settled: () => forest.settled(),
      update(seconds, { eye }) {
        const { toSun, sunIrradiance } = sky.light;
        sky.follow(eye, !forest.castsOwnShadows);
        shafts.update(forest.forest?.field, eye, toSun, scale(sunIrradiance, 0.4 * day.mist), seconds === 0);
        rain.update(seconds, eye, day.rain);
        return true;
      },
    };
  },
} satisfies Page;

/** The steps, each with what it added to the frame if that has been measured. */
function describe(frameMs: number[], shown: number): string {
  const lines = STEPS.map((name, step) => {
    const added = frameMs[step] - (step && frameMs[step - 1]);
    const cost = Number.isNaN(added) ? '' : `: ${step && added >= 0 ? '+' : ''}${added.toFixed(1)} ms`;
    return `${step <= shown ? '●' : '○'} ${name}${cost}`;
  });
  return lines.join('\n');
}
