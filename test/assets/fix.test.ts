import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  EXTMeshoptCompression,
  EXTTextureWebP,
  KHRDracoMeshCompression,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsSpecular,
  KHRMaterialsVariants,
} from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer';
import sharp from 'sharp';
import { BoxGeometry, IcosahedronGeometry } from 'three';
import { expect, test } from 'vitest';
import { decodeImage, decodeLosslessly, imageOf, LINEAR_OF_BYTE } from '../../src/assets/image/decode.ts';
import { fixSource } from '../../src/assets/jobs.ts';
import { writeWhole } from '../../src/assets/files/output.ts';
import { storedRange } from '../../src/assets/model/check.ts';
import { createIO, readModel } from '../../src/assets/model/read.ts';
import { auditDocument, fix } from '../../src/gltf.ts';
import { FAULTS, paintVertices, stackLevels, windWeights } from './faults.ts';
import {
  addMesh,
  auditPath,
  barkColor,
  grey,
  leafOn,
  normalsOf,
  paint,
  png,
  relief,
  rulesOf,
  scanFiles,
  soundTree,
  sourcesAt,
  validate,
  workspace,
} from './fixtures.ts';
import { png16, tga } from './writers.ts';

const folderWith = workspace();

async function fixFile(input, name = 'out.glb') {
  const output = join(folderWith(), name);
  const result = await fixSource((await sourcesAt(input))[0], output, {});
  await writeWhole(result.files, result.inputs);
  return { ...result, output };
}

const saved = async (document, io = createIO()) =>
  join(folderWith({ 'in.glb': await io.writeBinary(document) }), 'in.glb');

test.each(FAULTS)(
  '%s: the result is valid, leaves only what is uncertain, and is a fixed point',
  async (_, spoil, __, left) => {
    const tree = await soundTree();
    await spoil(tree);
    const once = await fixFile(await saved(tree.document));
    const twice = await fixFile(once.output);
    expect([rulesOf(once.left), rulesOf(twice.left), twice.changes]).toEqual([left, left, []]);
    expect(readFileSync(twice.output).equals(readFileSync(once.output))).toBe(true);
    expect(await validate(readFileSync(once.output))).toEqual([]);
  },
);

test('everything else is kept: animation, extras, unknown extensions and credits', async () => {
  const { document, leaf, bark, crown, texture } = await soundTree();
  leaf.setMetallicFactor(1).setBaseColorTexture(await texture(leafOn([0, 0, 0])));
  bark.setMetallicRoughnessTexture(await texture((u, v) => [200 + 50 * relief(u, v), 220, 0]));
  const keys = (type, values) =>
    document.createAccessor('', document.getRoot().listBuffers()[0]).setType(type).setArray(Float32Array.from(values));
  const sampler = document
    .createAnimationSampler()
    .setInput(keys('SCALAR', [0, 1]))
    .setOutput(keys('VEC3', [0, 0, 0, 0.1, 0, 0]));
  const channel = document
    .createAnimationChannel()
    .setSampler(sampler)
    .setTargetNode(crown.node)
    .setTargetPath('translation');
  document.createAnimation('sway').addSampler(sampler).addChannel(channel);

  const { json, resources } = await createIO().writeJSON(document, { basename: 'tree' });
  json.asset = { version: '2.0', copyright: '© Ана', extras: { license: 'CC-BY-4.0' } };
  json.extensionsUsed = json.extensionsRequired = ['ACME_wind'];
  const marks = { extras: { stiff: 1 }, extensions: { ACME_wind: { gustTexture: { index: 0 } } } };
  for (const holder of [
    json,
    json.nodes[0],
    json.materials[1],
    json.materials[1].pbrMetallicRoughness.baseColorTexture,
  ])
    Object.assign(holder, marks);
  const input = join(folderWith({ ...resources, 'tree.gltf': JSON.stringify(json) }), 'tree.gltf');

  const { output, changes } = await fixFile(input, 'Fixed tree.gltf');
  const after = await readModel(output);
  expect(rulesOf(changes).sort()).toEqual(['alpha-fringe', 'metallic-dielectric', 'occlusion-unbound']);
  for (const key of [
    'asset',
    'animations',
    'nodes',
    'meshes',
    'accessors',
    'textures',
    'extras',
    'extensions',
    'extensionsRequired',
  ])
    expect(after.json[key], key).toEqual(json[key]);
  json.materials[1].pbrMetallicRoughness.metallicFactor = 0;
  json.materials[0].extras = { oldgrowth: { role: 'bark' } };
  json.materials[1].extras = { stiff: 1, oldgrowth: { role: 'leaf' } };
  json.materials[0].occlusionTexture = json.materials[0].pbrMetallicRoughness.metallicRoughnessTexture;
  expect(after.json.materials).toEqual(json.materials);
  expect(
    await validate(readFileSync(output), (uri) => readFileSync(join(output, '..', decodeURIComponent(uri)))),
  ).toEqual([]);
});

