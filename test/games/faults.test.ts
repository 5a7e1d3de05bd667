import { expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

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

test.each(['babylon-webgl2', 'three-webgl'])(
  'a hundred cycles leave no texture, worker or listener: %s',
  async (target) => {
    const { before, after, started } = await onStage({ target, width: 8, height: 8 }, async (stage) => {
      const { addGround, lookAt } = await load('/test/forest/scenes.ts');
      const { scene, renderer } = stage;
      const RealWorker = Worker;
      let [started, running] = [0, 0];
      globalThis.Worker = class extends RealWorker {
        constructor(...given) {
          super(...given);
          started++;
          running++;
        }
        terminate() {
          this.terminate = () => {};
          running--;
          super.terminate();
        }
      };
      addGround(stage, { kind: 'lambert' });
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      stage.setSun({ direction: [0, 1, 0], irradiance: 1 });
      const cycle = async (whole) => {
        const controller = new AbortController();
        // Most are given up in the middle of their solve.
        const onProgress = () => whole || setTimeout(() => controller.abort());
        const sun = await stage.call('softSun', { mapSize: 128, cascades: 1 });
        const options = { quality: 'low', signal: controller.signal, onProgress };
        const forest = await stage.call('lightForest', options).catch(() => {});
        if (whole) await lookAt(stage, [0, 0, 0]);
        forest?.dispose();
        sun.dispose();
      };
      const census = async () => {
        await lookAt(stage, [0, 0, 0]);
        await new Promise((resolve) => setTimeout(resolve));
        if (stage.family === 'three')
          return { running, ...renderer.info.memory, programs: renderer.info.programs.length, own: Object.keys(scene) };
        const observables = [scene, renderer].flatMap((owner) => Object.values(owner).filter((it) => it?.observers));
        return {
          running,
          textures: renderer.getLoadedTexturesCache().length,
          programs: Object.keys(renderer._compiledEffects).length,
          listeners: observables.reduce((sum, { observers }) => sum + observers.length, 0),
        };
      };
      await cycle(true);
      const before = await census();
      for (let i = 1; i <= 100; i++) await cycle(i % 50 === 0);
      globalThis.Worker = RealWorker;
      return { before, after: await census(), started };
    });
    expect(started).toBeGreaterThan(100);
    expect(before.running).toBe(0);
    expect(after).toEqual(before);
  },
);
