import type { Forest, SoftSun } from 'oldgrowth/babylon';
import { daylight, HOURS, lighter } from '../forest/daylight.ts';
import { growForest } from '../forest/forest.ts';
import { groundHeight, trailX } from '../forest/terrain.ts';
import type { Page } from '../shell/page.ts';
import type { Vec3, View } from '../stage/index.ts';
import { Comparison } from './soft-sun/comparison.ts';
import { addStockShadows, cascadesOf } from './soft-sun/stock-shadows.ts';

const SHADOWS = ['softSun', 'dapple', 'PCF', 'PCSS', 'side by side'] as const;
type Shadows = (typeof SHADOWS)[number];

const above = (x: number, z: number, metres: number): Vec3 => [x, groundHeight(x, z) + metres, z];
const TRAIL: View = { eye: above(trailX(6), 6, 1.7), target: above(trailX(-4), -4, 0), fov: 0.95 };

export default {
  views: {
    flecks: TRAIL,
    dapple: { ...TRAIL, settings: { shadows: 'dapple' } },
    compared: { ...TRAIL, settings: { shadows: 'side by side' } },
    evening: { eye: above(-4, -28, 1.7), target: above(2, -15, 0), fov: 0.95, settings: { hour: 16.5 } },
  },
  groundHeight,

  async build({ stage, panel, status }) {
    status('Growing the forest…');
    const { ground, trees, undergrowth } = await growForest(45);
    const casters = [ground, ...trees, ...undergrowth].map((mesh) => stage.add(mesh));
    const setDaylight = lighter(stage);
    const cascading = { cascades: cascadesOf(stage), mapSize: 2048, distance: stage.family === 'babylon' ? 100 : 60 };
    const comparison = new Comparison(stage);
    let chosen: Shadows = 'softSun';
    let sun: SoftSun | undefined;
    let removeStock: (() => void) | undefined;
    let compared = '';

    async function use(shadows: Shadows): Promise<void> {
      sun?.dispose();
      removeStock?.();
      sun = removeStock = undefined;
      if (shadows === 'PCF' || shadows === 'PCSS') {
        removeStock = await addStockShadows(stage, shadows === 'PCF' ? 'pcf' : 'pcss', casters, cascading);
      } else {
        sun = await stage.call<SoftSun>(
          'softSun',
          shadows === 'dapple' ? { quality: 'low' } : { quality: 'high', ...cascading },
        );
      }
    }

    // three has no PCSS of its own.
    const offered = SHADOWS.filter((shadows) => shadows !== 'PCSS' || stage.family === 'babylon');
    async function compare(): Promise<void> {
      const sides = offered.filter((shadows) => shadows.startsWith('PC')).concat('softSun');
      await forest.settled();
      for (const [index, shadows] of sides.entries()) {
        status(`Timing ${shadows}…`);
        await use(shadows);
        await comparison.capture(shadows, index, sides.length);
      }
      status('');
    }

    panel.slider('hour', 'Time of day', HOURS, async (hour) => {
      setDaylight(daylight({ hour, cloud: 0 }));
      compared = '';
      // three's cascaded sun is a light of its own, which has to follow.
      if (removeStock) await use(chosen);
    });
    await panel.idle();
    status('Lighting the forest…');
    const forest = await stage.call<Forest>('lightForest');
    const share = { min: 0, max: 1, value: 0, format: (cloud: number) => `${Math.round(100 * cloud)}%` };
    panel.slider('cloud', 'Cloud', share, (overcast) => {
      forest.weather.set({ overcast });
      compared = '';
    });
    panel.select('shadows', 'Shadows', offered, async (shadows) => {
      compared = '';
      await use(shadows);
      chosen = shadows;
    });
    panel.note('Side by side times whole frames of this view, once the camera rests. softSun redraws no still caster.');

    let viewed = '';
    let comparing: Promise<void> | undefined;
    return {
      update(seconds, view) {
        const resting = viewed === (viewed = JSON.stringify(view));
        if (comparing) return;
        comparison.shown = chosen === 'side by side' && compared === viewed;
        if (chosen !== 'side by side' || compared === viewed || !(resting || !seconds)) return;
        compared = viewed;
        comparing = compare().finally(() => (comparing = undefined));
      },
      settled: () => comparing ?? Promise.all([forest.settled(), sun?.settled()]),
    };
  },
} satisfies Page;
