import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LightField, solveField } from '../../src/index.ts';
import { fromHalf, toHalf } from '../../src/core/half.ts';
import { EVEN_SKY } from '../../src/light/sky-weights.ts';
import { Solver } from '../../src/light/solver.ts';
import { FIELD_TIERS } from '../../src/light/tiers.ts';
import { readWorld } from '../../src/light/world.ts';
import { castSky } from './cast.ts';
import { box, ground, grove, IN_GROVE, part, place, stops } from './scenes.ts';

const OPTIONS = { tier: 'low', towardsSun: [0.6, 0.8, 0], focus: IN_GROVE } as const;
const reference = await solveField({ occluders: grove() }, OPTIONS);
const shade = reference.sample(IN_GROVE);

test('the floor of a grove sees as much sky as rays cast through its triangles do', () => {
  expect(stops(shade.sky, castSky(grove(), IN_GROVE, 1000))).toBeLessThan(0.15);
});

test('a grove is dim and green within, and brighter towards its edge', () => {
  expect(shade.sky).toBeLessThan(0.45);
  expect(shade.skyScatter[1]).toBeGreaterThan(1.25 * Math.max(shade.skyScatter[0], shade.skyScatter[2]));
  expect(reference.sample([4, 2, 3.5], [-1, 0, 0]).sky).toBeGreaterThan(
    1.5 * reference.sample([4, 2, 3.5], [1, 0, 0]).sky,
  );
  expect(reference.sample([14, 14, 3.5]).sky).toBeGreaterThan(0.98);
});

test('no level has a border: the light runs on smoothly outwards and upwards', () => {
  const paths = [(t) => [14 - t * 6, 0, 3.5], (t) => [14 + t * 4, 1.5, 3.5 + t * 5], (t) => [14, t, 3.5]];
  for (const path of paths) {
    const skies = Array.from({ length: 10000 }, (_, i) => reference.sample(path(i / 500)).sky);
    expect(Math.max(...skies.slice(1).map((sky, i) => Math.abs(sky - skies[i])))).toBeLessThan(0.01);
    expect(skies.at(-1)).toBeGreaterThan(0.99);
  }
});

test('trees far from the focus still shade', async () => {
  const field = await solveField({ occluders: grove() }, { ...OPTIONS, focus: [-900, 0, 400] });
  expect(stops(field.sample(IN_GROVE).sky, shade.sky)).toBeLessThan(0.3);
});

describe('the same light for', () => {
  test('centimetres, which it recognises', async () => {
    const focus = IN_GROVE.map((value) => value * 100);
    const field = await solveField({ occluders: grove(100) }, { ...OPTIONS, focus });
    expect([reference.metresPerUnit, field.metresPerUnit]).toEqual([1, 0.01]);
    expect(stops(field.sample(focus).sky, shade.sky)).toBeLessThan(0.05);
  });

  test('a mirrored scene', async () => {
    const focus = [-14, 0, 3.5];
    const field = await solveField({ occluders: grove(1, -1) }, { ...OPTIONS, focus });
    expect(stops(field.sample(focus).sky, shade.sky)).toBeLessThan(0.1);
  });

  test('one merged mesh', async () => {
    const merged = grove().map(({ geometry: { positions }, transforms, medium, look }) => {
      const copies = Array.from({ length: transforms.length / 16 }, (_, n) =>
        [...positions].map((value, i) => value + transforms[n * 16 + 12 + (i % 3)]),
      );
      return part(medium, copies.flat(), look);
    });
    expect(stops((await solveField({ occluders: merged }, OPTIONS)).sample(IN_GROVE).sky, shade.sky)).toBeLessThan(0.2);
  });

  test('a list of the same trees', async () => {
    const trees = Array.from({ length: 25 }, (_, i) => ({
      position: [3.5 + (i % 5) * 7, 0, (Math.floor(i / 5) - 2) * 7],
      height: 12,
      crownBase: 6,
      crownRadius: 3.7,
      leafAreaIndex: 144 / (Math.PI * 3.7 ** 2),
      trunkRadius: 0.38,
    }));
    const field = await solveField({ trees, groundHeight: 0 }, OPTIONS);
    expect(stops(field.sample(IN_GROVE).sky, shade.sky)).toBeLessThan(0.25);
  });

  test('a 10 km terrain, 2 km up and 4 km out', async () => {
    const occluders = grove()
      .slice(0, 2)
      .concat(ground(10000, 0.15, (x) => (x < -1000 ? 300 : 0), 20));
    for (const { transforms } of occluders) for (let at = 13; at < transforms.length; at += 16) transforms[at] += 2000;
    for (const { transforms } of occluders.slice(0, 2))
      for (let at = 12; at < transforms.length; at += 16) transforms[at] += 4000;
    const focus = [4014, 2000, 3.5];
    const light = (await solveField({ occluders }, { ...OPTIONS, focus })).sample(focus);
    expect(stops(light.sky, shade.sky)).toBeLessThan(0.1);
    expect(light.height).toBeCloseTo(0, 2);
  });

  test('meshes scaled to nothing, and empty ones', async () => {
    const nothing = [
      part('solid', box([-9, 0, -9], [9, 9, 9]), undefined, [place([14, 0, 3], [0, 0, 0])]),
      part('foliage', []),
      part('solid', [0, 0, 0, 1, 1, 1, 2, 2, 2]),
    ];
    expect((await solveField({ occluders: [...grove(), ...nothing] }, OPTIONS)).sample(IN_GROVE)).toEqual(shade);
  });
});

