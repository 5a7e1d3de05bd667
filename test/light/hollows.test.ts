import { describe, expect, test } from 'vitest';
import { solveField, type Occluder, type Point } from '../../src/index.ts';
import { readTerrain } from '../../src/light/terrain.ts';
import { readWorld } from '../../src/light/world.ts';
import { box as unwound, ground, grove, leaves, look, part, place, quad } from './scenes.ts';

const SUN: Point = [0.3, 0.9, 0.3];
const EARTH = look({ color: [0.2, 0.2, 0.2] });
const sheet = (x0, x1, z0, z1, y) => quad([x0, y, z0], [x0, y, z1], [x1, y, z1], [x1, y, z0]);
const flipped = (positions) => positions.map((_, i) => positions[i % 9 < 3 ? i : i % 9 < 6 ? i + 3 : i - 3]);
/** Its top faces up and its bottom down. */
const box = (low, high) => unwound(low, high).toSpliced(18, 18, ...flipped(unwound(low, high).slice(18, 36)));
const earth = (...meshes) => part('ground', meshes.flat(), EARTH);
const solve = (occluders: Occluder[], metresPerUnit?: number) =>
  solveField({ occluders, metresPerUnit }, { tier: 'low', towardsSun: SUN, focus: [0, 0, 0] });

const FLOOR = sheet(-60, 60, -60, 60, 0);
const ROOF = box([-20, 4, -20], [20, 4.3, 20]);
const CELLAR = box([-4, -3.2, -4], [4, -0.2, 4]);
const HOLED = [sheet(-60, -4, -60, 60, 0), sheet(4, 60, -60, 60, 0), sheet(-4, 4, -60, -4, 0), sheet(-4, 4, 4, 60, 0)];

/** A ridge 60 m through, with a tunnel 5 m wide and 4 m high along X, in one mesh. */
function ridge(height) {
  const profile = (x) => (Math.abs(x) > 30 ? 0 : Math.min(height, 5 + (30 - Math.abs(x))));
  const xs = [-60, -30.01, -30, -10, 10, 30, 30.01, 60];
  const strips = xs
    .slice(1)
    .map((x, i) =>
      quad([xs[i], profile(xs[i]), -60], [xs[i], profile(xs[i]), 60], [x, profile(x), 60], [x, profile(x), -60]),
    );
  return [
    ...strips.filter((_, i) => i !== 1 && i !== 5).flat(),
    ...sheet(-30, 30, -2.5, 2.5, 0),
    ...flipped(sheet(-30, 30, -2.5, 2.5, 4)),
    ...[-2.5, 2.5].flatMap((z) => quad([-30, 0, z], [30, 0, z], [30, 4, z], [-30, 4, z])),
  ];
}

describe('it is dark under, and light on top of,', () => {
  // An open-sided roof 40 m wide and 4 m up leaves its middle 0.03 of the sky.
  test.each([
    ['a roof that is ground too', [earth(FLOOR), earth(ROOF)], 0, 4.3],
    ['a roof in the mesh of its floor', [earth(FLOOR, ROOF)], 0, 4.3],
    ['a roof of one sheet', [earth(FLOOR, sheet(-20, 20, -20, 20, 4))], 0, 4],
    ['a ceiling that faces down', [earth(FLOOR, flipped(sheet(-20, 20, -20, 20, 4)))], 0, 4],
    ['a cellar of its own material', [earth(FLOOR), part('solid', CELLAR, EARTH)], -3.2, 0],
    ['a cellar of the same material', [earth(FLOOR), earth(CELLAR)], -3.2, 0],
    ['a cellar in the same mesh', [earth(FLOOR, flipped(CELLAR))], -3.2, 0],
    ['a closed box in the same mesh', [earth(FLOOR, CELLAR)], -3.2, 0],
    ['a cellar under a lid', [earth(...HOLED), part('solid', box([-4.2, -3.2, -4.2], [4.2, 0, 4.2]), EARTH)], -3.2, 0],
    ['a tunnel', [earth(ridge(8))], 0, 8],
    ['a tunnel that is wound the other way, under a high hill', [earth(flipped(ridge(16)))], 0, 16],
  ])('%s', async (_, occluders, floor, top) => {
    const field = await solve(occluders);
    for (const z of [0, 1.3]) {
      const under = field.sample([0.7, floor, z]);
      expect(under.sky).toBeLessThan(0.06);
      expect(under.sun).toBeLessThan(0.02);
    }
    for (let z = 0; z < 10; z += 0.9) {
      const over = field.sample([0.7, top, z]);
      expect(over.sky).toBeGreaterThan(0.9);
      expect(over.sun).toBeGreaterThan(0.9);
    }
  });
});

test('the walls of a tunnel are dark, in centimetres too, and the land beyond its mouth is light', async () => {
  const field = await solve(
    [{ ...earth(ridge(8)), transforms: Float32Array.from(place([0, 0, 0], [100, 100, 100])) }],
    0.01,
  );
  for (const side of [-1, 1]) {
    const wall = field.sample([0, 150, 250 * side], [0, 0, -side]);
    expect(Math.max(wall.sky, wall.sun, ...wall.skyScatter, ...wall.sunScatter)).toBeLessThan(0.02);
  }
  expect(field.sample([5000, 0, 0]).sky).toBeGreaterThan(0.9);
});

test.each([
  ['a thick slab', [earth(box([-60, -5, -60], [60, 0, 60]))]],
  ['a thick slab with a path on it', [earth(box([-60, -5, -60], [60, 0, 60])), earth(sheet(-2, 2, -20, 20, 0.02))]],
  ['stacked blocks', [earth(box([-60, -2, -60], [60, 0, 60]), box([-60, -4, -60], [60, -2, 60]))]],
  ['a wood above a sea bed', [...grove(), earth(sheet(-900, 900, -900, 900, -9))]],
  ['hills on a plain', [ground(100, 0, (x, z) => 9 * Math.exp(-(x * x + z * z) / 400), 16), ground(400)]],
  [
    'two levels of detail',
    [8, 40].map((tiles) => ground(200, 0, (x, z) => 9 * Math.sin(x / 9) * Math.cos(z / 11), tiles)),
  ],
  ['a house with deep foundations', [earth(FLOOR), part('solid', box([-4, -3, -4], [4, 5, 4]))]],
])('there is no room inside %s', (_, occluders) => {
  const { sunk } = readTerrain(readWorld({ occluders }), { centreX: 0, centreZ: 0, cell: 1, columns: 40 });
  expect(Math.max(...sunk)).toBe(0);
});

test('a tree in one material stops light as its trunk and its crown would apart', async () => {
  const [trunk, crown] = [box([-0.4, 0, -0.4], [0.4, 9, 0.4]), leaves(600, 0.1, [-3, 6, -3], [3, 12, 3])];
  const cutOut = look({ color: [0.1, 0.08, 0.06], alphaMode: 'mask' });
  const whole = [part('foliage', [...trunk, ...crown], cutOut), ground()];
  expect(
    readWorld({ occluders: whole }).standing.map(({ medium, shape }) => [medium, shape.triangles.count, shape.leafy]),
  ).toEqual([
    ['timber', 12, false],
    ['foliage', 600, true],
  ]);
  const apart = [part('timber', trunk, look({ color: cutOut.color })), part('foliage', crown, cutOut), ground()];
  const [one, two] = [await solve(whole), await solve(apart)];
  for (const y of [1, 4, 8])
    expect(one.sample([0.4, y, 0], [1, 0, 0]).sky).toBeCloseTo(two.sample([0.4, y, 0], [1, 0, 0]).sky, 2);
});
