import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { writeExr } from 'hdrify';
import { read, write } from 'ktx-parse';
import { encodeToKTX2 } from 'ktx2-encoder';
import { afterAll, expect, test } from 'vitest';
import { coverage } from '../../src/assets/image/alpha.ts';
import { LINEAR_OF_BYTE } from '../../src/assets/image/decode.ts';
import { packSource } from '../../src/assets/jobs.ts';
import { transcodeKtx2 } from '../../src/assets/image/ktx2.ts';
import { writeWhole } from '../../src/assets/files/output.ts';
import { compressLevels, encoderOptions } from '../../src/assets/pack/compress.ts';
import { EncoderPool } from '../../src/assets/pack/encoder.ts';
import { mipChain } from '../../src/assets/pack/mips.ts';
import { Packer } from '../../src/assets/pack/packer.ts';
import { createIO, readModel } from '../../src/assets/model/read.ts';
import { auditDocument, pack } from '../../src/gltf.ts';
import { parseManifest } from '../../src/textures/manifest.ts';
import {
  auditPath,
  barkColor,
  grey,
  LEAF_GREEN,
  normalsOf,
  paint,
  png,
  relief,
  rulesOf,
  scanFiles,
  soundTree,
  sourcesAt,
  speckle,
  validate,
  workspace,
} from './fixtures.ts';

const folderWith = workspace();
const cache = folderWith();
const packer = new Packer({ cache });
afterAll(() => packer.close());

async function packPath(input, options = {}, name = 'out') {
  const output = join(folderWith(), name);
  const result = await packSource((await sourcesAt(input))[0], output, packer, { tiers: [2048, 1024], ...options });
  await writeWhole(result.files, result.inputs);
  return { ...result, output, file: (path) => readFileSync(join(output, path)) };
}

const SRGB = 2;
const LINEAR = 1;
const [UNSPECIFIED, BT709] = [0, 1];
const primariesOf = (bytes) => read(bytes).dataFormatDescriptor[0].colorPrimaries;
const transferOf = (bytes) => read(bytes).dataFormatDescriptor[0].transferFunction;
const texels = ({ data }) => Array.from({ length: data.length / 4 }, (_, i) => [...data.subarray(4 * i, 4 * i + 4)]);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const vector = (texel) => texel.slice(0, 3).map((value) => value / 127.5 - 1);

test('a scan becomes tiers with packed data, OpenGL normals, the right colour spaces and its credit', async () => {
  const files = await scanFiles('Bark', 128);
  delete files['Bark_NormalGL.png'];
  // Poly Haven's normals come as OpenEXR.
  const floats = Float32Array.from(paint(normalsOf(relief, -1), 128).data, (value) => value / 255);
  const input = folderWith({
    ...files,
    'Bark_Normal.exr': writeExr({ width: 128, height: 128, data: floats, linearColorSpace: 'linear-rec709' }),
    'Bark_AO.png': await png((u) => grey(255 * u), 32),
    'LICENSE.txt': 'By Ана, CC-BY-4.0\r\n',
  });
  const { file, before, after, changes } = await packPath(input, { tiers: [64, 32], sizeMetres: [1, 2] });
  const manifest = parseManifest(JSON.parse(file('manifest.json')));
  expect(manifest).toMatchObject({
    sizeMetres: [1, 2],
    hasHeight: true,
    licence: 'CC-BY-4.0',
    credit: 'By Ана, CC-BY-4.0',
  });
  expect(rulesOf(changes)).toEqual(['normal-directx']);
  expect([before.gpuBytes, after.map(({ gpuBytes }) => gpuBytes)]).toEqual([354_985, [16_383, 4095]]);

  for (const [i, tier] of manifest.tiers.entries()) {
    const maps = [tier.color, tier.normal, tier.surface].map(file);
    expect(maps.map(transferOf)).toEqual([SRGB, LINEAR, LINEAR]);
    expect(maps.map(primariesOf)).toEqual([BT709, UNSPECIFIED, UNSPECIFIED]);
    expect(maps.map((bytes) => [read(bytes).pixelWidth, read(bytes).levels.length])).toEqual(
      Array(3).fill([64 >> i, 7 - i]),
    );
  }
  const surface = texels(await transcodeKtx2(file(manifest.tiers[0].surface)));
  const expected = texels(paint((u, v) => [255 * u, 200 + 30 * relief(v, u), 128 + 120 * relief(u, v)]));
  for (const c of [0, 1, 2])
    expect(mean(surface.map((texel, i) => Math.abs(texel[c] - expected[i][c])))).toBeLessThan(5);
  const greens = texels(await transcodeKtx2(file(manifest.tiers[0].normal))).map(([, green]) => green);
  expect(mean(texels(paint(normalsOf(relief))).map(([, green], i) => Math.abs(green - greens[i])))).toBeLessThan(8);
});

