import { expect, test } from 'vitest';
import { inPage } from '../support/index.ts';

const WEBGPU = ['three-webgpu', 'babylon-webgpu'];

test.each(WEBGPU)('softSun draws true penumbrae and flecks in compatibility mode: %s', async (target) => {
  const found = await inPage(async (target) => {
    const { compatibilityStage, refusesDepthLoads } = await load('/test/portable/devices.ts');
    const { addFloor, addSlab, lookDown, penumbraOf, SUN_WIDTH } = await load('/test/sun/floor.ts');
    const { stage, device } = await compatibilityStage(target);
    addFloor(stage);
    addSlab(stage, [0, 0], 8);
    const sun = await stage.call('softSun', { quality: 'high', distance: 60 });
    const seen = {
      limited: await refusesDepthLoads(device),
      lit: (await lookDown(stage, [2, 0], 0.5)).mean,
      shaded: (await lookDown(stage, [-0.8, 0.2], 0.5)).mean,
      penumbra: penumbraOf(await lookDown(stage, [0, 0], 0.6), 0.6) / (8 * SUN_WIDTH),
    };
    sun.dispose();
    await stage.call('softSun', { mode: 'dapple' });
    seen.dappled = (await lookDown(stage, [2, 0], 0.5)).mean;
    await stage.finish();
    stage.dispose();
    return seen;
  }, target);
  expect(found.limited).toBe(true);
  expect(found.lit).toBeCloseTo(1, 1);
  expect(found.dappled).toBeCloseTo(1, 1);
  expect(found.shaded).toBeLessThan(0.01);
  expect(Math.abs(found.penumbra - 1)).toBeLessThan(0.2);
});

// An invalid shader, format or limit is a validation error, which fails the run.
test.each(WEBGPU)('every feature is valid and drawn in compatibility mode: %s', async (target) => {
  const { dropped, trunk, plank, plants } = await inPage(async (target) => {
    const { stage } = await (await load('/test/portable/devices.ts')).compatibilityStage(target, { rightHanded: true });
    const dropped = await (await load('/test/portable/scene.ts')).addGlade(stage, 'low');
    const picture = await stage.read();
    await stage.finish();
    stage.dispose();
    const pixels = Array.from({ length: 64 * 64 }, (_, i) => picture.at(i % 64, i >> 6));
    const plants = pixels.filter(([red, green]) => green > 2 * red).length;
    return { dropped, trunk: picture.mean(15, 30, 4, 20), plank: picture.mean(34, 58, 20, 4), plants };
  }, target);
  expect(dropped).toEqual([]);
  expect(plants).toBeGreaterThan(80);
  for (const [red, , blue, coverage] of [trunk, plank]) {
    expect(coverage).toBe(1);
    expect(red).toBeGreaterThan(Math.max(blue, 0.01));
  }
});

test("the high tier's maps and field shrink to the least sizes that WebGL2 allows", async () => {
  const { widest, lit, shaded } = await inPage(async () => {
    const { withLeastSizes } = await load('/test/portable/devices.ts');
    const { addFloor, addSlab, lookDown } = await load('/test/sun/floor.ts');
    return withLeastSizes(async (stage) => {
      addFloor(stage, { shape: 'ground', size: 10 });
      addSlab(stage, [0, 0], 2);
      await stage.call('softSun', { quality: 'high' });
      await stage.call('lightForest', { quality: 'high', adaptation: false });
      const share = async (place) => (await lookDown(stage, place, 0.2)).mean;
      return { lit: await share([2, 0]), shaded: await share([-0.8, 0.2]) };
    });
  });
  expect(widest.texStorage2D).toBeGreaterThan(1024);
  expect(widest.texStorage2D).toBeLessThanOrEqual(2048);
  expect(widest.texStorage3D).toBeGreaterThan(128);
  expect(widest.texStorage3D).toBeLessThanOrEqual(256);
  expect(lit).toBeCloseTo(1, 0.5);
  expect(shaded).toBeLessThan(0.3);
});
