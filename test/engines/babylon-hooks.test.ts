import { expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

test.each(['babylon-webgl2', 'babylon-webgpu'])(
  'plugins, MultiMaterial, serialising, frozen scenes and disposal survive the hooks, and no class is touched: %s',
  async (target) => {
    const seen = await onStage({ target, width: 16, height: 4 }, async (stage) => {
      const B = await load('@babylonjs/core');
      const { canopy } = await load('/test/forest/scenes.ts');
      const { scene } = stage;
      const classes = Object.values(B).filter((it) => it?.prototype);
      const members = () =>
        [B.ShaderStore.ShadersStore, B.ShaderStore.IncludesShadersStore, ...classes.map((it) => it.prototype)].flatMap(
          (owner) => Object.values(Object.getOwnPropertyDescriptors(owner)).map(({ value, get }) => value ?? get),
        );

      class Tint extends B.MaterialPluginBase {
        gain = 2;
        isCompatible() {
          return true;
        }
        getUniforms() {
          return { ubo: [{ name: 'gain', size: 1, type: 'float' }] };
        }
        bindForSubMesh(buffer) {
          buffer.updateFloat('gain', this.gain);
        }
        getCustomCode(shader, language) {
          const line = `surfaceAlbedo*=${language ? 'uniforms.' : ''}gain;`;
          return shader === 'fragment' ? { CUSTOM_FRAGMENT_BEFORE_LIGHTS: line } : null;
        }
      }
      const [plain, tinted] = [0, 1].map(() => stage.material({ colour: 0.2, specular: 0 }));
      const tint = new Tint(tinted, 'Tint', 100, undefined, true, true);
      const floor = B.CreateGround('floor', { width: 40, height: 40, subdivisionsX: 2, subdivisionsY: 1 }, scene);
      floor.material = Object.assign(new B.MultiMaterial('both', scene), { subMaterials: [plain, tinted] });
      floor.subMeshes = [];
      for (const half of [0, 1]) B.SubMesh.CreateFromIndices(half, 6 * half, 6, floor);
      stage.setSky({ kind: 'hemispheric', radiance: 1 });
      stage.setCamera({ eye: [0, 2, 0], target: [0, 0, 0], fov: 0.2 });
      const halves = async () => {
        const picture = await stage.read();
        return [2, 13].map((x) => picture.at(x, 2)[1]).sort();
      };
      const stock = await halves();
      const shares = async () => (await halves()).map((value, i) => value / stock[i]);
      const [json, known] = [JSON.stringify(plain.serialize()), members()];

      const options = { adaptation: false, quality: 'low', groundHeight: 0, groundColor: [0, 0, 0] };
      const light = () => stage.call('lightForest', { ...options, canopy: canopy(1.83) });
      let forest = await light();
      const seen = { stock, shaded: await shares(), sameJson: JSON.stringify(plain.serialize()) === json };
      tint.gain = 4;
      seen.retinted = await shares();
      tint.gain = 2;
      const parsed = B.Material.Parse(plain.serialize(), scene, '');
      floor.material.subMaterials = [parsed, tinted];
      plain.dispose();
      seen.parsed = await shares();
      forest.dispose();
      seen.restored = await shares();

      for (const material of [parsed, tinted]) material.freeze();
      await new Promise((resolve) => scene.freezeActiveMeshes(false, resolve));
      await shares();
      forest = await light();
      seen.frozen = await shares();
      forest.dispose();
      seen.frozenRestored = await shares();
      const now = new Set(members());
      return { ...seen, replaced: known.filter((member) => !now.has(member)).length };
    });
    const near = (...values) => values.map((value) => expect.closeTo(value, 1.5));
    expect(seen.stock[1] / seen.stock[0]).toBeCloseTo(2, 1);
    expect(seen).toMatchObject({
      shaded: near(0.25, 0.25),
      retinted: near(0.25, 0.5),
      parsed: near(0.25, 0.25),
      restored: [1, 1],
      frozen: near(0.25, 0.25),
      frozenRestored: [1, 1],
      sameJson: true,
      replaced: 0,
    });
  },
);
