import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dot, vec2, vec3 } from '../../src/shading/gpu.ts';
import { cushionMossTexel, featherMossTexel } from '../../src/shading/moss/tile.ts';
import { mossAmbient, mossLamp } from '../../src/shading/moss/moss.ts';
import { soakedShare, wetSurface } from '../../src/shading/weather/wet.ts';

const share = fc.double({ min: 0, max: 1, noNaN: true });
const UP = vec3(0, 1, 0);
const surfaceOf = (fields) => ({
  normal: UP,
  smoothNormal: UP,
  stepX: vec3(0),
  stepY: vec3(0),
  roughness: 0.9,
  metalness: 0,
  openSky: 1,
  occlusion: 1,
  ...fields,
});
/** Evenly over the sphere. */
const DIRECTIONS = Array.from({ length: 2000 }, (_, i) => {
  const y = 1 - (2 * i + 1) / 2000;
  return vec3(Math.cos(2.39996 * i) * Math.sqrt(1 - y * y), y, Math.sin(2.39996 * i) * Math.sqrt(1 - y * y));
});

test('lit from every side, moss of any colour returns no more than it gets', () => {
  const holds = (albedo, cosView, occlusion) => {
    const surface = surfaceOf({ albedo: vec3(albedo), view: vec3(Math.sqrt(1 - cosView ** 2), cosView, 0), occlusion });
    const layer = { cover: 1, depth: 2, rim: (1 - cosView) ** 2 };
    let direct = 0;
    for (const toLight of DIRECTIONS) {
      const total = mossLamp({ toLight, lobes: vec3(0) }, surface, layer).lobes.add(
        (albedo * Math.max(dot(UP, toLight), 0)) / Math.PI,
      );
      expect(total.z).toBeGreaterThanOrEqual(0);
      direct += (total.y * 4 * Math.PI) / DIRECTIONS.length;
    }
    expect(direct).toBeLessThan(1.002);
    expect(albedo + mossAmbient({ front: vec3(1), added: vec3(0) }, surface, layer).added.y).toBeLessThanOrEqual(
      1 + 1e-9,
    );
  };
  fc.assert(fc.property(share, share, share, holds), {
    seed: 1,
    numRuns: 30,
    examples: [
      [1, 0.5, 1],
      [0.5, 0, 0],
      [0.7, 0.05, 0.3],
    ],
  });
});

test.each([featherMossTexel, cushionMossTexel])('a moss tile repeats, and another seed gives another: %o', (texel) => {
  const points = Array.from({ length: 200 }, (_, i) => vec2((i * 0.75488 + 0.001) % 1, (i * 0.56984 + 0.002) % 1));
  const differing = (other) => points.filter((uv) => Math.abs(texel(uv, 1).z - other(uv).z) > 1e-3).length;
  expect(differing((uv) => texel(uv.add(vec2(1, 0)), 1))).toBe(0);
  expect(differing((uv) => texel(uv.add(vec2(0, 1)), 1))).toBe(0);
  expect(differing((uv) => texel(uv, 2))).toBeGreaterThan(180);
});

test('water halves bark, and leaves the colour of metal and varnish alone', () => {
  const soaked = (fields, wetness = 1) => wetSurface(surfaceOf({ albedo: vec3(0.2), ...fields }), { wetness });
  expect(soaked({}).albedo.x).toBeCloseTo(0.1, 1);
  expect(soaked({}).roughness).toBeGreaterThan(0.6);
  expect(soaked({ metalness: 1 }).albedo.x).toBe(0.2);
  expect(soaked({ roughness: 0.3 }).albedo.x).toBe(0.2);
  expect(soaked({}, 0)).toEqual(surfaceOf({ albedo: vec3(0.2) }));
});

test('sheltered places get wet later, and all are soaked in the end', () => {
  expect(soakedShare(0.4, 1, 1)).toBeCloseTo(0.4);
  expect(soakedShare(0.4, 0.05, 1)).toBe(0);
  expect(soakedShare(0.4, 1, -1)).toBe(0);
  fc.assert(
    fc.property(share, share, (sky, up) => soakedShare(1, sky, 2 * up - 1) === 1),
    { seed: 1 },
  );
});
