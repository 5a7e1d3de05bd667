import { describe, expect, test } from 'vitest';
import { solveField } from '../../src/index.ts';
import { box, ground, leaves, look, part, place, stops, UP } from './scenes.ts';

const LOW = { tier: 'low' } as const;
/** Wide enough that next to no sky comes in under the edge, as the closed forms assume. */
const TILES = Array.from({ length: 49 }, (_, i) => place([(i % 7) * 40 - 140, 0, Math.floor(i / 7) * 40 - 140]));
const SUN = [0.6, 0.8, 0] as const;
const uniform = (leafAreaIndex, leafColor = [0, 0, 0]) => ({
  density: [1],
  columns: 1,
  min: [-150, -150],
  max: [150, 150],
  top: 10,
  base: 4,
  leafAreaIndex,
  leafColor,
});

/** 2∫exp(−depth / μ) μ dμ. */
function skyThrough(depth) {
  const steps = Array.from({ length: 1000 }, (_, i) => (i + 0.5) / 1000);
  return steps.reduce((sum, mu) => sum + (2 * Math.exp(-depth / mu) * mu) / 1000, 0);
}

describe('Beer-Lambert', () => {
  test.each([2, 5])('under a uniform canopy of leaf area index %i', async (leafAreaIndex) => {
    const scene = { canopy: uniform(leafAreaIndex), groundHeight: 0, groundColor: [0, 0, 0] };
    const light = (await solveField(scene, { towardsSun: SUN })).sample([0, 0, 0]);
    expect(stops(light.sky, skyThrough(leafAreaIndex / 2))).toBeLessThan(0.07);
    expect(stops(light.sun, Math.exp(-leafAreaIndex / 2 / SUN[1]))).toBeLessThan(0.1);
    expect(light.skyScatter).toEqual([0, 0, 0]);
  });

  test.each([
    ['at random angles', false, skyThrough(1)],
    ['that lie level', true, Math.exp(-2)],
  ])('under meshes of leaves %s', async (_, level, expected) => {
    const its = look({ diffuseTransmission: { factor: 0.5, color: [0, 0, 0] } });
    const crowns = part('foliage', leaves(32000, 0.1, [0, 4, 0], [40, 10, 40], level), its, TILES);
    const field = await solveField({ occluders: [crowns, ground()] });
    expect(stops(field.sample([0, 0, 0]).sky, expected)).toBeLessThan(0.2);
  });

  test('alpha thins a card by the share that it cuts away', async () => {
    const image = { width: 2, height: 1, data: Uint8Array.of(0, 0, 0, 255, 0, 0, 0, 0) };
    const crowns = part(
      'foliage',
      leaves(32000, 0.2, [0, 4, 0], [40, 10, 40]),
      look({ alphaMode: 'mask', image }),
      TILES,
    );
    crowns.geometry.uvs = Float32Array.from({ length: 32000 * 6 }, (_, i) => [0, 0, 1, 0, 0.5, 1][i % 6]);
    const field = await solveField({ occluders: [crowns, ground()] });
    expect(stops(field.sample([0, 0, 0]).sky, skyThrough(1))).toBeLessThan(0.2);
  });
});

test('white leaves over white ground lose little light, and make none', async () => {
  const scene = { canopy: uniform(1, [1, 1, 1]), groundHeight: 0, groundColor: [1, 1, 1] };
  const { sky, skyScatter } = (await solveField(scene, LOW)).sample([0, 0, 0]);
  expect(sky).toBeLessThan(0.5);
  expect(sky + skyScatter[1]).toBeGreaterThan(0.95);
  expect(sky + skyScatter[1]).toBeLessThan(1.01);
});

