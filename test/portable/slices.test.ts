import fc from 'fast-check';
import { expect, test } from 'vitest';
import { geometryArrays, merge } from '../../demo/stage/geometry.ts';
import { atOnce, inSlices } from '../../src/core/slices.ts';
import { sorted } from '../../src/core/steps.ts';
import { findingLimbs } from '../../src/scene/limbs/find.ts';
import { analyseLimbs } from '../../src/scene/limbs/limbs.ts';
import { tree } from '../moss/scenes.ts';

const findLimbs = (geometry) => atOnce(findingLimbs(geometry));
const loadLimbs = (geometry) => inSlices(findingLimbs(geometry));
const grove = () => geometryArrays(merge([tree([0, 0, 0]), tree([6, 1, 0])]));

test('a sliced sort gives what the built-in one gives, ties included', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 9000 }), fc.integer({ min: 1, max: 5000 }), (length, kinds) => {
      const items = Array.from({ length }, (_, index) => index);
      const compare = (a, b) => ((a * 7919) % kinds) - ((b * 7919) % kinds);
      expect(atOnce(sorted(items, compare)).join()).toBe(items.toSorted(compare).join());
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('limbs that are loaded, found and half found are one answer, worked out once', async () => {
  const geometry = grove();
  const halfDone = findingLimbs(geometry);
  for (let step = 0; step < 20; step++) expect(halfDone.next().done).toBe(false);
  const [loaded, again] = await Promise.all([loadLimbs(geometry), loadLimbs(geometry)]);
  expect(again).toBe(loaded);
  expect(atOnce(halfDone)).toBe(loaded);
  expect(findingLimbs(geometry).next().value).toBe(loaded);
  expect(loaded).toEqual(atOnce(analyseLimbs(grove())));
});

test('a geometry that cannot be read fails for each caller', async () => {
  const geometry = {
    get positions(): Float32Array {
      throw new Error('It is disposed.');
    },
  };
  await expect(loadLimbs(geometry)).rejects.toThrow('It is disposed.');
  expect(() => findLimbs(geometry)).toThrow('It is disposed.');
});