test('normals stay within 3°, and every mip is of unit length', async () => {
  const { file } = await packPath(folderWith(await scanFiles('Bark', 128)));
  const truth = texels(paint(normalsOf(relief), 128)).map(vector);
  const angles = texels(await transcodeKtx2(file('normal-1k.ktx2')))
    .map(vector)
    .map((normal, i) => {
      const cosine =
        normal.reduce((sum, value, c) => sum + value * truth[i][c], 0) /
        Math.hypot(...normal) /
        Math.hypot(...truth[i]);
      return (Math.acos(Math.min(1, cosine)) * 180) / Math.PI;
    });
  expect(mean(angles)).toBeLessThan(3);
  for (const side of [32, 8, 1])
    expect(
      mean(texels(await transcodeKtx2(file('normal-1k.ktx2'), side)).map((texel) => Math.hypot(...vector(texel)))),
    ).toBeCloseTo(1, 1);
});

const needles = (u, v) => (speckle(Math.floor(u * 64), Math.floor(v * 16)) < 0.3 * v + 0.05 ? 255 : 0);

test.each([
  [
    'in alpha',
    async () => ({ 'Leaf_Color.png': await png((u, v) => (needles(u, v) ? [...LEAF_GREEN, 255] : [0, 0, 0, 0]), 128) }),
  ],
  [
    'in its own map',
    async () => ({
      'Leaf_Color.png': await png((u, v) => (needles(u, v) ? LEAF_GREEN : grey(0)), 128),
      'Leaf_Opacity.png': await png((u, v) => grey(needles(u, v)), 128),
    }),
  ],
])('thin needles on black, with opacity %s, keep their coverage and colour in every mip', async (_, files) => {
  const { file } = await packPath(folderWith(await files()));
  const share = coverage(
    paint((u, v) => [0, 0, 0, needles(u, v)], 128),
    0.5,
  );
  for (const side of [128, 64, 32, 16]) {
    const level = await transcodeKtx2(file('color-1k.ktx2'), side);
    expect(Math.abs(coverage(level, 0.5) / share - 1), `coverage at ${side}`).toBeLessThan(0.05);
    expect(
      Math.max(...texels(level).flatMap((texel) => LEAF_GREEN.map((value, c) => Math.abs(texel[c] - value)))),
    ).toBeLessThanOrEqual(8);
  }
});

test('colour is averaged in linear light', async () => {
  const stripes = (u) => grey(Math.floor(u * 64) % 2 ? 255 : 0);
  expect(mipChain(paint(stripes), { kind: 'color' })[1].data[0]).toBe(188);
  expect(mipChain(paint(stripes), { kind: 'data' })[1].data[0]).toBe(128);
  const { file } = await packPath(folderWith({ 'Bark_Color.png': await png(stripes) }), { tiers: [16] });
  expect(Math.abs((await transcodeKtx2(file('color-16.ktx2'))).data[4 * 136] - 188)).toBeLessThanOrEqual(2);
});

test('strips on several cores give exactly the texels of the encoder called plainly', async () => {
  const image = paint((u, v) => (u < 0.03 ? barkColor(u, v) : [255 * Math.round(v), 90, 50]), 512);
  const pool = new EncoderPool(2);
  let pieces = 0;
  const ours = await compressLevels([image], { kind: 'color' }, { pool, advance: () => pieces++ }).finally(() =>
    pool.close(),
  );
  const plain = await encodeToKTX2(image.data, {
    ...encoderOptions({ kind: 'color' }),
    generateMipmap: false,
    imageDecoder: async () => image,
  });
  expect(pieces).toBe(2);
  expect(Buffer.compare((await transcodeKtx2(ours)).data, (await transcodeKtx2(plain)).data)).toBe(0);
});

test.each([
  [600, 581, '512×512'],
  [299, 399, '256×512'],
  [1, 1, '4×4'],
])('%i×%i is resampled, and says so', async (width, height, size) => {
  const { file, changes } = await packPath(
    folderWith({ 'Bark_Color.png': await png(() => [90, 70, 50], width, height) }),
  );
  const { pixelWidth, pixelHeight } = read(file('color-1k.ktx2'));
  expect([`${pixelWidth}×${pixelHeight}`, changes[0].message]).toEqual([
    size,
    `Resampled ${width}×${height} to ${size}.`,
  ]);
});

test('unchanged maps are not encoded again, and a damaged cache is not trusted', async () => {
  const input = folderWith(await scanFiles('Bark', 16));
  const encodedBy = async () => {
    const before = packer.counts.encoded;
    const { file } = await packPath(input);
    return [packer.counts.encoded - before, file('color-1k.ktx2').toString('hex')];
  };
  const [, color] = await encodedBy();
  expect(await encodedBy()).toEqual([0, color]);
  writeFileSync(join(input, 'Bark_Roughness.png'), await png(() => grey(180), 16));
  expect(await encodedBy()).toEqual([1, color]);
  for (const entry of readdirSync(cache))
    writeFileSync(join(cache, entry), readFileSync(join(cache, entry)).subarray(0, 99));
  expect(await encodedBy()).toEqual([3, color]);
});

