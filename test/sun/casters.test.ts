import { describe, expect, test } from 'vitest';
import { onStage, TARGETS } from '../support/index.ts';

async function measure(stage) {
  const { addFloor, leafCard, lookDown, mean, setSun, shares, stripes, STONE } = await load('/test/sun/floor.ts');
  const { blowOneMetre } = await load('/test/sun/wind.ts');
  const hills = addFloor(stage);
  const block = { geometry: { shape: 'box', size: [0.5, 0.1, 0.5] }, material: STONE };
  const mover = stage.add({ ...block, name: 'block', position: [0, 3, 0] });
  stage.add({ ...block, name: 'unmarked', position: [0, 3, 3], castShadow: false });
  await blowOneMetre(stage, stage.add({ ...block, material: { ...STONE }, instances: [{ position: [4, 3, 0] }] }));
  const waving = stage.add(leafCard(1.5, [-4, 3, 0], stripes(16, 4)));
  await blowOneMetre(stage, waving);
  setSun(stage, [0, 1, 0], true);
  const sun = await stage.call('softSun', { mapSize: 512, cascades: 2, distance: 20 });
  const at = async (x, z, width = 0.2) => (await lookDown(stage, [x, z], width)).mean;
  await at(4, 0);
  await sun.settled();

  const found = { unmarked: await at(0, 3) };
  const blown = await lookDown(stage, [4.5, 0], 2);
  const shade = blown.rows[32].map((value) => 1 - value);
  found.blownTo = 3.5 + (2 * mean(shade.map((value, x) => value * (x + 0.5)))) / mean(shade) / 64;
  found.blownCard = await at(-3, 0, 0.75);

  found.moving = [await at(0, 0)];
  mover.position.z = -2;
  found.moving.push(await at(0, 0), await at(0, -2));
  stage.remove(mover);
  found.moving.push(await at(0, -2));
  stage.add({ ...block, position: [0, 3, -4] });
  found.moving.push(await at(0, -4));

  // Gentle hills, which are drawn into the maps once the sun is lower than their slopes.
  stage.remove(hills);
  const { surface } = await load('/demo/stage/geometry.ts');
  const height = (x, z) => 0.3 * Math.sin(x / 2) + 0.05 * Math.sin(z / 2);
  addFloor(
    stage,
    surface(60, 60, (u, v) => [100 + 40 * u, height(40 * u, 40 * v), 40 * v]),
  );
  stage.add({ ...block, name: 'buried', position: [0, -9, 0] });
  stage.setCamera({ eye: [120, 3, 30], target: [120, 0, 24] });
  const lit = [];
  for (const degrees of [10, 25, 55, 90]) {
    setSun(stage, [0, Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)], false);
    await sun.settled();
    lit.push([degrees, shares(await stage.read()).values]);
  }
  sun.dispose();
  found.acne = [];
  for (const [degrees, values] of lit) {
    setSun(stage, [0, Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)], false);
    const bare = shares(await stage.read()).values;
    found.acne.push(Math.min(...values.map((value, i) => (bare[i] > 0.05 ? value / bare[i] : 1))));
  }
  return found;
}

describe.each(TARGETS)('casters on %s', (target) => {
  let measured;
  const found = () => (measured ??= onStage(target, measure));

  test("wind in the user's own shader moves the shadow too, and keeps its cut-outs", async () => {
    const { blownTo, blownCard } = await found();
    expect(Math.abs(blownTo - 5)).toBeLessThan(0.05);
    expect(Math.abs(blownCard - 0.5)).toBeLessThan(0.05);
  });

  test('a mesh that moves, leaves or arrives shows in the very next frame', async () => {
    expect((await found()).moving).toEqual([0, 1, 0, 1, 0].map((share) => expect.closeTo(share, 1)));
  });

  test("the engine's own marks say what casts", async () => {
    expect((await found()).unmarked).toBeGreaterThan(0.97);
  });

  test('every pixel of bare, rolling ground stays 99% lit for a sun from 10° to 90° high', async () => {
    for (const darkest of (await found()).acne) expect(darkest).toBeGreaterThan(0.99);
  });
});
