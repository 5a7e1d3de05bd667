import type { Forest } from 'oldgrowth/babylon';
import { daylight, HOURS, lighter } from '../forest/daylight.ts';
import { addExtras } from '../forest/extras.ts';
import { growForest } from '../forest/forest.ts';
import { Planting } from '../forest/planting.ts';
import { groundHeight, trailX } from '../forest/terrain.ts';
import { link } from '../shell/link.ts';
import type { Page } from '../shell/page.ts';
import { SHARE } from '../shell/panel.ts';
import type { Vec3 } from '../stage/index.ts';

/** Metres of forest around the middle. `?reach=30` suits a slow device. */
const REACH = 80;
const EXPOSURE = 1.15;

const above = (x: number, z: number, metres: number): Vec3 => [x, groundHeight(x, z) + metres, z];

let planting: Planting | undefined;

export default {
  views: {
    trail: { eye: above(trailX(14), 14, 1.7), target: above(0, -10, 3.4), fov: 0.95 },
    clearing: { eye: above(-4, -28, 1.7), target: above(2, -5, 5), fov: 0.95, settings: { hour: 15 } },
    ferns: { eye: above(2.2, 8.5, 1.1), target: above(7, 2, 0.7), fov: 0.9, settings: { cloud: 1 } },
    canopy: { eye: above(1, 2, 1.6), target: above(-1, -6, 16), fov: 1.15 },
  },
  groundHeight: (x, z) => (planting?.ownScene ? 0 : groundHeight(x, z)),

  async build({ stage, panel, compare, status }) {
    const reach = Math.min(Math.max(Number(link.get('reach')) || REACH, 10), 200);
    status('Growing the forest…');
    planting = new Planting(stage, await growForest(reach));
    stage.setToneMapping(true, EXPOSURE);

    // Both sides of the split get the same sun and sky.
    const setDaylight = lighter(stage, {
      size: reach > 30 ? 4096 : 2048,
      radius: Math.min(reach + 12, 62),
      frozen: true,
    });
    const day = { hour: HOURS.value, cloud: 0 };
    const relight = (change = {}) => setDaylight(daylight(Object.assign(day, change)));
    panel.slider('hour', 'Time of day', HOURS, (hour) => relight({ hour }));
    panel.slider('cloud', 'Cloud', SHARE, (cloud) => relight({ cloud }));
    await panel.idle();
    status('Lighting the forest…');
    const forest = await stage.call<Forest>('lightForest');
    compare((ours) => (forest.enabled = ours));
    panel.slider('wetness', 'Wetness', SHARE, (wetness) => forest.weather.set({ wetness }));

    panel.files('Your own glTF (or drop it anywhere)', '.glb,.gltf,.bin,.ktx2,image/*', async (files) => {
      outcome.textContent = await planting!.drop(files);
      status('');
      relight();
    });
    const outcome = panel.note();
    const extras = addExtras(stage, panel, planting);
    return { settled: () => Promise.all([forest, ...extras.values()].map((handle) => handle.settled?.())) };
  },
} satisfies Page;
