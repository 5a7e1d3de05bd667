import { describe, expect, test } from 'vitest';
import { onStage } from '../support/index.ts';

describe.each(['three-webgl', 'three-webgpu'])('%s', (target) => {
  test('clones, a skinned mesh, flat shading, coats and a crowd of maps all take the light', async () => {
    const { expected, ...seen } = await onStage({ target, width: 8, height: 8 }, async (stage) => {
      const { shadedFloor } = await load('/test/games/scene.ts');
      const three = await load('three');
      const { ground, forest, shade, expected } = await shadedFloor(stage);
      const share = async () => {
        forest.enabled = false;
        const stock = await shade();
        forest.enabled = true;
        return (await shade()) / stock;
      };
      const seen = { expected };
      ground.material = ground.material.clone();
      seen.cloned = await shade();

      const white = new three.DataTexture(new Uint8Array([255, 255, 255, 255]), 1, 1);
      white.needsUpdate = true;
      const slots = [
        'map',
        'aoMap',
        'bumpMap',
        'roughnessMap',
        'emissiveMap',
        'alphaMap',
        'clearcoatMap',
        'sheenColorMap',
      ];
      const maps = Object.fromEntries(slots.map((slot) => [slot, white.clone()]));
      const coated = new three.MeshPhysicalMaterial({
        ...maps,
        clearcoat: 0.1,
        sheen: 0.2,
        sheenColor: 0xffffff,
        flatShading: true,
      });
      const geometry = ground.geometry.clone().scale(0.01, 1, 0.01).translate(0, 0.01, 0);
      const { count } = geometry.attributes.position;
      geometry.setAttribute('skinIndex', new three.Uint16BufferAttribute(new Uint16Array(count * 4), 4));
      geometry.setAttribute(
        'skinWeight',
        new three.Float32BufferAttribute(
          Array.from({ length: count * 4 }, (_, i) => +!(i % 4)),
          4,
        ),
      );
      const skinned = new three.SkinnedMesh(geometry, coated);
      const bone = new three.Bone();
      stage.scene.add(skinned.add(bone));
      skinned.bind(new three.Skeleton([bone]));
      await shade();
      await forest.settled();
      return { ...seen, skinned: await share() };
    });
    expect(expected).toBeLessThan(0.6);
    for (const [name, value] of Object.entries(seen)) expect(value / expected, name).toBeCloseTo(1, 1.2);
  });
});
