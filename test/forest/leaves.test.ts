import { Document, NodeIO } from '@gltf-transform/core';
import { KHRMaterialsDiffuseTransmission, KHRMaterialsSpecular } from '@gltf-transform/extensions';
import { describe, expect, test } from 'vitest';
import { onStage, TARGETS } from '../support/index.ts';

const FACTORS = [0.5, 1];

/** Upright grey cards, 3 m apart from x = 0, that transmit `FACTORS` of their colour. */
async function taggedLeaves() {
  const document = new Document();
  const buffer = document.createBuffer();
  const vectors = (values) =>
    document.createAccessor().setType('VEC3').setArray(new Float32Array(values)).setBuffer(buffer);
  const transmission = document.createExtension(KHRMaterialsDiffuseTransmission);
  const specular = document.createExtension(KHRMaterialsSpecular);
  const scene = document.createScene();
  FACTORS.forEach((factor, i) => {
    const passed = transmission
      .createDiffuseTransmission()
      .setDiffuseTransmissionFactor(factor)
      .setDiffuseTransmissionColorFactor([0.6, 0.6, 0.6]);
    const material = document
      .createMaterial()
      .setBaseColorFactor([0.6, 0.6, 0.6, 1])
      .setMetallicFactor(0)
      .setDoubleSided(true);
    material.setExtension(transmission.extensionName, passed);
    material.setExtension(specular.extensionName, specular.createSpecular().setSpecularFactor(0));
    const card = document.createPrimitive().setMaterial(material);
    card.setAttribute('POSITION', vectors([-1, -1, 0, 1, -1, 0, 0, 1, 0]));
    card.setAttribute('NORMAL', vectors([0, 0, 1, 0, 0, 1, 0, 0, 1]));
    scene.addChild(
      document
        .createNode()
        .setMesh(document.createMesh().addPrimitive(card))
        .setTranslation([i * 3, 0, 0]),
    );
  });
  return new NodeIO().registerExtensions([KHRMaterialsDiffuseTransmission, KHRMaterialsSpecular]).writeBinary(document);
}

describe.each(TARGETS)('%s', (target) => {
  test('leaves pass on the sun, which is found though a headlamp was made first', async () => {
    const result = await onStage(
      { target, width: 16, height: 16 },
      async (stage, glb) => {
        const { addHeadlamp, leafMap, lookAt } = await load('/test/forest/scenes.ts');
        await addHeadlamp(stage);
        await stage.addGltf(glb);
        const material = { map: leafMap(), alphaCutoff: 0.5, doubleSided: true, specular: 0 };
        const instances = [-3, -6, -9, -12, -15].map((x, i) => ({
          position: [x, 0, 0],
          rotation: [0, i > 1 ? i : 0, 0],
        }));
        stage.add({ geometry: { shape: 'card', width: 1, height: 1 }, material, instances });
        stage.add({
          geometry: { shape: 'cylinder', radius: 1, height: 4 },
          position: [-6, -2, -3],
          material: { colour: 0 },
        });
        stage.setSun({ direction: [0, 0.001, -1], irradiance: Math.PI, shadow: { radius: 12 } });
        const fromShade = (x) => lookAt(stage, [x, 0, 0], [0, 0, 2]);
        const stock = await fromShade(-3);
        const forest = await stage.call('lightForest', { occluders: [] });
        const back = [await fromShade(0), await fromShade(3)];
        const front = [await lookAt(stage, [0, 0, 0], [0, 0, -2]), await lookAt(stage, [3, 0, 0], [0, 0, -2])];
        const roles = forest.report().map(({ role }) => role);
        return { back, front, stock, untagged: await fromShade(-3), behindTrunk: await fromShade(-6), roles };
      },
      await taggedLeaves(),
    );
    FACTORS.forEach((factor, i) => {
      expect(result.back[i] / (0.6 * factor)).toBeCloseTo(1, 1);
      expect((result.back[i] + result.front[i]) / 0.6).toBeCloseTo(1, 1.25);
    });
    expect(result.roles.filter((role) => role === 'leaf')).toHaveLength(3);
    expect(result.stock).toBeLessThan(0.005);
    expect(result.untagged).toBeGreaterThan(0.1);
    expect(result.behindTrunk).toBeLessThan(0.005);
  });

  test('far leaves keep their coverage, winding does not matter, and metal bark is repaired', async () => {
    const result = await onStage({ target, width: 48, height: 48 }, async (stage) => {
      const { lookAt, sparseLeafMap } = await load('/test/forest/scenes.ts');
      const material = { name: 'leaf', map: sparseLeafMap(), alphaCutoff: 0.5, doubleSided: true, specular: 0 };
      const card = (indices, x) => {
        const positions = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0];
        const normals = [0, 1, 2, 3].flatMap(() => [0.48, 0.6, 0.64]);
        stage.add({
          geometry: { positions, indices, normals, uvs: [0, 1, 1, 1, 1, 0, 0, 0] },
          position: [x, 0, 0],
          material,
        });
      };
      card([0, 1, 2, 0, 2, 3], 0);
      card([0, 2, 1, 0, 3, 2], 30);
      const bark = { name: 'bark', colour: [0.3, 0.2, 0.1] };
      const trunk = { shape: 'cylinder', radius: 0.5, height: 4 };
      stage.add({ geometry: trunk, position: [60, -2, 0], material: { ...bark, metalness: 1, roughness: 0.05 } });
      stage.add({ geometry: trunk, position: [90, -2, 0], material: { ...bark, roughness: 0.85 } });
      stage.setSun({ direction: [0.5, 0.5, 1], irradiance: 3 });
      // The card fills the picture, at about five texels a pixel.
      const coverage = async () => {
        stage.setCamera({ eye: [0, 0, 10], target: [0, 0, 0], fov: 0.199 });
        return (await stage.read()).mean()[3];
      };
      const thinned = await coverage();
      const forest = await stage.call('lightForest', { occluders: [] });
      const seen = [];
      for (const x of [0, 30, 60, 90]) seen.push(await lookAt(stage, [x, 0, 0], [0, 0, 3]));
      const repairs = forest.report().flatMap((entry) => entry.repairs.map(({ property }) => property));
      const kept = await coverage();
      forest.debug = 'role';
      return { thinned, kept, seen, repairs, role: (await stage.read()).mean() };
    });
    expect(result.thinned).toBeLessThan(0.1);
    expect(result.kept).toBeCloseTo(0.25, 1);
    expect(result.seen[1] / result.seen[0]).toBeCloseTo(1, 1.7);
    expect(result.repairs).toEqual(['metalness', 'roughness']);
    expect(result.seen[2] / result.seen[3]).toBeCloseTo(1, 1.7);
    expect(result.role.slice(0, 3)).toEqual([0, expect.closeTo(result.kept, 3), 0]);
  });
});
