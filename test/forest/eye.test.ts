import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Adaptation } from '../../src/features/forest/adaptation.ts';
import { Meter, RING_METRES } from '../../src/features/forest/meter.ts';
import { createView } from '../../src/scene/viewers.ts';
import { dot, vec3 } from '../../src/shading/gpu.ts';
import { adaptedLight, adaptSunlight, LUMINANCE } from '../../src/shading/light/eye.ts';

const UP = vec3(0, 1, 0);
const between = (min, max) => fc.double({ min, max, noNaN: true });
const check = (...args) => fc.assert(fc.property(...args), { seed: 3, numRuns: 200 });

/** An eye under a sun overhead, where `near` of all directions see sky at the viewer, and `ahead` further on. */
function eyeIn({ sky = 1, sun = 2, near = 0.03, ahead = near, shade = 0, enabled = true }) {
  const context = {
    sky: { zenith: [sky, sky, sky], nadir: [sky, sky, sky] },
    sun: { irradiance: [sun, sun, sun].map((value) => value * Math.PI), direction: [0, 1, 0] },
    weather: { overcast: 0 },
  };
  const eye = Object.assign(new Adaptation(context, enabled), { shade });
  eye.adapt(Float32Array.of(...RING_METRES.flatMap((_, ring) => [ring ? ahead : near, 0, 0, 0, 0, 0, 0, 0]), 0.5));
  const uniforms = { ...eye, neutral: vec3(...eye.neutral) };
  const colour = (light) => adaptedLight(light, uniforms);
  const beam = (shadow) =>
    sun * shadow * adaptSunlight({ shadow, visibility: 1 }, { normal: UP }, { toSun: UP }, uniforms).visibility;
  return { colour, drawn: (ambient, shadow = 0) => dot(colour(vec3(ambient)), LUMINANCE) + beam(shadow) };
}

const settings = fc.record({
  sky: between(0, 3),
  sun: between(0.01, 10),
  near: between(0, 0.5),
  ahead: between(0, 0.5),
  shade: between(-8, 8),
});

test('drawn light never rises where true light falls', () => {
  check(settings, between(0, 3), between(0, 1), between(0, 1), (setting, ambient, shadow, less) => {
    const { drawn } = eyeIn(setting);
    expect(drawn(ambient * less, shadow)).toBeLessThanOrEqual(drawn(ambient, shadow) * (1 + 1e-9));
    expect(drawn(ambient, shadow * less)).toBeLessThanOrEqual(drawn(ambient, shadow) * (1 + 1e-9));
  });
  // In the metered shade, a faint fleck counts as much as the same light from the sky.
  const { drawn } = eyeIn({});
  expect(drawn(0.03, 0.02)).toBeCloseTo(drawn(0.07), 5);
});

test('from the open, open ground is unchanged, whatever lies ahead', () => {
  check(settings, ({ sky, sun, ...rest }) => {
    expect(eyeIn({ ...rest, sky, sun, near: 0.5 }).drawn(sky, 1) / (sky + sun)).toBeCloseTo(1, 5);
  });
});

test('shade is lighter than the sky alone, a clearing is compressed, and night is the same picture, dimmer', () => {
  const { drawn } = eyeIn({});
  expect(drawn(0.03)).toBeGreaterThan(1.5);
  expect(drawn(0.03)).toBeLessThan(0.8 * 3);
  expect(drawn(1, 1) / 3).toBeLessThan(2.01);
  expect(eyeIn({ sky: 0.01, sun: 0.02 }).drawn(0.0003) * 100).toBeCloseTo(drawn(0.03), 5);
  expect(eyeIn({ sun: 0 }).drawn(0.03)).toBeLessThan(1);
  expect(eyeIn({ sky: 0, sun: 0 }).drawn(0, 1)).toBe(0);
});

test('shade counts in stops, and without adaptation light is physical', () => {
  for (const shade of [-1, 1]) expect(eyeIn({ shade }).drawn(0.03) / eyeIn({}).drawn(0.03)).toBeCloseTo(2 ** shade, 1);
  const physical = eyeIn({ enabled: false });
  expect(physical.drawn(0.02, 0.5)).toBeCloseTo(1.02, 9);
  expect(physical.colour(vec3(0.01, 0.04, 0))).toEqual(vec3(0.01, 0.04, 0));
});

test('a closed room stays dim, though it leaks, and very dense forest does not', () => {
  // A quarter as bright on the screen is a twentieth of the light.
  expect(eyeIn({ near: 0.002, ahead: 0.5 }).drawn(0.01)).toBeLessThan(0.047);
  expect(eyeIn({ near: 0 }).drawn(0.01)).toBeLessThan(0.047);
  expect(eyeIn({ near: 0.002 }).drawn(0.002)).toBeGreaterThan(1.5);
});

test('most of a green cast is discounted', () => {
  const { x, y } = eyeIn({}).colour(vec3(0.02, 0.04, 0.01));
  expect(y / x).toBeGreaterThan(1.1);
  expect(y / x).toBeLessThan(1.4);
});

test('the meter marches again only when the viewer or the light has changed', () => {
  let [lookups, light] = [0, 0.5];
  const field = { metresPerUnit: 1, meanLight: (_x, _y, _z, target) => (lookups++, target.fill(light)) };
  const view = createView();
  const meter = new Meter(() => field, view);
  const cost = () => ((lookups = 0), meter.advance(1), lookups);
  const first = cost();
  expect(cost()).toBe(1);
  view.eye[0] = 1;
  expect([cost(), cost()]).toEqual([first, 1]);
  light = 0.1;
  expect(cost()).toBe(first);
  expect(meter.rings[0]).toBeGreaterThan(0.11);
  expect(meter.rings[0]).toBeLessThan(0.2);
});
