import { expect, test } from 'vitest';
import { inPage, onStage, TARGETS } from '../support/index.ts';

test.each(TARGETS)('generated bark: neighbours, repeats, rain, a dolly and a furnace: %s', async (target) => {
  const seen = await onStage(target, async (stage) => {
    const { channel, correlation, dress, look, scan } = await load('/test/bark/charts.ts');
    const { stockTrunk } = await load('/bench/benchmarks/bark-stock.ts');
    const { weatherOf } = await stage.oldgrowth;
    // Only an environment gives Babylon a sky to reflect.
    stage.setSky({ kind: stage.family === 'babylon' ? 'environment' : 'hemispheric', radiance: 1 });
    stage.setSun({ direction: [0.4, 0.3, 1], irradiance: 3 });
    const geometry = { shape: 'cylinder', radius: 0.6, height: 40 };
    const trunks = stage.add({ geometry, instances: [{}, { position: [3, 0, 0] }] });
    await dress(stage, trunks, { species: 'oak' });
    const patch = async (x, y) => channel(await look(stage, [x, y, 0.6], 0.4));
    const first = await patch(0, 1);
    const neighbour = correlation(first, await patch(3, 1));
    const repeats = [];
    for (const y of [2, 3, 5, 9, 17, 33]) repeats.push(correlation(first, await patch(0, y)));

    const sorted = (values) => values.toSorted((a, b) => a - b);
    const levels = (values) => ({ median: sorted(values)[values.length >> 1], brightest: sorted(values).at(-1) });
    weatherOf(stage.scene).set({ wetness: 1 });
    const wet = levels(await patch(0, 1));

    // Wet and far, where a pixel covers many texels. Aliasing would change pixels more than the move does.
    const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
    const dolly = async (x) => {
      const frames = [];
      for (let step = 0; step < 5; step++) {
        stage.setCamera({ eye: [x + 0.0016 * step, 5, 8 - 0.01 * step], target: [x + 0.0016 * step, 5, 0], fov: 0.14 });
        frames.push(channel(await stage.read()));
      }
      const jitter = (i) =>
        mean(frames[i].map((value, at) => Math.abs(value - (frames[i - 1][at] + frames[i + 1][at]) / 2)));
      return mean([1, 2, 3].map(jitter)) / mean(frames[0]);
    };
    stage.add({ ...stockTrunk('oak', 0.6, 40), position: [-3, 0, 0] });
    const flicker = { ours: await dolly(0), stock: await dolly(-3) };

    stage.setSun({ direction: [0.4, 0.3, 1], irradiance: 0 });
    const furnace = [];
    const bumpy = (u, v) => [0.5 + 0.3 * Math.sin(50 * u), 0.5 + 0.3 * Math.sin(50 * v), 0.85];
    await dress(stage, trunks, {
      maps: await scan(
        () => [1, 1, 1],
        bumpy,
        () => [1, 0.7, 0.5],
      ),
    });
    for (const wetness of [0, 1]) {
      weatherOf(stage.scene).set({ wetness });
      furnace.push(levels(channel(await look(stage, [0, 5, 0], 1.2))));
    }
    await dress(stage, trunks, {
      maps: await scan(
        () => [0, 0, 0],
        undefined,
        () => [1, 0.6, 0.5],
      ),
    });
    weatherOf(stage.scene).set({ wetness: 0 });
    const black = await look(stage, [0, 5, 0], 1.2);
    const sheen = { face: black.at()[1], edge: black.at(1)[1] };
    return { neighbour, repeats, dry: levels(first), wet, flicker, furnace, sheen };
  });

  expect(Math.max(seen.neighbour, ...seen.repeats)).toBeLessThan(0.3);
  expect(seen.wet.median).toBeLessThan(0.75 * seen.dry.median);
  expect(seen.wet.brightest).toBeLessThan(seen.dry.brightest);
  expect(seen.flicker.ours).toBeLessThan(Math.max(0.01, 1.25 * seen.flicker.stock));
  expect(seen.furnace[0].median).toBeGreaterThan(0.85);
  for (const { brightest } of seen.furnace) expect(brightest).toBeLessThan(1.01);
  expect(Math.abs(seen.sheen.face - 0.04)).toBeLessThan(0.015);
  expect(seen.sheen.edge).toBeLessThan(seen.sheen.face);
});

