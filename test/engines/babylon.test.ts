import { expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

const BABYLON = ['babylon-webgl2', 'babylon-webgpu'];

test.each(BABYLON)(
  'node and OpenPBR materials take forest light, soft sun and moss as PBRMaterial does: %s',
  async (target) => {
    const { stock, shaded, sunlit, greenness, dropped, refusal } = await onStage(
      { target, width: 64, height: 16 },
      async (stage) => {
        const { MATERIALS } = await load('/test/engines/babylon-materials.ts');
        const { canopy } = await load('/test/forest/scenes.ts');
        const { NodeMaterial } = await load('@babylonjs/core');
        const { hostOf } = await load('/src/engines/babylon/host.ts');
        const { HemisphericLight, Vector3 } = await load('@babylonjs/core');
        stage.setSky({ radiance: 0.5 });
        const sky = Object.assign(new HemisphericLight('sky', Vector3.Up(), stage.scene), { intensity: 0.5 });
        const names = Object.keys(MATERIALS);
        const squares = names.map((_, i) =>
          stage.add({ geometry: { shape: 'ground', size: 2 }, position: [2 * i - 3, 0, 0] }),
        );
        for (const [i, name] of names.entries()) squares[i].material = await MATERIALS[name](stage.scene);
        stage.setCamera({ eye: [0, 4, 0], target: [0, 0, 0], fov: 2 * Math.atan(1 / 4) });
        // Each square's far and near half, in linear light.
        const halves = async () => {
          const picture = await stage.read();
          const linear = (name, y) =>
            picture.at(16 * names.indexOf(name) + 8, y)[1] ** (name === 'lightBlock' ? 2.2 : 1);
          return Object.fromEntries(names.map((name) => [name, [linear(name, 2), linear(name, 13)]]));
        };
        const seen = { stock: await halves() };
        const options = { adaptation: false, quality: 'low', groundHeight: 0, groundColor: [0, 0, 0] };
        const forest = await stage.call('lightForest', { ...options, canopy: canopy(1.83) });
        seen.shaded = await halves();
        seen.dropped = forest.report().flatMap(({ dropped, skipped }) => [...dropped, ...(skipped ? [skipped] : [])]);
        forest.dispose();

        stage.scene.environmentIntensity = sky.intensity = 0;
        stage.setSun({ direction: [0, 1, 1], irradiance: 0.8 });
        stage.add({ geometry: { shape: 'box', size: [12, 0.1, 2] }, position: [0, 3, 4], material: { kind: 'unlit' } });
        const [, moss] = await Promise.all([
          stage.call('softSun', { quality: 'low', mode: 'maps', mapSize: 256 }),
          stage.call('growMoss', { quality: 'low', on: squares, age: 0, climate: 1 }),
        ]);
        seen.sunlit = await halves();
        moss.set({ age: 1 });
        const mossy = await stage.read();
        seen.greenness = names.map((_, i) => mossy.mean(16 * i + 2, 0, 12, 4)).map(([, green, blue]) => green / blue);
        const unlit = new NodeMaterial('flat', stage.scene);
        unlit.setToDefault();
        return { ...seen, refusal: hostOf(stage.scene).patcher.refusal(unlit) };
      },
    );

    expect(dropped).toEqual([]);
    expect(Math.min(...greenness)).toBeGreaterThan(1.3);
    expect(refusal).toBe('it is unlit');
    for (const name of Object.keys(stock)) {
      expect(stock[name][0], name).toBeGreaterThan(0.03);
      expect(shaded[name][0] / stock[name][0], name).toBeCloseTo(0.25, 1);
      expect(sunlit[name][0], name).toBeGreaterThan(0.03);
      expect(sunlit[name][1] / sunlit[name][0], name).toBeLessThan(0.05);
    }
  },
);

test.each(BABYLON)('an irradiance map lights a wall under a canopy as harmonics do: %s', async (target) => {
  const [harmonics, mapped] = await onStage({ target, width: 8, height: 8 }, async (stage) => {
    const { canopy } = await load('/test/forest/scenes.ts');
    const { environmentOf } = await load('/demo/stage/babylon/environment.ts');
    stage.add({
      geometry: { shape: 'card', width: 4, height: 4 },
      position: [0, 2, 0],
      material: { colour: 0.5, specular: 0 },
    });
    stage.setCamera({ eye: [0, 2, 1], target: [0, 2, 0] });
    stage.setSky({ radiance: ([, y]) => Array(3).fill(1 + 0.9 * y) });
    await stage.call('lightForest', {
      adaptation: false,
      quality: 'low',
      groundHeight: 0,
      canopy: { ...canopy(1.83), leafColor: [0.3, 0.4, 0.3] },
    });
    const before = (await stage.read()).mean()[1];
    // A cosine lobe keeps two thirds of a linear gradient.
    stage.scene.environmentTexture.irradianceTexture = environmentOf(stage.scene, {
      radiance: ([, y]) => Array(3).fill(1 + 0.6 * y),
    });
    stage.scene.markAllMaterialsAsDirty(1);
    const after = (await stage.read()).mean()[1];
    if (!stage.scene.meshes[0].subMeshes[0]._drawWrappers.some((it) => it?.defines?.USEIRRADIANCEMAP))
      throw new Error('The map was not used.');
    return [before, after];
  });
  expect(mapped / harmonics).toBeCloseTo(1, 1);
});

test.each(['standard', 'fast'])(
  'under %s snapshot rendering the weather changes, and new patches and textures show',
  async (mode) => {
    const seen = await onStage(
      { target: 'babylon-webgpu', width: 8, height: 8 },
      async (stage, isFast) => {
        const { addGround, canopy } = await load('/test/forest/scenes.ts');
        const { attachEffect, patchesSettled } = await load('/src/patch/attach.ts');
        const { hostOf } = await load('/src/engines/babylon/host.ts');
        const { mossEffect } = await load('/src/features/moss/effect.ts');
        const { material } = addGround(stage);
        stage.setSky({ kind: 'hemispheric', radiance: 1 });
        stage.setCamera({ eye: [0, 2, 0], target: [0, 0, 0] });
        await stage.read();
        const engine = stage.renderer;
        engine.snapshotRenderingMode = +isFast;
        engine.snapshotRendering = true;
        let binds = 0;
        material.onBindObservable.add(() => binds++);
        const green = async () => (await stage.read()).mean()[1];
        const replayed = async () => {
          const before = binds;
          const value = await green();
          return binds === before || !isFast ? value : 'drawn afresh';
        };
        await green();
        const stock = await replayed();
        const forest = await stage.call('lightForest', {
          adaptation: false,
          quality: 'low',
          groundHeight: 0,
          canopy: canopy(1),
        });
        const shaded = await green();
        forest.weather.set({ wetness: 1 });
        const wet = await replayed();
        forest.dispose();
        const restored = await green();

        const tile = {
          kind: '2d',
          format: 'rgba8',
          wrap: 'repeat',
          mipmaps: false,
          width: 1,
          height: 1,
          depth: 1,
          version: 0,
        };
        const paint = (width, light) =>
          Object.assign(tile, {
            width,
            data: new Uint8Array(4 * width).map((_, i) => [128, 128, 200, light][i % 4]),
            version: tile.version + 1,
          });
        const habit = {
          color: [0.1, 0.3, 0.1],
          vigor: 9,
          rainSide: [1, 0, 0],
          bandMetres: 9,
          shift: [0, 0, 0],
          aloft: 1,
          lichen: 0,
          inverseLuminance: 0,
          metresPerUnit: 1,
          patchMetres: 1,
        };
        const { patcher } = hostOf(stage.scene);
        attachEffect(patcher, material, mossEffect({ habit, tile: paint(1, 40), tier: 'low' }));
        await patchesSettled(patcher);
        const dark = await green();
        paint(1, 120);
        const repainted = await replayed();
        paint(2, 220);
        return { stock, shaded, wet, restored, dark, repainted, resized: await green() };
      },
      mode === 'fast',
    );
    expect(seen.shaded / seen.stock).toBeCloseTo(0.44, 1);
    expect(seen.wet).toBeLessThan(0.95 * seen.shaded);
    expect(seen.restored).toBe(seen.stock);
    expect(seen.repainted).toBeGreaterThan(1.2 * seen.dark);
    expect(seen.resized).toBeGreaterThan(1.2 * seen.repainted);
  },
);
