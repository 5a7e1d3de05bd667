import { describe, expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

const expectAllShaded = ({ expected, ...seen }) => {
  expect(expected).toBeLessThan(0.6);
  for (const [name, value] of Object.entries(seen)) expect(value / expected, name).toBeCloseTo(1, 1.3);
};

describe.each(['babylon-webgl2', 'babylon-webgpu'])('%s', (target) => {
  test("right-handed, with frozen and cloned materials, a user's plugin and a skeleton", async () => {
    const result = await onStage({ target, width: 8, height: 8, rightHanded: true }, async (stage) => {
      const { shadedFloor, OPTIONS } = await load('/test/games/scene.ts');
      const { Bone, MaterialPluginBase, Skeleton } = await load('@babylonjs/core');
      const { ground, forest, shade, expected } = await shadedFloor(stage, [20, 0, -5]);
      const seen = { expected };
      forest.dispose();
      await shade();
      ground.material.freeze();
      await shade();
      await stage.call('lightForest', OPTIONS);
      seen.frozen = await shade();

      ground.material = ground.material.clone('copy');
      ground.material.unfreeze();
      await stage.draw();
      seen.cloned = await shade();

      class Doubling extends MaterialPluginBase {
        isCompatible() {
          return true;
        }
        getCustomCode(shader) {
          return shader === 'fragment' ? { CUSTOM_FRAGMENT_BEFORE_LIGHTS: 'surfaceAlbedo*=2.;' } : null;
        }
      }
      new Doubling(ground.material, 'Doubling', 100, undefined, true, true);
      ground.skeleton = new Skeleton('rig', 'rig', stage.scene);
      new Bone('root', ground.skeleton);
      const each = (values) => Array.from({ length: ground.getTotalVertices() }, () => values).flat();
      ground.setVerticesData('matricesIndices', each([0, 0, 0, 0]));
      ground.setVerticesData('matricesWeights', each([1, 0, 0, 0]));
      return { ...seen, extended: (await shade()) / 2 };
    });
    expectAllShaded(result);
  });

  test('cascaded shadows shade the sun near the camera, and the field does past their end', async () => {
    const result = await onStage({ target, width: 8, height: 8 }, async (stage) => {
      const { shadedFloor } = await load('/test/games/scene.ts');
      const { CascadedShadowGenerator } = await load('@babylonjs/core');
      const { grove, forest, shade } = await shadedFloor(stage);
      stage.setSky(null);
      stage.setSun({ direction: [0, 1, 0.05], irradiance: Math.PI });
      const cascades = new CascadedShadowGenerator(256, stage.sun);
      cascades.shadowMaxZ = 10;
      cascades.addShadowCaster(grove);
      await forest.settled();
      const near = await shade();
      stage.setCamera({ eye: [0, 3, 25], target: [0, 0, 0], fov: 0.01 });
      return { near, far: (await stage.read()).mean()[0] / 0.2 };
    });
    expect(result.near).toBeLessThan(0.15);
    expect(result.far).toBeLessThan(0.15);
  });
});

test('a floating origin 10 km out', async () => {
  const result = await onStage(
    { target: 'babylon-webgl2', width: 8, height: 8, floatingOrigin: true },
    async (stage) => {
      const { shadedFloor } = await load('/test/games/scene.ts');
      const { shade, expected } = await shadedFloor(stage, [10_000, 0, 0]);
      return { expected, far: await shade(), floating: stage.scene.floatingOriginMode };
    },
  );
  const { floating, ...seen } = result;
  expect(floating).toBe(true);
  expectAllShaded(seen);
});
