import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readBarkOptions } from '../../src/features/bark/options.ts';
import { ROOT } from '../../tools/project.ts';
import { onStage, TARGETS } from '../support/index.ts';

const SIZE = 64;
let folder;
let address;

beforeAll(async () => {
  mkdirSync(join(ROOT, '.cache'), { recursive: true });
  folder = mkdtempSync(join(ROOT, '.cache/bark-'));
  address = `/${relative(ROOT, folder).replaceAll('\\', '/')}`;
  mkdirSync(join(folder, 'scan'));
  const save = (name, texel) => {
    const texels = Array.from({ length: SIZE * SIZE }, (_, i) => texel(i % SIZE, Math.floor(i / SIZE))).flat();
    const raw = { width: SIZE, height: SIZE, channels: 3 };
    return sharp(Uint8Array.from(texels), { raw }).toFile(join(folder, 'scan', `bark_${name}.png`));
  };
  // Ramps, so that a flipped or gamma-shifted map shows.
  await save('color', (x, y) => [60 + 2 * x, 60 + 2 * y, 128]);
  await save('normal_gl', (_, y) => [128, 128 + Math.round(50 * Math.sin((2 * Math.PI * y) / SIZE)), 245]);
  await save('roughness', () => [200, 200, 200]);
  const command = ['pack', join(folder, 'scan'), '-o', join(folder, 'packed'), '--size', '1', '--no-cache'];
  execFileSync(process.execPath, ['--import', 'tsx', join(ROOT, 'src/cli/main.ts'), ...command], { stdio: 'pipe' });
});
afterAll(() => rmSync(folder, { recursive: true }));

test.each(TARGETS)('a packed set draws as its PNGs do, and is shared: %s', async (target) => {
  const seen = await onStage(
    target,
    async (stage, address) => {
      const { channel, dress, look } = await load('/test/bark/charts.ts');
      const { effectsOn } = await load('/src/patch/attach.ts');
      stage.setSky({ kind: 'hemispheric', radiance: 1, ground: 0.2 });
      const trunk = stage.add({ geometry: { shape: 'cylinder', radius: 0.6, height: 4 } });
      const draw = async (options) => {
        await dress(stage, trunk, options);
        return [await look(stage, [0, 2, 0.6], 1), effectsOn(trunk.material)[0].inputs.barkColor];
      };
      const [color, normal, roughness] = ['color', 'normal_gl', 'roughness'].map(
        (map) => `${address}/scan/bark_${map}.png`,
      );
      const [loose] = await draw({ maps: { color, normal, roughness }, sizeMetres: 1 });
      const [packed, texture] = await draw({ url: `${address}/packed` });
      const [, again] = await draw({ url: `${address}/packed/manifest.json` });
      const errors = [0, 1, 2].map((index) => {
        const [a, b] = [channel(loose, index), channel(packed, index)];
        return a.reduce((sum, value, i) => sum + Math.abs(value - b[i]), 0) / a.reduce((sum, value) => sum + value);
      });
      const outside = performance.getEntriesByType('resource').filter(({ name }) => !name.includes(location.host));
      return { errors, kind: texture.kind, shared: texture === again, outside: outside.map(({ name }) => name) };
    },
    address,
  );
  expect(Math.max(...seen.errors)).toBeLessThan(0.04);
  expect(seen).toMatchObject({ kind: 'engine', shared: true, outside: [] });
});

test.each(['three-webgl', 'babylon-webgl2'])('a failed load names its map: %s', async (target) => {
  const messages = await onStage(target, async (stage) => {
    const { scan } = await load('/test/bark/charts.ts');
    const { barkMaterial } = await stage.oldgrowth;
    const maps = await scan(() => [1, 1, 1]);
    const urlOf = (...parts) => URL.createObjectURL(new Blob(parts));
    const failure = (options) =>
      barkMaterial({ renderer: stage.renderer, ...options }).then(
        () => 'loaded',
        ({ message }) => message,
      );
    return [
      await failure({ maps: { ...maps, normal: urlOf('no picture') } }),
      await failure({ maps: { ...maps, color: urlOf(Uint8Array.of(0xab), 'KTX 20', new Uint8Array(200)) } }),
      await failure({ url: urlOf('{}') }),
      await failure({ maps, base: { color: urlOf(''), heightMetres: 1 } }),
    ];
  });
  for (const [index, name] of ['the normal map', 'the color map', 'the manifest', 'base.color'].entries())
    expect(messages[index]).toContain(`barkMaterial: could not load ${name} from blob:`);
});

test('a string is a species, however it is spelled, or else a URL', () => {
  for (const name of ['Douglas Fir', 'douglas_fir', 'douglasFir'])
    expect(readBarkOptions(name).species).toBe('douglas-fir');
  expect(readBarkOptions('bark/manifest.json')).toEqual({ url: 'bark/manifest.json' });
});

test.each([
  ['teak', /species is "teak", but must be one of douglas-fir/],
  [{ species: 'oak', url: 'a.json' }, /species or url/],
  [{ maps: { color: 'a.png', surface: 'c.png' } }, /maps.normal is missing/],
  [{ maps: { color: 'a.png', normal: 'b.png' } }, /maps.surface \(or maps.roughness\) is missing/],
  [{ maps: { colour: 'a.png' } }, /"colour"/],
  [{ url: 'a.json', sizeMetres: [1, 0] }, /sizeMetres is 0/],
  [{ reliefMetres: NaN }, /reliefMetres is NaN/],
  [{ base: { color: 'a.png' } }, /base.heightMetres is missing/],
  [{ quality: 'ultra' }, /quality is "ultra"/],
  [{ seed: 0.5 }, /seed is 0.5/],
])('%j is refused by name', (options, message) => {
  expect(() => readBarkOptions(options)).toThrow(message);
});
