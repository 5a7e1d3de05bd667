import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadField } from 'oldgrowth';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../../tools/project.ts';
import { fileUrl, onStage } from '../support/index.ts';

const ENGINES = ['three-webgl', 'babylon-webgl2'];
const OWN = '/test/released/597252d';
const bytesOf = (...path) => new Uint8Array(readFileSync(join(...path)));

async function expectLevelsToDraw(target, model, levels) {
  const views = await onStage(
    { target, width: 192, height: 192 },
    async (stage, urls) => (await load('/test/released/open.ts')).drawLevels(stage, ...urls),
    [model, levels],
  );
  expect([views[0].impostors, views.at(-1).impostors]).toEqual([0, 1]);
  for (const { coverage, green } of views) {
    expect(Math.abs(Math.log2(coverage))).toBeLessThan(0.3);
    expect(Math.abs(Math.log2(green))).toBeLessThan(0.3);
  }
}

test('baked light gives the values that it gave to its own release', async () => {
  const field = await loadField(bytesOf(ROOT, OWN, 'tree.light'));
  const samples = JSON.parse(readFileSync(join(ROOT, OWN, 'tree-light.json'), 'utf8'));
  expect(samples).toHaveLength(9);
  for (const { position, normal, light } of samples) {
    const found = field.sample(position, normal);
    for (const [name, value] of Object.entries(light))
      expect([found[name]].flat(), `${name} at ${position}`).toEqual(
        [value].flat().map((part) => expect.closeTo(part, 2)),
      );
  }
});

test.each(ENGINES)('baked light is still known to be that of its scene, and of no other: %s', async (target) => {
  const outcomes = await onStage(
    { target, width: 8, height: 8 },
    async (stage, own) => {
      const light = () =>
        stage
          .call('lightForest', { quality: 'low', baked: `${own}/tree.light` })
          .then((forest) => (forest.dispose(), 'lit'), String);
      await stage.addGltf(`${own}/tree.glb`);
      stage.setSun({ direction: [0.3, 0.8, 0.5], irradiance: 3 });
      const alone = await light();
      stage.add({ name: 'hut', geometry: { shape: 'box', size: [4, 3, 4] }, position: [6, 1.5, 0] });
      return [alone, await light()];
    },
    OWN,
  );
  expect(outcomes).toEqual(['lit', expect.stringMatching(/bake/)]);
});

test.each(ENGINES)('levels draw their plant at every distance: %s', (target) =>
  expectLevelsToDraw(target, `${OWN}/tree.glb`, `${OWN}/tree.levels`),
);

test.each(ENGINES)('a packed scan draws as the images that it was packed from: %s', async (target) => {
  const [error, ...withoutAMap] = await onStage(
    target,
    async (stage, own) => {
      const { imageUrl } = await load('/test/bark/charts.ts');
      const image = (bytes) => imageUrl((u, v) => bytes(u, v).map((byte) => byte / 255), 32);
      const maps = {
        color: await image((u, v) => [60 + 128 * u, 60 + 128 * v, 128]),
        normal: await image((_, v) => [128, 128 + 50 * Math.sin(2 * Math.PI * v), 245]),
        surface: await image((u, v) => [255 - 100 * v, 90 + 140 * u, 128 - 100 * Math.cos(2 * Math.PI * v)]),
      };
      const plain = await image(() => [128, 128, 255]);
      const loose = [{}, { normal: plain }, { surface: plain }].map((other) => ({
        maps: { ...maps, ...other },
        sizeMetres: 0.5,
      }));
      const [packed, ...others] = await (
        await load('/test/released/open.ts')
      ).drawBarks(stage, [{ url: `${own}/bark` }, ...loose]);
      const total = (values) => values.reduce((sum, value, i) => sum + (i % 4 < 3 ? Math.abs(value) : 0), 0);
      return others.map(({ data }) => total(data.map((value, i) => value - packed.data[i])) / total(data));
    },
    OWN,
  );
  expect(error).toBeLessThan(0.04);
  expect(Math.min(...withoutAMap)).toBeGreaterThan(2 * error);
});

const SHARED = join(ROOT, '../shared/released/597252d');

describe.skipIf(!existsSync(SHARED))('files kept beside the project', () => {
  test('baked light', async () => {
    const grove = { trees: [{ position: [0, 0, 0], height: 20, crownRadius: 6 }], groundHeight: 0 };
    const field = await loadField(bytesOf(SHARED, 'grove.light'), grove);
    expect(field.sample([2, 0, 0], [0, 1, 0]).sky).toBeCloseTo(0.835, 2);
  });

  test('levels', async () =>
    expectLevelsToDraw(
      'babylon-webgl2',
      await fileUrl(join(SHARED, 'palm.glb')),
      await fileUrl(join(SHARED, 'palm.levels')),
    ));

  test('a packed scan', async () => {
    // A page can fetch a whole folder only from within the project.
    const copy = join(ROOT, '.cache/released-bark');
    mkdirSync(copy, { recursive: true });
    for (const name of readdirSync(join(SHARED, 'bark')))
      writeFileSync(join(copy, name), bytesOf(SHARED, 'bark', name));
    const { mean, contrast } = await onStage(
      'three-webgl',
      async (stage, url) => {
        const [picture] = await (await load('/test/released/open.ts')).drawBarks(stage, [{ url }]);
        const reds = picture.data.filter((_, i) => i % 4 === 0).sort();
        return {
          mean: picture.mean(),
          contrast: reds[Math.floor(0.9 * reds.length)] / reds[Math.floor(0.1 * reds.length)],
        };
      },
      '/.cache/released-bark',
    );
    expect(mean[0]).toBeGreaterThan(1.2 * mean[2]);
    expect(contrast).toBeGreaterThan(1.2);
  });
});
