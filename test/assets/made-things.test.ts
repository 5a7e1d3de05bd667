import {
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsTransmission,
  KHRMaterialsUnlit,
} from '@gltf-transform/extensions';
import { BoxGeometry } from 'three';
import { expect, test } from 'vitest';
import { auditDocument, fix } from '../../src/gltf.ts';
import { addMesh, leafOn, normalsOf, relief, rulesOf, soundTree } from './fixtures.ts';

async function fixed(document) {
  let report;
  await document.transform(fix({ onReport: (result) => (report = result) }));
  return report;
}

/** A box beside the tree, far larger than it. */
function addHall(document, name = 'Paint') {
  const material = document.createMaterial(name).setMetallicFactor(0).setBaseColorFactor([0.2, 0.2, 0.6, 1]);
  addMesh(document, new BoxGeometry(10, 10, 10).translate(20, 5, 0), material);
  return material;
}

test.each([
  ['paint', () => {}, ['normal-directx']],
  ['metal', ({ material }) => material.setMetallicFactor(1), []],
  [
    'paint with a few bolts',
    async ({ material, texture }) =>
      material.setMetallicFactor(1).setMetallicRoughnessTexture(await texture((u) => [255, 200, u < 0.05 ? 255 : 0])),
    [],
  ],
  [
    'glass',
    ({ material, document }) =>
      material.setExtension(
        KHRMaterialsTransmission.EXTENSION_NAME,
        document.createExtension(KHRMaterialsTransmission).createTransmission().setTransmissionFactor(1),
      ),
    [],
  ],
  [
    'a blended pane',
    async ({ material, texture }) =>
      material.setAlphaMode('BLEND').setBaseColorTexture(await texture((u) => [0, 0, 255 * u, 255 * u])),
    [],
  ],
])(
  'DirectX normals on %s are always reported, and repaired only if it is no metal or glass',
  async (_, change, rules) => {
    const { document, texture } = await soundTree();
    const material = addHall(document, 'C').setNormalTexture(await texture(normalsOf(relief, -1)));
    await change({ document, material, texture });
    const { changes, left } = await fixed(document);
    expect(rulesOf(changes)).toEqual(rules);
    expect(left.find(({ rule }) => rule === 'normal-directx')).toEqual(
      rules.length
        ? undefined
        : expect.objectContaining({ fixable: false, message: expect.stringContaining('metal or glass') }),
    );
  },
);

test.each([
  ['its shape alone', () => {}, 1, undefined],
  ['a name', (bark) => bark.setName('Bark'), 0, 'bark'],
  ['the user', (bark) => bark.setExtras({ oldgrowth: { role: 'bark' } }), 0, 'bark'],
])('among larger made things, a stem that is known by %s', async (_, tell, metallic, role) => {
  const { document, bark } = await soundTree();
  addHall(document);
  tell(bark.setMetallicRoughnessTexture(null));
  expect(rulesOf(await auditDocument(document))).toContain('metallic-dielectric');
  await fixed(document);
  expect([bark.getMetallicFactor(), bark.getExtras().oldgrowth?.role]).toEqual([metallic, role]);
});

test.each([
  [0, 'MASK'],
  [1, 'BLEND'],
])('nameless green cards on no stem, which glow by %i, end as %s', async (glow, mode) => {
  const { document, leaf, trunk } = await soundTree();
  trunk.node.dispose();
  leaf.setAlphaMode('BLEND').setEmissiveFactor([glow, glow, glow]);
  await fixed(document);
  expect(leaf.getAlphaMode()).toBe(mode);
});

test('a nameless pole with no crown is not written down as bark', async () => {
  const { document, crown } = await soundTree();
  crown.node.dispose();
  expect((await fixed(document)).roles).toEqual([]);
});

test('a plant in a room whose light is painted in stays unlit', async () => {
  const { document, leaf, texture } = await soundTree();
  leaf.setName('Leaves').setBaseColorTexture(await texture(leafOn([70, 120, 40])));
  for (const material of [leaf, addHall(document)])
    material.setExtension(KHRMaterialsUnlit.EXTENSION_NAME, document.createExtension(KHRMaterialsUnlit).createUnlit());
  expect((await fixed(document)).changes).toEqual([]);
});

test.each([
  ['a matt wall', 'Wall', 0, 1],
  ['a bright pane', 'Glass', 0.5, 0.3],
])('%s keeps its reflectance when it leaves spec-gloss', async (_, name, f0, opacity) => {
  const { document } = await soundTree();
  const old = document.createExtension(KHRMaterialsPBRSpecularGlossiness).createPBRSpecularGlossiness();
  old.setSpecularFactor([f0, f0, f0]).setDiffuseFactor([0.2, 0.2, 0.2, opacity]).setGlossinessFactor(0.9);
  const material = addHall(document, name)
    .setExtension(old.extensionName, old)
    .setAlphaMode(opacity < 1 ? 'BLEND' : 'OPAQUE');
  await fixed(document);
  expect([
    material.getMetallicFactor(),
    material.getRoughnessFactor(),
    material.getAlpha(),
    0.04 * material.getExtension('KHR_materials_specular').getSpecularColorFactor()[1],
  ]).toEqual([0, 0.1, opacity, f0].map((value) => expect.closeTo(value)));
});