test('a density map has its clearing where its zeros are', async () => {
  const density = Uint8Array.from({ length: 64 }, (_, i) => (i % 8 >= 5 && i < 24 ? 0 : 255));
  const field = await solveField(
    { canopy: { density, columns: 8, min: [-60, -60], max: [60, 60], top: 12 }, groundHeight: 5 },
    { tier: 'low' },
  );
  expect(field.sample([38, 5, -38]).sky).toBeGreaterThan(0.8);
  expect(field.sample([-30, 5, 30]).sky).toBeLessThan(0.12);
});

test('an empty scene is open sky all round, as a new field is', async () => {
  for (const field of [new LightField(), await solveField({}), await solveField({ occluders: [] }, OPTIONS)]) {
    for (const normal of [
      [0, 1, 0],
      [0, -1, 0],
      [1, 0, 0],
    ]) {
      expect(field.sample([3, -8, 1e4], normal)).toMatchObject({
        sky: 1,
        sun: 1,
        ground: 0,
        skyScatter: [0, 0, 0],
        sunScatter: [0, 0, 0],
      });
    }
  }
});

test('with no ground the sky shines from below, and with no sun nothing scatters it', async () => {
  const field = await solveField({ occluders: grove().slice(0, 2) }, { tier: 'low' });
  expect(field.sample([14, 3, 3.5], [0, -1, 0])).toMatchObject({
    sky: expect.closeTo(1, 0.6),
    ground: 0,
    sun: 1,
    sunScatter: [0, 0, 0],
  });
  expect(field.sample([14, 3, 3.5]).sky).toBeLessThan(0.45);
});

test('bad input is named', async () => {
  const named = (changes) =>
    solveField({ occluders: [{ ...part('solid', box([0, 0, 0], [1, 1, 1])), name: 'Дуб 7', ...changes }] });
  await expect(named({ geometry: { positions: Float32Array.of(0, 0, 0, 1, NaN, 0, 0, 1, 0) } })).rejects.toThrow(
    /"Дуб 7".*vertex.*NaN/,
  );
  await expect(
    named({ geometry: { positions: new Float32Array(9), indices: Uint16Array.of(0, 1, 9) } }),
  ).rejects.toThrow(/"Дуб 7".*missing/);
  await expect(named({ transforms: Float32Array.from(place([NaN, 0, 0])) })).rejects.toThrow(/"Дуб 7".*transform/);
  await expect(solveField({ trees: [{ position: [0, 0, 0], height: 0, crownRadius: 1 }] })).rejects.toThrow('trees[0]');
  await expect(
    solveField({ canopy: { density: [1, 1, 1], columns: 2, min: [0, 0], max: [1, 1], top: 1 } }),
  ).rejects.toThrow('whole rows');
  await expect(solveField({}, { towardsSun: [0, 0, 0] })).rejects.toThrow('towardsSun');
  await expect(solveField({}, { tier: 'ultra' })).rejects.toThrow('ultra');
});

test('any jumble of triangles gives finite light', async () => {
  const coordinate = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.integer({ min: -3000, max: 3000 }));
  const mesh = fc.tuple(
    fc.constantFrom('foliage', 'timber', 'ground', 'solid'),
    fc.array(coordinate, { minLength: 18, maxLength: 18 }),
    fc.constantFrom(1, -1, 1e-4, 0),
  );
  const tiny = { ...FIELD_TIERS.low, columns: 12, layers: 8, raysPerPatch: 1 };
  const property = fc.property(
    fc.array(mesh, { maxLength: 3 }),
    fc.constantFrom([0, 1, 0], [1, 0, 0], [0, -1, 0], null),
    (meshes, sun) => {
      const occluders = meshes.map(([medium, positions, scale]) =>
        part(medium, positions, grove()[0].look, [place([0, 0, 0], [1, scale, 1])]),
      );
      const solver = new Solver(readWorld({ occluders }), tiny);
      Array.from(solver.solve({ towardsSun: sun, weights: EVEN_SKY }));
      return solver.lighting
        .take()
        .every(({ level }) =>
          [level.light, level.ground, level.inner ?? []].every((values) => values.every(Number.isFinite)),
        );
    },
  );
  fc.assert(property, { seed: 7, numRuns: 30, endOnFailure: true });
});

test('it reports progress and can be aborted', async () => {
  const controller = new AbortController();
  const shares = [];
  const onProgress = (share) => shares.push(share) && controller.abort();
  await expect(
    solveField({ occluders: grove() }, { tier: 'low', onProgress, signal: controller.signal }),
  ).rejects.toMatchObject({ name: 'AbortError' });
  expect(shares).toHaveLength(1);
});

test('half floats survive a round trip', () => {
  expect([1, -2, 65504, 2 ** -24].map(toHalf)).toEqual([0x3c00, 0xc000, 0x7bff, 1]);
  const halves = Array.from({ length: 0x7c00 }, (_, half) => half);
  expect(halves.map((half) => toHalf(fromHalf(half)))).toEqual(halves);
});