test('bark is the same before and after lightForest, and in a clone', async () => {
  const seen = await onStage('three-webgl', async (stage) => {
    const { dress, look } = await load('/test/bark/charts.ts');
    stage.setSky({ kind: 'hemispheric', radiance: 1 });
    stage.add({ geometry: { shape: 'ground', size: 12 }, material: { colour: 0.1 } });
    const trunk = await dress(stage, stage.add({ geometry: { shape: 'cylinder', radius: 0.6, height: 4 } }), {
      species: 'oak',
    });
    const draw = () => look(stage, [0, 2, 0.6], 0.4);
    const alone = await draw();
    const forest = await stage.call('lightForest', { quality: 'low', adaptation: false });
    // On three, the light is made finest about the camera once that has drawn.
    await draw();
    await forest.settled();
    const barkFirst = await draw();
    await dress(stage, trunk, { species: 'oak' });
    await draw();
    await forest.settled();
    const forestFirst = await draw();
    forest.dispose();
    trunk.material = trunk.material.clone();
    const lit = barkFirst.mean()[1] / alone.mean()[1];
    return { lit, order: barkFirst.maxDifference(forestFirst), clone: alone.maxDifference(await draw()) };
  });
  // The dark ground takes the place of the sky's lower half.
  expect(seen.lit).toBeLessThan(0.8);
  expect(seen.order).toBeLessThan(0.01);
  expect(seen.clone).toBeLessThan(0.001);
});

test('each species tiles, keeps to its albedo and runs its own way', async () => {
  const species = await inPage(async () => {
    const { BARK_SPECIES } = await load('/src/textures/bark-species.ts');
    const { generateSet } = await load('/src/textures/generate.ts');
    const size = 192;
    return Object.entries(BARK_SPECIES).map(([name, bark]) => {
      const make = (seed) => generateSet({ ...bark, sizeMetres: 0.5 }, seed, size);
      const { data } = make(1).color;
      const green = (x, y) => (data[4 * ((y % size) * size + (x % size)) + 1] / 255) ** 2.2;
      const mean = (value) => Array.from({ length: size }, (_, i) => value(i)).reduce((a, b) => a + b) / size;
      const across = (x) => mean((y) => Math.abs(green(x + 1, y) - green(x, y)));
      const along = (y) => mean((x) => Math.abs(green(x, y + 1) - green(x, y)));
      const largest = (step) => Math.max(...Array.from({ length: size - 1 }, (_, i) => step(i)));
      return {
        name,
        albedo: mean((y) => mean((x) => green(x, y))),
        seam: Math.max(across(size - 1) / largest(across), along(size - 1) / largest(along)),
        furrowed: mean(across) / mean(along),
        shared: make(1) === make(1),
        reseeded: make(2).color.data.filter((value, i) => value !== data[i]).length / data.length,
      };
    });
  });

  expect(species).toHaveLength(8);
  for (const { name, albedo, seam, furrowed, shared, reseeded } of species) {
    const [least, most] =
      name === 'birch' ? [0.3, 0.6] : /fir|spruce|cedar|pine/.test(name) ? [0.06, 0.15] : [0.09, 0.27];
    expect(albedo, name).toBeGreaterThan(least);
    expect(albedo, name).toBeLessThan(most);
    expect(seam, name).toBeLessThan(1.1);
    if (/fir|cedar|pine|oak|maple/.test(name)) expect(furrowed, name).toBeGreaterThan(1.1);
    if (name === 'birch') expect(furrowed).toBeLessThan(0.9);
    expect(shared).toBe(true);
    expect(reseeded).toBeGreaterThan(0.8);
  }
});
