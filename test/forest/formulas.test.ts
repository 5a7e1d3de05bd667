import fc from 'fast-check';
import { expect, test } from 'vitest';
import { THIN_LEAF } from '../../src/scene/effects/leaf.ts';
import { vec3 } from '../../src/shading/gpu.ts';
import { leafLobes, wrappedCosine } from '../../src/shading/light/leaf.ts';
import { grazingOcclusion, microShadow, specularOcclusion } from '../../src/shading/light/occlusion.ts';

const share = fc.double({ min: 0, max: 1, noNaN: true });
const check = (...args) => fc.assert(fc.property(...args), { seed: 2, numRuns: 50 });

/** Even over the sphere. */
const DIRECTIONS = Array.from({ length: 4000 }, (_, i) => {
  const y = 1 - (2 * i + 1) / 4000;
  return vec3(Math.sqrt(1 - y * y) * Math.cos(i * 2.399963), y, Math.sqrt(1 - y * y) * Math.sin(i * 2.399963));
});
const meanOverSphere = (f) => DIRECTIONS.reduce((sum, direction) => sum + f(direction), 0) / DIRECTIONS.length;

test('wrap moves light round the terminator and adds none', () => {
  check(share, (wrap) => void expect(meanOverSphere(({ y }) => wrappedCosine(y, wrap))).toBeCloseTo(0.25, 3));
});

test('a leaf under even light passes no more than its transmittance, and is brightest against the light', () => {
  const surface = (view) => ({
    normal: vec3(0, 1, 0),
    view,
    albedo: vec3(0),
    metalness: 0,
    transmittance: vec3(1),
    foliage: 1,
  });
  const radiance = (view) => 4 * Math.PI * meanOverSphere((toLight) => leafLobes(surface(view), THIN_LEAF, toLight).x);
  // Equal steps of the squared cosine weigh each view by its share of the flux.
  const views = Array.from({ length: 16 }, (_, i) => vec3(Math.sqrt(1 - (i + 0.5) / 16), Math.sqrt((i + 0.5) / 16), 0));
  const passed = views.reduce((sum, view) => sum + radiance(view), 0) / views.length;
  expect(passed).toBeGreaterThan(0.85);
  expect(passed).toBeLessThan(1.01);
  const seenFrom = (view) => leafLobes(surface(view), THIN_LEAF, vec3(0, -1, 0)).x;
  expect(seenFrom(vec3(0, 1, 0))).toBeGreaterThan(2 * seenFrom(vec3(0.8, 0.6, 0)));
});

test('with no occlusion nothing darkens; with some, a mirror loses most at its rim', () => {
  check(share, share, (cosine, roughness) => {
    expect([specularOcclusion(cosine, 1, roughness), microShadow(cosine, 1), grazingOcclusion(cosine, 1)]).toEqual([
      1, 1, 1,
    ]);
  });
  expect(specularOcclusion(1, 0.5, 0)).toBeCloseTo(0.73, 1.7);
  expect(specularOcclusion(0, 0.5, 0)).toBeCloseTo(0.21, 1.7);
  expect([grazingOcclusion(0, 0.2), grazingOcclusion(1, 0.2)]).toEqual([1, expect.closeTo(0.2)]);
  expect(microShadow(0.2, 0.5)).toBeLessThan(0.1);
});
