import { Document } from '@gltf-transform/core';
import { BoxGeometry } from 'three';
import { expect, test } from 'vitest';
import { createIO } from '../../src/assets/model/read.ts';
import { addMesh } from '../assets/fixtures.ts';
import { onStage } from '../support/index.ts';

const document = new Document();
for (const [i, role] of ['leaf', 'rock', 'no such role'].entries()) {
  const material = document.createMaterial(`declared ${i}`).setMetallicFactor(0).setExtras({ oldgrowth: { role } });
  addMesh(document, new BoxGeometry().translate(10 + 2 * i, 0, 0), material);
}
const model = await createIO().writeBinary(document);

// One target for each way of reading a scene.
test.each(['babylon-webgl2', 'three-webgl', 'three-webgpu'])(
  'roles come from evidence, files and options: %s',
  async (target) => {
    const seen = await onStage(
      { target, width: 16, height: 16 },
      async (stage, bytes) => {
        const { leafMap } = await load('/test/forest/scenes.ts');
        const { barkMaterial, woodMaterial } = await stage.oldgrowth;
        const { scene, camera } = stage;
        const box = { shape: 'box', size: [1.4, 0.4, 1] };
        const paint = { name: 'Trunk', colour: [0.6, 0.02, 0.02], metalness: 1, roughness: 0.3 };
        stage.add({ name: 'Car', geometry: box, material: paint });
        for (const [i, name] of ['M_GroundCover', 'RedwoodSorrel', 'unnamed'].entries()) {
          stage.add({
            geometry: { shape: 'card', width: 1, height: 1 },
            position: [-4 - 2 * i, 0, 0],
            instances: [0, 1, 2, 3].map((k) => ({ position: [0, 0.5, 0], rotation: [-0.5, 1.57 * k, 0] })),
            material: { name, map: leafMap(), alphaCutoff: 0.5, doubleSided: true },
          });
        }
        stage.add({ geometry: box, position: [0, 0, -5], material: { name: 'totem', colour: [0.1, 0.1, 0.6] } });
        stage.add({
          geometry: { shape: 'sphere', radius: 0.2 },
          position: [3, 0, -5],
          material: { name: 'frog', colour: [0.1, 0.3, 0.05] },
        });
        const made = [await barkMaterial({ quality: 'low', scene }), woodMaterial({ scene })];
        for (const [i, material] of made.entries())
          stage.add({ geometry: box, position: [3 * i, 0, -9] }).material = Object.assign(material, {
            name: `steel ${i}`,
          });
        await stage.addGltf(bytes);
        stage.setSun({ direction: [0, 1, 1], irradiance: 3 });
        stage.setCamera({ eye: [0, 1, 1], target: [0, 0, 0], fov: 0.3 });
        const stock = await stage.read();

        const moss = await stage.call('growMoss', { quality: 'low', age: 1, roles: { bark: 'totem', other: /frog/ } });
        const carChange = (await stage.read()).maxDifference(stock);
        const forest = await stage.call('lightForest', { quality: 'low', camera });
        const roles = () => Object.fromEntries(forest.report().map(({ name, role }) => [name, role]));
        const given = roles();
        const mossy = moss.materials.map(({ name }) => name).sort();
        moss.dispose();
        await forest.settled();
        return {
          given,
          mossy,
          carChange,
          repairs: forest.report().flatMap(({ repairs }) => repairs),
          afterwards: roles().totem,
        };
      },
      model,
    );
    expect(seen.given).toEqual({
      Trunk: 'metal',
      M_GroundCover: 'leaf',
      RedwoodSorrel: 'leaf',
      unnamed: 'leaf',
      totem: 'bark',
      frog: 'other',
      'steel 0': 'bark',
      'steel 1': 'wood',
      'declared 0': 'leaf',
      'declared 1': 'rock',
      'declared 2': 'other',
    });
    expect(seen.mossy).toEqual(['declared 1', 'steel 0', 'totem']);
    expect(seen.carChange).toBe(0);
    expect(seen.repairs).toEqual([]);
    expect(seen.afterwards).toBe('other');
  },
);
