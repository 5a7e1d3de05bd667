import { describe, expect, test } from 'vitest';
import { onStage, TARGETS } from '../support/index.ts';

/** One stage a target, since compiling is the cost. */
const measure = (target) =>
  onStage(target, async (stage) => {
    const { mossShare, pole, RED_BARK, stripes } = await load('/test/moss/scenes.ts');
    const { merge } = await load('/demo/stage/geometry.ts');
    const look = (eye, at, fov = 0.5) => (stage.setCamera({ eye, target: at, fov }), stage.read());
    const shareAt = async (x, y) => mossShare(await look([x, y, 3], [x, y, 0]));

    // One mesh, whose origin is at no root: a row of equal trunks, one more up a hill, and a log.
    const row = [0, 1, 2, 3, 4, 5].map((i) => 10 + 4 * i);
    const poles = [...row.map((x) => pole([x, 5, 0], [x, 17, 0], 0.35)), pole([40, 15, 0], [40, 27, 0], 0.35)];
    stage.add({ geometry: merge([...poles, pole([48, 0, 0], [54, 0, 0], 0.4)]), material: RED_BARK });
    const wall = { shape: 'card', width: 2, height: 2 };
    const ormMap = stripes([255, 255, 0, 255], [60, 255, 0, 255]);
    stage.add({ geometry: wall, position: [60, 1, 0], material: { ...RED_BARK, ormMap } });
    stage.add({ geometry: { shape: 'sphere', radius: 1 }, position: [70, 0, 0], material: { name: 'white rock' } });
    stage.setSky({ kind: 'hemispheric', radiance: 1 });
    stage.setSun({ direction: [0, 0.3, 1], irradiance: 0 });
    const trunkView = () => look([10, 7.5, 3], [10, 7.5, 0]);
    const ballView = () => look([70, 2, 3.5], [70, 0, 0], 0.55);
    const [stock, stockBall] = [await trunkView(), await ballView()];

    const moss = await stage.call('growMoss', {
      quality: 'medium',
      species: 'feather',
      lichen: 0,
      rainFrom: [0, 0, 1],
    });
    const [low, middle, high] = [[], [], []];
    for (const x of row) {
      low.push(await shareAt(x, 5.8));
      middle.push(await shareAt(x, 7.4));
      high.push(await shareAt(x, 14));
    }
    const uphill = [await shareAt(40, 15.8), await shareAt(40, 24)];
    const log = [mossShare(await look([51, 3, 0], [51, 0, 0])), mossShare(await look([51, -3, 0], [51, 0, 0]))];
    const lee = mossShare(await look([10, 5.8, -3], [10, 5.8, 0]));

    moss.set({ age: 0.3 });
    const striped = await look([60, 1, 4], [60, 1, 0], 2 * Math.atan(1 / 4));
    const stripeShare = (first) =>
      [0, 1, 2, 3, 4, 5, 6, 7].reduce((sum, i) => sum + mossShare(striped, first + 8 * i + 1, 0, 2, 64) / 8, 0);

    moss.set({ age: 0 });
    const bare = (await trunkView()).maxDifference(stock);
    stage.setSun({ direction: [0, 0.3, 1], irradiance: 3 });
    const dry = await trunkView();
    moss.weather.set({ wetness: 1 });
    const wet = await trunkView();
    moss.weather.set({ wetness: 0 });
    stage.setSun({ direction: [0, 0.3, 1], irradiance: 0 });

    moss.set({ age: 1, climate: 1, color: [1, 1, 1] });
    const furnace = await ballView();
    const brightest = (picture) => Math.max(...picture.data.filter((_, i) => i % 4 < 3));
    moss.dispose();
    return {
      low,
      middle,
      high,
      uphill,
      log,
      lee,
      bare,
      ridge: stripeShare(0),
      crevice: stripeShare(4),
      wetMean: wet.mean()[0] / dry.mean()[0],
      wetPeak: brightest(wet) / brightest(dry),
      furnace: brightest(furnace) / Math.max(brightest(stockBall), 1),
      furnaceChange: furnace.maxDifference(stockBall),
      restored: (await trunkView()).maxDifference(stock),
    };
  });

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

describe.each(TARGETS)('growMoss on %s', (target) => {
  let measured;
  const seen = () => (measured ??= measure(target));

  test('there is more low down, counted from each tree’s own root', async () => {
    const { low, high, uphill } = await seen();
    expect(mean(low)).toBeGreaterThan(0.6);
    expect(mean(high)).toBeLessThan(0.1);
    expect(uphill[0]).toBeGreaterThan(uphill[1] + 0.3);
  });

  test('there is more on top, and towards the rain', async () => {
    const { log, low, lee } = await seen();
    expect(log[0]).toBeGreaterThan(0.7);
    expect(log[1]).toBeLessThan(0.15);
    expect(low[0]).toBeGreaterThan(lee + 0.2);
  });

  test('crevices fill first', async () => {
    const { crevice, ridge } = await seen();
    expect(crevice).toBeGreaterThan(ridge + 0.25);
  });

  test('equal neighbours differ', async () => {
    const { middle } = await seen();
    expect(Math.max(...middle) - Math.min(...middle)).toBeGreaterThan(0.25);
  });

  test('a wet trunk is darker, and no mirror', async () => {
    const { wetMean, wetPeak } = await seen();
    expect(wetMean).toBeGreaterThan(0.35);
    expect(wetMean).toBeLessThan(0.65);
    expect(wetPeak).toBeLessThan(0.8);
  });

  test('white moss returns no more than a white furnace gives', async () => {
    const { furnace, furnaceChange } = await seen();
    expect(furnaceChange).toBeGreaterThan(0.1);
    expect(furnace).toBeLessThan(1.005);
  });

  test('age 0 and dispose both give the stock picture', async () => {
    const { bare, restored } = await seen();
    expect(bare).toBeLessThan(1e-4);
    expect(restored).toBe(0);
  });
});
