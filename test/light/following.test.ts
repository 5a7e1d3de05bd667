import { expect, test } from 'vitest';
import { patchDirection } from '../../src/core/sky-patches.ts';
import { Atlas } from '../../src/light/atlas.ts';
import { LightField } from '../../src/light/field.ts';
import { EVEN_SKY, openSkyOf } from '../../src/light/sky-weights.ts';
import { Solver } from '../../src/light/solver.ts';
import { FIELD_TIERS } from '../../src/light/tiers.ts';
import { readWorld } from '../../src/light/world.ts';
import { vec3 } from '../../src/shading/gpu.ts';
import { fieldVisibility } from '../../src/shading/light/field.ts';
import { box, ground, grove, part, stops } from './scenes.ts';

const DAY = { towardsSun: [0.6, 0.8, 0], weights: EVEN_SKY };

/** A live field without its workers. `solve` returns the bytes that it sends. */
function follower(occluders) {
  const solver = new Solver(readWorld({ occluders }), FIELD_TIERS.low);
  const [atlas, field] = [new Atlas(true), new LightField()];
  const solve = (focus, daylight = DAY) => {
    Array.from(solver.solve(daylight, focus));
    const { lighting } = solver;
    const update = atlas.update(lighting.take(), lighting.plan.tallestWall, openSkyOf(daylight.weights));
    if (!update) return 0;
    field.store(update);
    return [update.texture ?? [], ...update.boxes].flat().reduce((sum, { data }) => sum + data.byteLength, 0);
  };
  return { field, solve };
}

const PLACES = Array.from({ length: 600 }, (_, i) => [
  ((i * 0.618) % 1) * 44 - 6,
  (i % 3) * 3,
  ((i * 0.382 * Math.SQRT2) % 1) * 40 - 20,
]);
const lightsOf = (field) =>
  PLACES.map((place) => field.sample(place)).map(
    ({ sky, skyScatter, sunScatter }) => sky + skyScatter[1] + sunScatter[1],
  );
const differences = (a, b) => a.map((value, i) => stops(value, b[i]));

test('a walk sends strips, fades from the very light that was shown, and ends where a new solve does', () => {
  const [walker, fresh] = [follower(grove()), follower(grove())];
  const whole = walker.solve([8, 0, -4]) / 2;
  expect(walker.solve([8.5, 0, -4])).toBe(0);
  for (const focus of [
    [11, 0, -4],
    [14, 0, -4],
    [14, 0, -1],
    [17, 0, 2],
  ]) {
    const before = lightsOf(walker.field);
    const bytes = walker.solve(focus);
    if (focus[0] === 11) expect(bytes).toBeLessThan(whole / 5);
    walker.field.weigh(0);
    expect(Math.max(...differences(before, lightsOf(walker.field))), `at ${focus}`).toBeLessThan(0.1);
    walker.field.weigh(1);
  }
  fresh.solve([17, 0, 2]);
  const errors = differences(lightsOf(walker.field), lightsOf(fresh.field));
  expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.03);
});

test('a wall hides a sky that is bright on one side from the other side only, and a mirror sees past it', () => {
  const { field, solve } = follower([part('solid', box([-0.1, 0, -60], [0.1, 20, 60])), ground()]);
  const weights = EVEN_SKY.map((_, patch) =>
    patch < 32 ? 1 + 0.8 * Math.sign(+patchDirection(patch)[0].toFixed(6)) : 1,
  );
  solve([0, 0, 0]);
  solve([0, 0, 0], { towardsSun: null, weights });
  expect(field.sample([0.5, 0, 0]).sky).toBeGreaterThan(0.75);
  expect(field.sample([-0.5, 0, 0]).sky).toBeLessThan(0.25);
  expect(field.sample([400, 0, 0]).sky).toBeCloseTo(1, 2);

  const seen = (x, direction) =>
    fieldVisibility(field.fetch(vec3(x, 0, 0), vec3(0, 1, 0)), field.layout.openSky, vec3(...direction), 0.25);
  for (const side of [-1, 1]) expect(seen(400, [side * 0.95, 0.31, 0])).toBeGreaterThan(0.97);
  solve([0, 0, 0]);
  expect(seen(0.5, [0.7, 0.7, 0])).toBeGreaterThan(0.8);
  expect(seen(0.5, [-0.7, 0.7, 0])).toBeLessThan(0.1);
});