test('a model is fixed, its occlusion joins its roughness, and each tier is valid and carries the credit', async () => {
  const { document, bark, leaf, texture } = await soundTree();
  bark.setOcclusionTexture(await texture((u) => grey(255 * u)));
  leaf.setMetallicFactor(1);
  const input = folderWith({ 'tree.glb': await createIO().writeBinary(document), 'license.txt': 'By Ana' });
  const { output, changes, files } = await packPath(join(input, 'tree.glb'), { tiers: [64, 32] }, 'packed.glb');
  expect([rulesOf(changes), [...files.keys()]]).toEqual([
    ['metallic-dielectric'],
    [output.replace('.glb', '-32.glb'), output],
  ]);
  for (const bytes of files.values()) expect(await validate(bytes)).toEqual([]);

  const { json, document: packed } = await readModel(output);
  const [trunk] = packed.getRoot().listMaterials();
  expect([json.asset.copyright, json.extensionsRequired, json.images.length]).toEqual([
    'By Ana',
    ['KHR_texture_basisu'],
    4,
  ]);
  expect(trunk.getOcclusionTexture() === trunk.getMetallicRoughnessTexture()).toBe(true);
  expect(Math.abs((await transcodeKtx2(trunk.getOcclusionTexture().getImage())).data[4 * 16] - 66)).toBeLessThan(8);
  expect((await auditPath(output))[0].findings).toEqual([]);
});

test('as a transform it packs a document, and audit flags KTX2 that engines cannot draw', async () => {
  const { document, bark } = await soundTree();
  await document.transform(pack({ size: 64, onReport() {} }));
  expect(
    document
      .getRoot()
      .listTextures()
      .map((texture) => transferOf(texture.getImage())),
  ).toEqual([LINEAR, SRGB, LINEAR, SRGB]);
  const withColor = async (image, options) => {
    bark
      .getBaseColorTexture()
      .setImage(await encodeToKTX2(image.data, { ...options, imageDecoder: async () => image }));
    return (await auditDocument(document)).map(({ message }) => message);
  };
  expect(await withColor(paint(barkColor, 62, 61), { isUASTC: false })).toEqual([expect.stringContaining('62×61')]);
  expect(await withColor(paint(barkColor), { isSetKTX2SRGBTransferFunc: false })).toEqual([
    expect.stringContaining('tagged linear'),
  ]);
});

test.each([
  [{ version: 2 }, /version 2/],
  [{ format: 'other' }, /not a manifest/],
  [{ meanColor: [0, 2, 0] }, /"meanColor"/],
  [{ tiers: [] }, /"tiers"/],
  ...['../a.ktx2', '/a.ktx2', 'https://example.invalid/a.ktx2', '%2e%2e/a.ktx2'].map((color) => [
    { tiers: [{ name: '1k', width: 4, height: 4, color, surface: 'b.ktx2' }] },
    /"color"/,
  ]),
])('a manifest with %j is refused', async (change, cause) => {
  const { file } = await packPath(folderWith(await scanFiles('Bark', 8)));
  expect(() => parseManifest({ ...JSON.parse(file('manifest.json')), ...change })).toThrow(cause);
});