test.each([
  ['KHR_draco_mesh_compression', KHRDracoMeshCompression],
  ['EXT_meshopt_compression', EXTMeshoptCompression],
  ['KHR_meshopt_compression', EXTMeshoptCompression],
])('%s geometry is copied byte for byte, even where an attribute is renamed', async (name, type) => {
  const tree = await soundTree();
  const { document, leaf } = tree;
  leaf.setMetallicFactor(1);
  paintVertices(tree.crown, windWeights);
  document.createExtension(type).setRequired(true);
  await MeshoptEncoder.ready;
  const io = createIO().registerDependencies({
    'draco3d.encoder': await draco.createEncoderModule(),
    'meshopt.encoder': MeshoptEncoder,
  });
  const input = await saved(document, io);
  writeFileSync(input, readFileSync(input, 'latin1').replaceAll(type.EXTENSION_NAME, name), 'latin1');
  const { output, changes } = await fixFile(input);
  const after = await readModel(output);
  expect(after.json.extensionsRequired).toEqual([name]);
  expect(after.document.getRoot().listMeshes()[1].listPrimitives()[0].getAttribute('_WIND_0').getCount()).toBe(160);
  const viewsOf = async (path) => {
    const { json, buffers } = await readModel(path);
    return json.bufferViews
      .map(storedRange)
      .map(({ buffer, byteOffset = 0, byteLength }) =>
        Buffer.from(buffers[buffer].subarray(byteOffset, byteOffset + byteLength)).toString('hex'),
      );
  };
  expect(rulesOf(changes)).toEqual(['wind-in-colors', 'metallic-dielectric']);
  expect(await viewsOf(output)).toEqual(await viewsOf(input));
  expect(await validate(readFileSync(output))).toEqual([]);
});

test('a DirectX map that two materials share is flipped once, into its OpenGL twin', async () => {
  const { document, bark, leaf, texture } = await soundTree();
  bark.getNormalTexture().dispose();
  const directX = await texture(normalsOf(relief, -1));
  for (const material of [bark, leaf]) material.setNormalTexture(directX);
  const root = (await readModel((await fixFile(await saved(document))).output)).document.getRoot();
  const [first, second] = root.listMaterials().map((material) => material.getNormalTexture());
  expect(first === second && root.listTextures().length).toBe(4);
  const [{ data }, twin] = [await decodeImage(imageOf(first)), paint(normalsOf(relief)).data];
  expect(Math.max(...data.map((value, i) => Math.abs(value - twin[i])))).toBeLessThanOrEqual(1);
});

test('WebP stays WebP, and keeps the colour under its clear texels', async () => {
  const { document, leaf } = await soundTree();
  const webp = await sharp(await png(leafOn([0, 0, 0])))
    .webp({ lossless: true, exact: true })
    .toBuffer();
  document.createExtension(EXTTextureWebP).setRequired(true);
  leaf.getBaseColorTexture().setImage(webp).setMimeType('image/webp');
  const { output, changes, left } = await fixFile(await saved(document));
  const texture = (await readModel(output)).document.getRoot().listMaterials()[1].getBaseColorTexture();
  expect([rulesOf(changes), left, texture.getMimeType()]).toEqual([['alpha-fringe'], [], 'image/webp']);
  expect([...(await decodeImage(imageOf(texture))).data.subarray(0, 4)]).toEqual([70, 120, 40, 0]);
});

test('a crown with vertex colours and no material gets one', async () => {
  const { document, crown } = await soundTree();
  crown.node.dispose();
  const { primitive } = addMesh(document, new IcosahedronGeometry(1.5, 1).translate(0, 3.5, 0), null);
  const colors = primitive.getAttribute('POSITION').clone();
  primitive.setAttribute('COLOR_0', colors.setArray(colors.getArray().map((_, i) => [0.1, 0.3, 0.05][i % 3])));
  const { output, changes } = await fixFile(await saved(document));
  expect([rulesOf(changes), (await auditPath(output))[0].findings]).toEqual([['metallic-dielectric'], []]);
});

