import fc from 'fast-check';
import { expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

const SEED = 20_270_104;
const FEATURES = ['lightForest', 'softSun', 'growMoss', 'hangMoss', 'plantForest'];

const spot = fc.tuple(fc.integer({ min: -8, max: 8 }), fc.integer({ min: -10, max: 2 }));
const which = fc.nat(20);
const action = fc.oneof(
  fc.record({ add: fc.constantFrom('tree', 'roof', 'rock', 'sapling'), spot }),
  fc.record({ move: which, spot }),
  fc.record({ remove: which }),
  { arbitrary: fc.record({ toggle: fc.constantFrom(...FEATURES) }), weight: 2 },
  fc.record({ frames: fc.integer({ min: 1, max: 8 }), ms: fc.constantFrom(0, 150, 700) }),
);
const history = fc.array(action, { minLength: 30, maxLength: 30 });
const runs = +(process.env.OLDGROWTH_HISTORIES ?? 1);
const cases = ['babylon-webgl2', 'three-webgl', 'three-webgpu'].flatMap((target, i) =>
  Array.from({ length: runs }, (_, run) => [target, SEED + 3 * run + i]),
);

test.each(cases)('any history of edits and calls ends as fresh calls do: %s, seed %i', async (target, seed) => {
  const [actions] = fc.sample(history, { seed, numRuns: 1 });
  const seen = await onStage(
    { target, width: 32, height: 24 },
    async (stage, { actions, features }) => (await load('/test/living/history.ts')).replay(stage, actions, features),
    { actions, features: FEATURES },
  );
  expect(seen.freshAgainstStock).toBeGreaterThan(0.05);
  expect(seen.livedAgainstFresh).toBeLessThan(0.005);
  expect(seen.disposedAgainstStock).toBe(0);
});
