import { join } from 'node:path';
import { KHRTextureTransform } from '@gltf-transform/extensions';
import fc from 'fast-check';
import { BoxGeometry } from 'three';
import { expect, test } from 'vitest';
import { normalConvention } from '../../src/assets/image/normal-map.ts';
import { audit, auditDocument } from '../../src/gltf.ts';
import { FAULTS } from './faults.ts';
import {
  addMesh,
  auditPath,
  barkColor,
  grey,
  normalsOf,
  paint,
  png,
  relief,
  rulesOf,
  scanFiles,
  soundTree,
  workspace,
} from './fixtures.ts';

const folderWith = workspace();

test('a sound tree has no findings', async () => {
  expect(await auditDocument((await soundTree()).document)).toEqual([]);
});

test.each(FAULTS)('finds %s, and nothing else', async (_, spoil, rules) => {
  const tree = await soundTree();
  await spoil(tree);
  expect(rulesOf(await auditDocument(tree.document))).toEqual(rules);
});

test('a finding gives the material, its role and the value: the factor times the texels in use', async () => {
  const { document, bark, texture } = await soundTree();
  // The trunk reads only the left half, through the transform.
  bark.setMetallicFactor(0.5).setMetallicRoughnessTexture(await texture((u) => [255, 220, u < 0.5 ? 153 : 0]));
  const transform = document.createExtension(KHRTextureTransform).createTransform().setScale([0.24, 1]);
  bark.getMetallicRoughnessTextureInfo().setExtension('KHR_texture_transform', transform);
  expect(await auditDocument(document)).toMatchObject([
    { rule: 'metallic-dielectric', severity: 'error', material: 'A', role: 'bark', value: 0.3, fixable: true },
  ]);
  transform.setOffset([0.51, 0]);
  expect(await auditDocument(document)).toEqual([]);
});

test('real metal is not a fault: a lantern, or the hoops on a barrel', async () => {
  const { document, texture } = await soundTree();
  const box = () => new BoxGeometry(0.4, 0.4, 0.4).translate(1, 0.2, 0);
  addMesh(document, box(), document.createMaterial('').setBaseColorFactor([0.9, 0.6, 0.3, 1]).setRoughnessFactor(0.3));
  const hoops = await texture((_, v) => [255, 150, v < 0.3 ? 255 : 0]);
  addMesh(
    document,
    box(),
    document
      .createMaterial('Wood')
      .setBaseColorTexture(await texture(barkColor))
      .setMetallicRoughnessTexture(hoops),
  );
  expect(await auditDocument(document)).toEqual([]);
});

test('DirectX normals are right on a mesh whose tangents are made for them', async () => {
  const { document, bark, trunk, texture } = await soundTree();
  bark.setNormalTexture(await texture(normalsOf(relief, -1)));
  const normals = trunk.primitive.getAttribute('NORMAL');
  const withHandedness = async (w) => {
    const tangents = Array.from({ length: normals.getCount() }, (_, i) => normals.getElement(i, [])).flatMap(
      ([x, , z]) => [z, 0, -x, w],
    );
    trunk.primitive.setAttribute(
      'TANGENT',
      document.createAccessor().setType('VEC4').setArray(Float32Array.from(tangents)),
    );
    return rulesOf(await auditDocument(document));
  };
  // On this tube v runs upwards, so with w = 1 the bitangent points down the image.
  expect([await withHandedness(1), await withHandedness(-1)]).toEqual([[], ['normal-directx']]);
});

test('rules can be switched off, and budgets set', async () => {
  const { document, leaf } = await soundTree();
  leaf.setDoubleSided(false);
  const options = {
    off: ['foliage-single-sided'],
    budgets: { gpuMegabytes: 0.05, triangles: 50, texelsPerMetre: 500 },
  };
  let findings;
  await document.transform(audit({ ...options, onFindings: (found) => (findings = found) }));
  expect(rulesOf(findings)).toEqual(['texel-density-low', 'gpu-memory', 'triangle-count']);
  await expect(auditDocument(document, { off: ['metalic'] })).rejects.toThrow('no rule "metalic"');
});

test('any relief tells its OpenGL normals from their DirectX twin', () => {
  const wave = fc.tuple(fc.integer({ min: 1, max: 8 }), fc.integer({ min: 1, max: 8 }), fc.boolean());
  fc.assert(
    fc.property(fc.array(wave, { minLength: 1, maxLength: 4 }), (waves) => {
      const height = (u, v) =>
        waves.reduce((sum, [a, b, back], i) => sum + Math.sin(6.283 * (a * u + (back ? -b : b) * v) + i) / 3, 0);
      const verdicts = [1, -1].map((green) => normalConvention(paint(normalsOf(height, green))).convention);
      expect(verdicts).toEqual(['opengl', 'directx']);
    }),
    { seed: 3, numRuns: 15 },
  );
});

test('straight planks are unsure until a height map decides, and a flat map stays unsure', () => {
  const planks = (_, v) => Math.sin(25 * v);
  const [normals, heights] = [paint(normalsOf(planks, -1)), paint((u, v) => grey(128 + 100 * planks(u, v)))];
  expect(normalConvention(normals).convention).toBe('unsure');
  expect(normalConvention(normals, heights).convention).toBe('directx');
  expect(
    normalConvention(
      paint(() => [128, 128, 255]),
      heights,
    ).convention,
  ).toBe('unsure');
});

test.each([
  ['a sound scan', {}, []],
  ['DirectX texels under an OpenGL name', { NormalGL: normalsOf(relief, -1) }, ['normal-directx']],
  ['a DirectX map beside the OpenGL one', { NormalDX: normalsOf(relief, -1) }, []],
  ['OpenGL texels with no label', { NormalGL: null, Normal: normalsOf(relief) }, ['normal-unlabelled']],
  ['a flat normal map', { NormalGL: () => [128, 128, 255] }, ['normal-flat']],
  ['no roughness', { Roughness: null }, ['roughness-missing']],
  ['gloss for roughness', { Roughness: null, Gloss: () => grey(50) }, []],
  ['mirror-smooth bark', { Roughness: () => grey(30) }, ['roughness-low']],
  ['packed roughness', { Roughness: (u, v) => [255, 200 + 30 * relief(u, v), 255] }, ['roughness-wrong-channel']],
  ['black metalness', { Metalness: () => grey(0) }, ['metalness-unused']],
  ['white metalness', { Metalness: () => grey(255) }, ['metallic-dielectric']],
  ['no height', { Displacement: null }, ['height-missing']],
  ['a separate opacity map', { Opacity: (u) => grey(u < 0.5 ? 255 : 0) }, ['opacity-separate']],
  ['a black colour', { Color: () => grey(10) }, ['albedo-out-of-range']],
])('scan: %s', async (_, maps, rules) => {
  const files = await scanFiles('Bark001');
  for (const [kind, texel] of Object.entries(maps)) {
    if (texel) files[`Bark001_${kind}.png`] = await png(texel);
    else delete files[`Bark001_${kind}.png`];
  }
  const [report] = await auditPath(join(folderWith(files)));
  expect([report.error, rulesOf(report.findings)]).toEqual([undefined, rules]);
});