test('spec-gloss gold stays metal, and its gloss map becomes roughness', async () => {
  const { document, texture } = await soundTree();
  const gold = document.createExtension(KHRMaterialsPBRSpecularGlossiness).createPBRSpecularGlossiness();
  gold.setDiffuseFactor([0, 0, 0, 1]).setSpecularGlossinessTexture(await texture(() => [255, 225, 155, 204]));
  const material = document.createMaterial('Gold').setExtension(gold.extensionName, gold);
  addMesh(document, new BoxGeometry(0.2, 0.2, 0.2), material);
  await document.transform(fix({ onReport() {} }));
  const firstTexel = async (map) => [...(await decodeImage(imageOf(map))).data.subarray(0, 3)];
  expect([
    await firstTexel(material.getBaseColorTexture()),
    await firstTexel(material.getMetallicRoughnessTexture()),
  ]).toEqual([
    [255, 225, 155],
    [255, 51, 255],
  ]);
  expect([
    material.getMetallicFactor(),
    document.getRoot().listExtensionsUsed(),
    await auditDocument(document),
  ]).toEqual([1, [], []]);
});

test('a scan is fixed into a folder, with its licence', async () => {
  const files = await scanFiles('Leaf');
  delete files['Leaf_NormalGL.png'];
  const extra = {
    'Leaf_NormalDX.png': await png(normalsOf(relief, -1)),
    'Leaf_Opacity.png': await png((u) => grey(u < 0.5 ? 255 : 0)),
  };
  const { output, changes } = await fixFile(folderWith({ ...files, ...extra, 'license.txt': 'CC0' }), 'fixed');
  expect([rulesOf(changes), (await auditPath(output))[0].findings]).toEqual([
    ['opacity-separate', 'normal-directx'],
    [],
  ]);
  expect([
    readFileSync(join(output, 'Leaf_NormalGL.png')).length > 0,
    readFileSync(join(output, 'LICENSE.txt'), 'utf8'),
  ]).toEqual([true, 'CC0\n']);
});

test('variants, other slots, sparse accessors and an image with a fallback survive a repair', async () => {
  const { document, leaf, bark, trunk, texture } = await soundTree();
  leaf.setMetallicFactor(1).setBaseColorTexture(await texture(leafOn([0, 0, 0])));
  const variants = document.createExtension(KHRMaterialsVariants);
  const winter = bark.clone().setEmissiveTexture(await texture(() => grey(9), 4));
  const mapping = variants.createMapping().setMaterial(winter).addVariant(variants.createVariant('winter'));
  trunk.primitive.setExtension(variants.extensionName, variants.createMappingList().addMapping(mapping));
  trunk.primitive.getAttribute('TEXCOORD_0').setSparse(true);
  const { json, resources } = await createIO().writeJSON(document, { basename: 'tree' });
  const withFallback = json.textures[json.materials[0].pbrMetallicRoughness.baseColorTexture.index];
  resources['bark.webp'] = await sharp(resources[json.images[withFallback.source].uri]).webp().toBuffer();
  withFallback.extensions = { EXT_texture_webp: { source: json.images.push({ uri: 'bark.webp' }) - 1 } };
  json.extensionsUsed.push('EXT_texture_webp');

  const { output, left } = await fixFile(
    join(folderWith({ ...resources, 'tree.gltf': JSON.stringify(json) }), 'tree.gltf'),
  );
  const after = (await readModel(output)).json;
  for (const key of ['meshes', 'accessors', 'textures', 'extensions', 'extensionsUsed', 'extensionsRequired'])
    expect(after[key], key).toEqual(json[key]);
  expect([left, after.materials[2], await validate(readFileSync(output))]).toEqual([[], json.materials[2], []]);
});

test('roles are recorded for what grows, and a role that the user wrote is kept and obeyed', async () => {
  const { document, bark } = await soundTree();
  const lamp = document.createMaterial('Lamp').setBaseColorFactor([0.9, 0.6, 0.3, 1]).setRoughnessFactor(0.3);
  addMesh(document, new BoxGeometry(0.3, 0.3, 0.3).translate(1, 0.2, 0), lamp);
  const extrasIn = async ({ output }) => (await readModel(output)).json.materials.map(({ extras }) => extras);
  const first = await fixFile(await saved(document));
  expect(first.roles).toEqual([
    { material: 'A', role: 'bark' },
    { material: 'B', role: 'leaf' },
  ]);
  expect(await extrasIn(first)).toEqual([{ oldgrowth: { role: 'bark' } }, { oldgrowth: { role: 'leaf' } }, undefined]);

  bark.setMetallicRoughnessTexture(null).setExtras({ oldgrowth: { role: 'other' } });
  const second = await fixFile(await saved(document));
  expect([second.changes, (await extrasIn(second))[0]]).toEqual([[], { oldgrowth: { role: 'other' } }]);
});

