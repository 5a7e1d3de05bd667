import { expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

test.each(['babylon-webgl2', 'three-webgl'])('the light returns after a lost context: %s', async (target) => {
  const { before, after } = await onStage({ target, width: 8, height: 8 }, async (stage) => {
    const { loseContext, shadedFloor } = await load('/test/games/scene.ts');
    const { shade } = await shadedFloor(stage);
    const before = await shade();
    await loseContext(stage);
    // Babylon skips a frame while it compiles again.
    await shade();
    return { before, after: await shade() };
  });
  expect(before).toBeLessThan(0.6);
  expect(after).toBeCloseTo(before, 3);
});

test.each(['babylon-webgl2', 'three-webgl', 'three-webgpu'])(
  'calling twice and disposing leave nothing: %s',
  async (target) => {
    const result = await onStage({ target, width: 8, height: 8 }, async (stage) => {
      const { OPTIONS, shadedFloor } = await load('/test/games/scene.ts');
      const { forest, shade } = await shadedFloor(stage);
      const once = await shade();
      const second = await stage.call('lightForest', OPTIONS);
      const twice = await shade();
      forest.dispose();
      const secondAlone = await shade();
      second.dispose();

      const { scene, renderer } = stage;
      const census = async () => {
        await shade();
        await new Promise((resolve) => setTimeout(resolve));
        return stage.family === 'babylon'
          ? [
              scene.textures.length,
              renderer.getLoadedTexturesCache().length,
              scene.onBeforeCameraRenderObservable.observers.length,
            ]
          : [renderer.info.memory.textures, renderer.info.memory.geometries, +Object.hasOwn(scene, 'onBeforeRender')];
      };
      const before = await census();
      for (let cycle = 0; cycle < 2; cycle++) {
        const again = await stage.call('lightForest', OPTIONS);
        await shade();
        again.dispose();
      }
      return { once, twice, secondAlone, before, after: await census(), open: await shade() };
    });
    expect(result.twice).toBeCloseTo(result.once, 3);
    expect(result.secondAlone).toBeCloseTo(result.once, 3);
    expect(result.open).toBeCloseTo(1, 2);
    expect(result.after).toEqual(result.before);
  },
);