describe('a wall', async () => {
  const wall = part('solid', box([-0.1, 0, -60], [0.1, 20, 60]));
  const field = await solveField({ occluders: [wall, ground()] }, { towardsSun: SUN });

  test('hides half the sky from the ground at its foot, and less further off', () => {
    for (const x of [-0.5, 0.5, 3, 10]) {
      const expected = (1 + Math.abs(x) / Math.hypot(x, 20)) / 2;
      expect(Math.abs(field.sample([x, 0, 0]).sky - expected), `at ${x} m`).toBeLessThan(0.06);
    }
  });

  test('sees half the sky itself, and does not shade its sunny face', () => {
    for (const [y, z] of [
      [1, 0],
      [5, 3],
      [15, 0],
      [5, 40],
    ]) {
      for (const side of [-1, 1])
        expect(Math.abs(field.sample([side * 0.1, y, z], [side, 0, 0]).sky - 0.5)).toBeLessThan(0.05);
      expect(field.sample([0.1, y, z], [1, 0, 0]).sun).toBeGreaterThan(0.95);
    }
  });

  test('casts a shadow as long as it should', () => {
    expect(field.sample([-2, 0, 0]).sun).toBeLessThan(0.02);
    expect(field.sample([-11, 0, 0]).sun).toBeLessThan(0.1);
    expect(field.sample([-19, 0, 0]).sun).toBeGreaterThan(0.9);
  });
});

test('a closed room is dark, and its roof is not', async () => {
  const field = await solveField(
    { occluders: [part('solid', box([-5, -1, -5], [5, 4, 5])), ground(400, 0.2)] },
    { ...LOW, towardsSun: SUN },
  );
  expect(field.sample([0, 0, 0]).sky).toBeLessThan(0.02);
  expect(field.sample([0, 0, 0]).sun).toBeLessThan(0.02);
  expect(field.sample([0, 4, 0]).sky).toBeGreaterThan(0.95);
  expect(field.sample([0, 4, 0]).sun).toBeGreaterThan(0.95);
});

describe('open ground', () => {
  test('that is level keeps its light, and bounces its albedo', async () => {
    const field = await solveField({ occluders: [ground(400, 0.25)] }, { ...LOW, towardsSun: SUN });
    for (const x of [0, 33, 190, 5000]) {
      const up = field.sample([x, 0, 7], UP);
      expect([up.sky, up.sun, up.ground, up.height]).toEqual([1, 1, 1, 0]);
      expect(Math.max(...up.skyScatter, ...up.sunScatter)).toBeLessThan(0.001);
      expect(field.sample([x, 2, 7], [1, 0, 0]).sky).toBeCloseTo(0.5, 3);
      const down = field.sample([x, 2, 7], [0, -1, 0]);
      expect(down.sky).toBeCloseTo(0, 3);
      expect(down.skyScatter[1]).toBeCloseTo(0.25, 2);
      expect(down.sunScatter[1]).toBeCloseTo(0.25 * SUN[1], 2);
    }
  });

  test('that slopes sees the sky above its tilt, and a grazing sun without stripes', async () => {
    const slope = ground(400, 0, (x, z) => 0.3 * x + 0.2 * z);
    const normal = [-0.3, 1, -0.2].map((value) => value / Math.hypot(0.3, 1, 0.2));
    const post = part('solid', box([-30, -20, -30], [-29.9, 0, -29.9]));
    const field = await solveField(
      { occluders: [slope, post] },
      { ...LOW, towardsSun: [1, 0.5, 0.4], focus: [-20, 0, -20] },
    );
    for (let x = -25; x < 10; x += 0.7) {
      const light = field.sample([x, 0.5 * x, x], normal);
      expect(light.sky).toBeCloseTo((1 + normal[1]) / 2, 1);
      expect(light.sun).toBeGreaterThan(0.97);
    }
  });

  test('lies in the shadow of a hill', async () => {
    const hill = ground(400, 0, (x) => 40 * Math.exp(-((x / 30) ** 2)), 64);
    const field = await solveField({ occluders: [hill] }, { ...LOW, towardsSun: [1, 0.3, 0] });
    expect(field.sample([-80, 0, 0]).sun).toBeLessThan(0.05);
    expect(field.sample([80, 0, 0]).sun).toBeGreaterThan(0.99);
  });
});