test('stacked levels leave the scene, and stay in the file', async () => {
  const tree = await soundTree();
  stackLevels(tree);
  const { json } = await readModel((await fixFile(await saved(tree.document))).output);
  expect([json.scenes[0].nodes.map((node) => json.nodes[node].name), json.nodes.length]).toEqual([
    ['Trunk_LOD0', 'Crown_LOD0'],
    6,
  ]);
});

test('lowering F90 keeps F0', async () => {
  const { document, bark } = await soundTree();
  const specular = document
    .createExtension(KHRMaterialsSpecular)
    .createSpecular()
    .setSpecularColorFactor([0.1, 0.1, 0.1]);
  bark.setExtension(specular.extensionName, specular);
  await document.transform(fix({ onReport() {} }));
  expect([specular.getSpecularFactor(), specular.getSpecularColorFactor()[0]]).toEqual([
    expect.closeTo(0.2),
    expect.closeTo(0.5),
  ]);
});

test('16-bit normals stay 16-bit in a model, with only green changed', async () => {
  const { document, bark } = await soundTree();
  const before = await png16(normalsOf(relief, -1));
  bark.getNormalTexture().setImage(before);
  const root = (await readModel((await fixFile(await saved(document))).output)).document.getRoot();
  const { data } = await decodeLosslessly(imageOf(root.listMaterials()[0].getNormalTexture()));
  const old = (await decodeLosslessly({ name: '', bytes: before })).data;
  expect(old.some((value) => value % 257)).toBe(true);
  expect(data).toEqual(old.map((value, i) => (i % 4 === 1 ? 65_535 - value : value)));
});

/** The tree as a .gltf whose leaves' colour is `textures/Leaf_BaseColor.png`. */
async function treeAmong(files, change = () => {}) {
  const tree = await soundTree();
  tree.leaf.getBaseColorTexture().setURI('textures/Leaf_BaseColor.png');
  await change(tree);
  const { json, resources } = await createIO().writeJSON(tree.document, { basename: 'tree' });
  return join(folderWith({ ...resources, ...files, 'tree.gltf': JSON.stringify(json) }), 'tree.gltf');
}
const GLOW = [124, 149, 39];

test.each([
  ['left beside it', async () => treeAmong({ 'textures/Leaf_Translucency.tga': tga(paint(() => GLOW)) }), 1],
  [
    'as a colour and an amount',
    async () =>
      treeAmong({
        'textures/Leaf_SubsurfaceColor.png': await png(() => GLOW),
        'textures/Leaf_SubsurfaceAmount.png': await png(() => grey(153)),
      }),
    0.6,
  ],
  [
    'bound as emission',
    () =>
      treeAmong({}, async ({ leaf, texture }) =>
        leaf
          .setEmissiveFactor([1, 1, 1])
          .setEmissiveTexture((await texture(() => GLOW)).setURI('Leaf_Translucency.png')),
      ),
    1,
  ],
])('translucency %s passes just the light that was scanned', async (_, make, amount) => {
  const { output, changes, left } = await fixFile(await make());
  const leaf = (await readModel(output)).document.getRoot().listMaterials()[1];
  const through = leaf.getExtension('KHR_materials_diffuse_transmission');
  const { data } = await decodeImage(imageOf(through.getDiffuseTransmissionColorTexture()));
  const share = through.getDiffuseTransmissionFactor() * (through.getDiffuseTransmissionTexture() ? data[3] / 255 : 1);
  expect([0, 1, 2].map((c) => share * LINEAR_OF_BYTE[data[c]])).toEqual(
    [0.2, 0.3, 0.02].map((value) => expect.closeTo(value * amount, 2)),
  );
  expect([rulesOf(changes), left, leaf.getEmissiveTexture()]).toEqual([['translucency-unbound'], [], null]);
  expect(await validate(readFileSync(output))).toEqual([]);
});

test('a TGA in a model becomes a PNG, which a browser can load', async () => {
  const input = await treeAmong({}, ({ bark }) =>
    bark
      .getBaseColorTexture()
      .setURI('bark.tga')
      .setImage(tga(paint(barkColor))),
  );
  const { output, changes } = await fixFile(input);
  const texture = (await readModel(output)).document.getRoot().listMaterials()[0].getBaseColorTexture();
  expect([rulesOf(changes), texture.getMimeType()]).toEqual([['image-format'], 'image/png']);
  expect(Buffer.compare((await decodeImage(imageOf(texture))).data, paint(barkColor).data)).toBe(0);
});
