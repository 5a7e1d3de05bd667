import { expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

test.each(['babylon-webgl2', 'three-webgl', 'three-webgpu'])(
  "a material that cannot be patched keeps the engine's shadows, and is named once: %s",
  async (target) => {
    const { stock, after, warnings, albedo } = await onStage({ target, width: 8, height: 8 }, async (stage) => {
      const { shadowReader } = await load('/test/engines/unpatchable.ts');
      const { addFloor, addSlab, lookDown, setSun } = await load('/test/sun/floor.ts');
      const floor = addFloor(stage, { shape: 'ground', size: 40 });
      addSlab(stage, [0, 0], 3);
      setSun(stage, [0, 1, 0.01], { size: 128, radius: 5 });
      floor.material = Object.assign(await shadowReader(stage), { name: 'own terrain' });
      const shadeAndSun = async () => [
        (await lookDown(stage, [-0.8, 0.2], 0.2)).mean,
        (await lookDown(stage, [2, 0], 0.2)).mean,
      ];
      const seen = { stock: await shadeAndSun(), warnings: [] };
      const { warn } = console;
      console.warn = (message) => seen.warnings.push(message);
      try {
        const sun = await stage.call('softSun', { quality: 'low', mode: 'maps', mapSize: 128 });
        const forest = await stage.call('lightForest', { quality: 'low', adaptation: false });
        seen.after = await shadeAndSun();
        await Promise.all([sun.settled(), forest.settled()]);
        const { LookReader } = await load('/src/scene/looks.ts');
        seen.albedo = (await new LookReader(forest.host).read(floor.material)).look.color;
      } finally {
        console.warn = warn;
      }
      return seen;
    });
    expect(stock[0]).toBeLessThan(0.05);
    expect(stock[1]).toBeGreaterThan(0.95);
    // As white, a terrain would light the wood like snow.
    expect(albedo).toEqual([0.2, 0.2, 0.2]);
    expect(after).toEqual(stock);
    expect(warnings).toEqual([expect.stringContaining('"own terrain" keeps its own light and shadows')]);
  },
);