test('any damage to a manifest gives a clear error, or a manifest whose files are in its own folder', async () => {
  const { file } = await packPath(folderWith(await scanFiles('Bark', 8)));
  const sound = JSON.parse(file('manifest.json'));
  const damage = (fields) => fc.dictionary(fc.constantFrom(...Object.keys(fields)), fc.jsonValue(), { maxKeys: 1 });
  const property = fc.property(damage(sound), damage(sound.tiers[0]), (outer, inner) => {
    let manifest;
    try {
      manifest = parseManifest({ ...sound, tiers: [{ ...sound.tiers[0], ...inner }], ...outer });
    } catch ({ message }) {
      return /Pack the scan again|not a manifest/.test(message);
    }
    const files = manifest.tiers.flatMap(({ color, normal = 'n', surface }) => [color, normal, surface]);
    return files.every((name) => new URL(name, 'file:///set/manifest.json').href.startsWith('file:///set/'));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('an encoder that fails leaves the pool working', async () => {
  const pool = new EncoderPool(1);
  const image = paint(barkColor, 4);
  const results = await Promise.allSettled([pool.encode({ ...image, width: 8 }, {}), pool.encode(image, {})]);
  await pool.close();
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
});

test('KTX2 that came with the wrong primaries is reported, and retagged without being encoded again', async () => {
  const { document, bark } = await soundTree();
  await document.transform(pack({ size: 64, onReport() {} }));
  const right = bark.getNormalTexture().getImage();
  const container = read(right);
  container.dataFormatDescriptor[0].colorPrimaries = BT709;
  bark.getNormalTexture().setImage(write(container, { keepWriter: true }));
  expect(await auditDocument(document)).toMatchObject([{ rule: 'ktx2-invalid', severity: 'info' }]);
  await document.transform(pack({ size: 64, onReport() {} }));
  expect(Buffer.compare(bark.getNormalTexture().getImage(), right)).toBe(0);
});

test('a Unity mask map gives occlusion and roughness, and leaves the bark opaque', async () => {
  const { file } = await packPath(
    folderWith({ 'Bark_BaseMap.png': await png(barkColor), 'Bark_MaskMap.png': await png(() => [0, 180, 0, 5]) }),
    { tiers: [16] },
  );
  const { alphaCutoff, meanRoughness } = JSON.parse(file('manifest.json'));
  expect([alphaCutoff, meanRoughness]).toEqual([undefined, 0.9804]);
  expect(coverage(await transcodeKtx2(file('color-16.ktx2')), 0.99)).toBe(1);
  expect(texels(await transcodeKtx2(file('surface-16.ktx2')))[0]).toEqual(
    [180, 250, 128, 255].map((value) => expect.closeTo(value, -0.6)),
  );
});

test('a map that belies its name is not packed, unless the user vouches for it', async () => {
  const input = folderWith({ 'Bark_Color.png': await png(barkColor), 'Bark_Height.png': await png(normalsOf(relief)) });
  await expect(packPath(input)).rejects.toThrow('"Bark_Height.png" is named as height, but it looks like a normal map');
  expect(JSON.parse((await packPath(input, { off: ['map-mismatch'] })).file('manifest.json')).hasHeight).toBe(true);
});

test.each([
  ['Moss002', {}, 'moss', 0.9],
  ['forest_ground_04', {}, 'ground', 0.9],
  ['mossy_bark', {}, 'bark', 0.85],
  ['vb2kdfq', { kind: 'moss' }, 'moss', 0.9],
])('%s packs as its kind, with a roughness to suit', async (name, options, kind, meanRoughness) => {
  const { file } = await packPath(folderWith({ [`${name}_Color.png`]: await png(barkColor, 8) }), options);
  expect(JSON.parse(file('manifest.json'))).toMatchObject({ kind, meanRoughness });
});

test("a leaf's translucency reaches a valid glTF material, and audit reads the whole folder back", async () => {
  const { file, output } = await packPath(
    folderWith({
      'Leaf.png': await png((u, v) => [...LEAF_GREEN, needles(u, v)]),
      'Leaf_Normal.png': await png(normalsOf(relief)),
      'Leaf_Gloss.png': await png(() => grey(100)),
      'Leaf_SubsurfaceColor.png': await png(() => [124, 149, 39]),
      'Leaf_SubsurfaceAmount.png': await png(() => grey(153)),
    }),
    { tiers: [64, 32] },
  );
  const { tiers, translucencyFactor } = parseManifest(JSON.parse(file('manifest.json')));
  expect(await validate(file(tiers[1].gltf), file)).toEqual([]);
  const [material] = (await readModel(join(output, tiers[1].gltf))).document.getRoot().listMaterials();
  const through = material.getExtension('KHR_materials_diffuse_transmission');
  const { data } = await transcodeKtx2(through.getDiffuseTransmissionColorTexture().getImage());
  expect(through.getDiffuseTransmissionFactor()).toBe(translucencyFactor);
  expect(((translucencyFactor * data[3]) / 255) * LINEAR_OF_BYTE[data[1]]).toBeCloseTo(0.6 * 0.3, 2);
  expect(await auditPath(output)).toMatchObject([{ kind: 'scan', findings: [], images: { length: 8 } }]);
});

test('audit reads a packed scan, and refuses one with a tier cut off or missing', async () => {
  const { output, file } = await packPath(folderWith(await scanFiles()), { tiers: [64, 32] });
  for (const path of [output, join(output, 'manifest.json'), join(output, 'color-64.ktx2')])
    expect(await auditPath(path)).toMatchObject([
      { findings: [], materials: [{ role: 'bark', normals: 'opengl', roughness: expect.closeTo(0.78, 1) }] },
    ]);
  writeFileSync(join(output, 'normal-32.ktx2'), file('normal-32.ktx2').subarray(0, -9));
  expect((await auditPath(output))[0].error).toMatch(/"normal-32.ktx2" is damaged or truncated/);
  rmSync(join(output, 'normal-32.ktx2'));
  expect((await auditPath(output))[0].error).toMatch(/"normal-32.ktx2", which is missing/);
});
