import fc from 'fast-check';
import { expect, test } from 'vitest';
import { merge } from '../../demo/stage/geometry.ts';
import { placementMatrix } from '../../demo/stage/maths.ts';
import { atOnce } from '../../src/core/slices.ts';
import { fromHalf } from '../../src/core/half.ts';
import { choosingCards } from '../../src/features/moss/cards.ts';
import { checkedMoss, DEFAULT_AMOUNTS } from '../../src/features/moss/options.ts';
import { luckOf, RootMap } from '../../src/features/moss/root-map.ts';
import { findingTrees } from '../../src/features/moss/trees.ts';
import { pole, tree } from './scenes.ts';

const findTrees = (bodies, metresPerUnit) => atOnce(findingTrees(bodies, metresPerUnit));
const body = ({ positions, indices }, placements = [{}]) => ({
  name: '',

  geometry: { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) },
  transforms: Float32Array.from(placements.flatMap(placementMatrix)),
});
const rootsOf = (trees) => trees.map(({ rootY }) => Math.round(rootY) + 0).sort((a, b) => a - b);
const ROW = Array.from({ length: 20 }, (_, i) => ({ position: [9 * i, 0, 0] }));
const cardsFor = (geometry, amounts = DEFAULT_AMOUNTS) =>
  findTrees([body(geometry, ROW)], 1).flatMap((each) => atOnce(choosingCards(each, amounts, 0, 1)));

test('trees merged into one mesh on a slope each have their own root', () => {
  const grove = merge([tree([0, 0, 0]), tree([5, 4, 0]), tree([9, 9, 3], 0, 0.2)]);
  expect(rootsOf(findTrees([body(grove)], 1))).toEqual([0, 4, 9]);
});

test('a model in centimetres, lying along Z and far from its origin, is rooted where it stands', () => {
  const { positions, indices } = tree([20, -4, 0]);
  const turned = positions.map((_, i) => 100 * [positions[i], -positions[i + 1], positions[i - 1]][i % 3]);
  const placement = { position: [0, 10, 0], rotation: [-Math.PI / 2, 0, 0], scale: 0.01 };
  const trees = findTrees([body({ positions: turned, indices }, [placement])], 1);
  expect(rootsOf(trees)).toEqual([6]);
  expect(trees[0].radius).toBeCloseTo(0.3, 1);
});

test('a branch that is a mesh of its own belongs to its trunk', () => {
  const trees = findTrees([body(pole([0, 8, 0], [3, 9, 0], 0.1)), body(pole([0, 1, 0], [0, 12, 0], 0.4))], 1);
  expect(rootsOf(trees)).toEqual([1]);
  expect(trees[0].parts).toHaveLength(2);
});

test('an instance that is scaled to nothing is no tree', () => {
  expect(findTrees([body(tree(), [{ scale: 0 }, { position: [5, 0, 0] }])], 1)).toHaveLength(1);
});

test('the root map holds the height of each tree near the eye, in a scene of any size', () => {
  const { geometry } = body(pole([0, 0, 0], [0, 9, 0], 0.3));
  const cell = fc.integer({ min: -200, max: 200 });
  const spots = fc.uniqueArray(fc.tuple(cell, cell, fc.integer({ min: -900, max: 900 })), {
    minLength: 1,
    selector: ([x, z]) => `${x},${z}`,
  });
  const holds = (list) => {
    const positions = list.map(([x, z, y]) => [4 * x, y / 3, 4 * z]);
    const transforms = Float32Array.from(positions.flatMap((position) => placementMatrix({ position })));
    const map = new RootMap(0);
    map.setTrees(findTrees([{ name: '', geometry, transforms }], 1));
    for (const [x, y, z] of positions.slice(0, 3)) {
      map.aim([x + 20, y, z], 1);
      atOnce(map.catchingUp());
      const { width, data } = map.texture;
      const [column, row] = [x + 0.6 - map.frame[0], z - map.frame[1]].map((at) =>
        Math.floor(at * map.frame[2] * width),
      );
      const at = 4 * (row * width + column);
      expect(map.frame[3] + fromHalf(data[at]) + fromHalf(data[at + 1])).toBeCloseTo(y, 1);
    }
  };
  fc.assert(fc.property(spots, holds), { seed: 1, numRuns: 15 });
});

test('large trees bear more', () => {
  const luck = (radius) =>
    findTrees([body(pole([0, 0, 0], [0, 20, 0], radius), ROW)], 1).reduce((sum, each) => sum + luckOf(each, 0) / 20, 0);
  expect(luck(0.8)).toBeGreaterThan(luck(0.15) + 0.3);
});

test('a tree gets a few dozen cards, most on low limbs, and a conifer fewer', () => {
  const cards = cardsFor(tree());
  expect(cards.length / 20).toBeGreaterThan(36);
  expect(cards.length / 20).toBeLessThan(84);
  expect(cardsFor(tree([0, 0, 0], -0.3)).length).toBeLessThan(0.7 * cards.length);
  // The limbs are spread evenly from 2.5 m to 16 m.
  expect(cards.filter(({ columns }) => columns[3].y < 9).length / cards.length).toBeGreaterThan(0.7);
  expect(cardsFor(tree(), { age: 0, climate: 1 })).toEqual([]);
});

test('every card starts on wood, and nothing hangs from a log', () => {
  for (const { columns } of cardsFor(merge([pole([0, 0, 0], [0, 9, 0], 0.3), pole([0, 4, 0], [4, 4, 0], 0.1)]))) {
    const { x, y, z } = columns[3];
    const along = ((x + 2) % 9) - 2;
    expect(Math.min(Math.hypot(along, z) - 0.3, Math.hypot(y - 4, z) - 0.1)).toBeLessThan(0.01);
  }
  expect(new Set(cardsFor(pole([0, 0.3, 0], [6, 0.3, 0], 0.3)).map(({ kind }) => kind))).toEqual(new Set(['fern']));
});

test.each([
  { age: 2 },
  { climate: NaN },
  { lichen: '1' },
  { quality: 'ultra' },
  { species: 'peat' },
  { seed: 0.5 },
  { color: [0, 1] },
  { rainFrom: 3 },
  { range: 0 },
  { uvMetres: [1, -1] },
  { on: 3 },
])('a bad option is named: %o', (options) => {
  expect(() => checkedMoss('growMoss', options)).toThrow(
    new RegExp(`growMoss: ${Object.keys(options)[0]} is .+, but must be`),
  );
});
