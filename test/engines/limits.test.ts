import { expect, test } from 'vitest';
import { inPage, TARGETS } from '../support/index.ts';

/** The share of the picture that the trunk covers. */
const TRUNK = 0.375;

test.each([...TARGETS.map((target) => [target, false]), ['three-webgpu', true]])(
  'terms are given up in order as lamps and maps take the textures: %s, compatibility %s',
  async (...device) => {
    const { crowded, fuller, mostSamplers } = await inPage(async ([target, compatibility]) => {
      const { addMaps, addShadowedSpots, addTrunk, look, onLeastDevice } = await load('/test/engines/crowded.ts');
      const { canopy } = await load('/test/forest/scenes.ts');
      return onLeastDevice(target, compatibility, async (stage) => {
        const trunk = await addTrunk(stage, 3);
        const babylon = stage.family === 'babylon';
        stage.setSky({ kind: babylon ? 'environment' : 'hemispheric', radiance: 1 });
        stage.setSun({ direction: [0, 1, 1], irradiance: 0.01 });
        // With the engine's table, the stock material takes thirteen.
        addMaps(stage, trunk, 2);
        if (!babylon && !compatibility) stage.renderer.shadowMap.type = (await load('three')).BasicShadowMap;
        await addShadowedSpots(stage, trunk, babylon ? 3 : 5);
        await stage.call('lightForest', { quality: 'low', adaptation: false, groundHeight: 0, canopy: canopy(1.83) });
        await stage.call('softSun', { quality: 'low', mode: 'maps', mapSize: 256 });
        await stage.call('growMoss', { quality: 'low', on: trunk, age: 1, climate: 1 });
        const before = await look(stage, trunk);
        if (babylon) addMaps(stage, trunk, 4);
        else await addShadowedSpots(stage, trunk, 2);
        return { crowded: before, fuller: await look(stage, trunk) };
      });
    }, device);

    expect(crowded.dropped).toEqual(['moss']);
    expect(fuller.dropped).toEqual(['moss', 'shadow']);
    for (const { drawn, moss, green } of [crowded, fuller]) {
      expect(drawn).toBe(TRUNK);
      expect(moss).toBeGreaterThan(0.8);
      // Moss under the open sky is 0.1 or more.
      expect(green / drawn).toBeLessThan(0.05);
    }
    expect(mostSamplers).toBe(device[0].endsWith('webgpu') ? 0 : 16);
  },
);

test('moss grows beside cascades, fog, an environment, maps and vertex colours, and with no varying left', async () => {
  const { stock, bare, grown, full } = await inPage(async () => {
    const { addShadowedSpots, addTrunk, look, onLeastDevice } = await load('/test/engines/crowded.ts');
    const { CascadedShadowGenerator, Plane } = await load('@babylonjs/core');
    return onLeastDevice('babylon-webgpu', false, async (stage) => {
      const trunk = await addTrunk(stage, 2);
      stage.setSky({ radiance: 1 });
      stage.setSun({ direction: [0, 1, 1], irradiance: 3 });
      stage.setFog({ colour: [0.5, 0.5, 0.5], density: 0.001 });
      const roof = stage.add({ geometry: { shape: 'box', size: [9, 9, 0.1] }, position: [0, 11, 5] });
      const cascades = new CascadedShadowGenerator(256, stage.sun).addShadowCaster(roof);
      cascades.shadowMaxZ = 10;
      const seen = { stock: await look(stage, trunk) };
      const moss = await stage.call('growMoss', { quality: 'low', on: trunk, climate: 0.3, lichen: 0, age: 0 });
      seen.bare = await look(stage, trunk);
      moss.set({ age: 0.6 });
      seen.grown = await look(stage, trunk);
      cascades.dispose();
      await addShadowedSpots(stage, trunk, 4, false);
      stage.scene.clipPlane = new Plane(0, 1, 0, -99);
      return { ...seen, full: await look(stage, trunk) };
    });
  });
  expect(bare.red).toBeCloseTo(stock.red, 4);
  expect(grown).toMatchObject({ drawn: TRUNK, dropped: [] });
  expect(grown.moss).toBeGreaterThan(0.1);
  expect(full).toMatchObject({ drawn: TRUNK, dropped: ['moss'] });
  expect(full.moss).toBeCloseTo(grown.moss, 1);
});

test.each([
  ['three-webgl', false, 13],
  ['three-webgpu', true, 11],
])("a game's own varyings are counted: %s, compatibility %s", async (...device) => {
  const { roomy, full } = await inPage(async ([target, compatibility, count]) => {
    const { addTrunk, addVaryings, look, onLeastDevice } = await load('/test/engines/crowded.ts');
    return onLeastDevice(target, compatibility, async (stage) => {
      const trunk = await addTrunk(stage, 0);
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      await stage.call('growMoss', { quality: 'low', on: trunk, climate: 0.3, lichen: 0 });
      const before = await look(stage, trunk);
      await addVaryings(stage, trunk, count);
      return { roomy: before, full: await look(stage, trunk) };
    });
  }, device);
  expect(roomy.dropped).toEqual([]);
  expect(full).toMatchObject({ drawn: TRUNK, dropped: ['moss'] });
  expect(full.moss).toBeCloseTo(roomy.moss, 1);
});
