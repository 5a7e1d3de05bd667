import fc from 'fast-check';
import { expect, test } from 'vitest';
import { length, vec3 } from '../../src/shading/gpu.ts';
import { angleAt, TIME_PERIOD_SECONDS } from '../../src/shading/weather/clock.ts';
import { leafFlutter, trunkSway, windSway } from '../../src/shading/weather/wind.ts';

const metres = fc.double({ min: -10_000, max: 10_000, noNaN: true });
const places = fc.tuple(metres, metres, metres).map((point) => vec3(...point));
const MOTIONS = { windSway, leafFlutter, trunkSway: (place, seconds) => trunkSway(place, 30, seconds) };

test.each(Object.entries(MOTIONS))('%s carries on where the clock starts again', (_name, motion) => {
  fc.assert(
    fc.property(places, (place) => {
      const start = motion(place, 0);
      expect(length(motion(place, TIME_PERIOD_SECONDS - 1e-6).sub(start))).toBeLessThan(1e-4);
      expect(Math.max(...[0.5, 1].map((seconds) => length(motion(place, seconds).sub(start))))).toBeGreaterThan(1e-3);
    }),
    { seed: 1 },
  );
});

test('an angle keeps its rate, and stays within one turn', () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 100 }),
      fc.integer({ min: 0, max: TIME_PERIOD_SECONDS }),
      (tenths, seconds) => {
        expect(angleAt(0.01, tenths / 10) / 0.01).toBeCloseTo(tenths / 10, 1);
        expect(Math.abs(angleAt(seconds, tenths / 10) - Math.PI)).toBeLessThanOrEqual(Math.PI);
      },
    ),
    { seed: 1 },
  );
});
