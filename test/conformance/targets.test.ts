import { expect, test } from 'vitest';
import { onStage, TARGETS } from '../support/index.ts';
import { stopsBetween } from './scene.ts';

/** The picture of the scene, and of the same after each of `ordeals`. */
const draw = (options, ordeals = []) =>
  onStage(
    { rightHanded: true, ...options },
    async (stage, names) => {
      const { addEverything, blocksOf } = await load('/test/conformance/scene.ts');
      const all = await load('/test/conformance/ordeals.ts');
      const { settled, forest } = await addEverything(stage);
      const seen = { plain: await blocksOf(stage), dropped: forest.report().flatMap(({ dropped }) => dropped) };
      for (const name of names) {
        await all[name](stage);
        await settled();
        seen[name] = await blocksOf(stage);
      }
      return seen;
    },
    ordeals,
  );

const ORDEALS = {
  'babylon-webgl2': ['stereo', 'secondScene', 'loseContext'],
  'babylon-webgpu': ['loseDevice'],
  'three-webgl': ['stereo', 'secondScene', 'loseContext'],
};
const drawn = new Map();
const drawnOn = (target) => drawn.get(target) ?? drawn.set(target, draw({ target }, ORDEALS[target])).get(target);

test.each(TARGETS.slice(1))('every capability at once gives the picture of the first target: %s', async (target) => {
  const [first, own] = [await drawnOn(TARGETS[0]), await drawnOn(target)];
  expect(own.dropped).toEqual([]);
  expect(first.plain.filter((block) => block[3] > 0.5).length).toBeGreaterThan(30);
  expect(stopsBetween(first.plain, own.plain)).toBeLessThan(0.05);
});

test.each(Object.entries(ORDEALS).flatMap(([target, names]) => names.map((name) => [target, name])))(
  'the picture returns: %s, after %s',
  async (target, name) => {
    const seen = await drawnOn(target);
    expect(stopsBetween(seen.plain, seen[name])).toBeLessThan(0.015);
  },
);

test.each([
  ['babylon-webgl2', 'reversed'],
  ['three-webgl', 'reversed'],
  ['three-webgl', 'logarithmic'],
  ['three-webgpu', 'reversed'],
])('the depth buffer makes no difference: %s, %s', async (target, depth) => {
  const [usual, other] = [await drawnOn(target), await draw({ target, depth })];
  expect(stopsBetween(usual.plain, other.plain)).toBeLessThan(0.015);
});
