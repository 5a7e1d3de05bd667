import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { createIO } from '../../src/assets/model/read.ts';
import { auditPath, png, rulesOf, scanFiles, soundTree, workspace } from './fixtures.ts';

const folderWith = workspace();
const { document, leaf } = await soundTree();
leaf.setMetallicFactor(1);
const glb = await createIO().writeBinary(document);
const { json, resources } = await createIO().writeJSON(document, { basename: 'tree' });
const [IMAGE, BIN] = [json.images[0].uri, json.buffers[0].uri];

/** The tree as a .gltf in `model/`, with its JSON and its files changed. */
function gltfWith(change = () => {}, files = {}) {
  const copy = structuredClone(json);
  change(copy);
  const all = Object.entries({ ...resources, 'tree.gltf': JSON.stringify(copy), ...files }).filter(
    ([, bytes]) => bytes,
  );
  return join(folderWith(Object.fromEntries(all.map(([name, bytes]) => [`model/${name}`, bytes]))), 'model/tree.gltf');
}
const imageAt = (uri) => (copy) => (copy.images[0].uri = uri);
const fileWith = (name, bytes) => join(folderWith({ [name]: bytes }), name);

const zipped = (zip) => zipSync({ 'inner.zip': zip });

/** A zip whose directory claims another size for its one entry. */
function zipClaiming(size) {
  const zip = Buffer.from(zipSync({ 'Bark_Color.png': new Uint8Array(100_000) }));
  zip.writeUInt32LE(size, zip.indexOf('PK\x01\x02') + 24);
  return zip;
}

/** A zip of one map, with a field of its directory entry changed. */
function zipWith(offset, value) {
  const zip = Buffer.from(zipSync({ 'Bark_Color.png': resources[IMAGE] }));
  zip.writeUInt16LE(value, zip.lastIndexOf('PK\x01\x02') + offset);
  return zip;
}

/** As `zip -r` writes it: names in UTF-8, and no flag that says so. */
function unflagged(files) {
  const zip = Buffer.from(zipSync(files));
  for (let at = 0; (at = zip.indexOf('PK\x01\x02', at + 1)) > 0;) zip[at + 9] &= ~8;
  return zip;
}

/** The tree in `models/`, with its images in `Текстуры/` under the names of a scan's maps. */
function spreadOut() {
  const uris = ['rough', 'diff', 'nor_gl', 'col'].map((kind) => `Текстуры/oak_${kind}.png`);
  const images = uris.map((uri) => ({ uri: `../${uri}` }));
  return {
    'models/tree.gltf': Buffer.from(JSON.stringify({ ...json, images })),
    [`models/${BIN}`]: resources[BIN],
    ...Object.fromEntries(uris.map((uri, i) => [uri, resources[json.images[i].uri]])),
  };
}

test.each([
  ['a truncated .glb', () => fileWith('a.glb', glb.subarray(0, 5000)), /truncated: it has 5000 of/],
  ['an empty file', () => fileWith('a.glb', ''), /empty/],
  ['truncated JSON', () => fileWith('a.gltf', '{"asset":'), /damaged or truncated/],
  ['a Git LFS pointer', () => fileWith('a.glb', 'version https://git-lfs.github.com/spec/v1'), /git lfs pull/],
  ['no such file', () => join(folderWith(), 'a.glb'), /no such file/],
  ['a PNG named .glb', () => fileWith('a.glb', resources[IMAGE]), /unsupported. It is neither binary glTF/],
  ['a web page named .zip', () => fileWith('a.zip', '<!doctype html>'), /unsupported. It is not a zip/],
  [
    'a zip three deep',
    () => fileWith('a.zip', zipped(zipped(zipSync({ 'a.glb': glb })))),
    /two zips deep is unsupported/,
  ],
  [
    'a number written as text',
    () => gltfWith((copy) => (copy.materials[0].pbrMetallicRoughness.baseColorFactor = [1, 'n/a', 1, 1])),
    /"n\/a" at materials\/0\/pbrMetallicRoughness\/baseColorFactor\/1, where a number/,
  ],
  ['glTF 1', () => gltfWith((copy) => (copy.asset.version = '1.0')), /Version 1.0 of glTF is unsupported/],
  ['a DDS image', () => gltfWith(undefined, { [IMAGE]: 'DDS |'.padEnd(200) }), /format of ".*" is unsupported/],
  [
    'geometry in an unknown compression',
    () =>
      gltfWith((copy) => {
        copy.extensionsUsed = copy.extensionsRequired = ['ACME_squeeze'];
        copy.bufferViews[0].extensions = { ACME_squeeze: {} };
      }),
    /ACME_squeeze is unsupported/,
  ],
  [
    'a cut-off image that no rule decodes',
    () =>
      gltfWith(
        (copy) =>
          (copy.materials[0].emissiveTexture = {
            index: copy.textures.push({ source: copy.images.push({ uri: 'glow.png' }) - 1 }) - 1,
          }),
        { 'glow.png': resources[IMAGE].subarray(0, -20) },
      ),
    /"glow.png" is damaged or truncated/,
  ],
  ['a zip by an unknown method', () => fileWith('a.zip', zipWith(10, 9)), /Zip method 9.* is unsupported/],
  ['a zip with a wrong checksum', () => fileWith('a.zip', zipWith(16, 1)), /checksum is wrong/],
  ['another format', () => fileWith('a.fbx', 'x'), /not a \.glb/],
  ['an empty folder', () => folderWith(), /holds no/],
  ['a missing .bin', () => gltfWith(undefined, { [BIN]: null }), /"tree.bin", which is missing/],
  ['a short .bin', () => gltfWith(undefined, { [BIN]: resources[BIN].subarray(0, 99) }), /"tree.bin" is truncated/],
  ['a missing image', () => gltfWith(imageAt('gone.png')), /"gone.png", which is missing/],
  [
    'a truncated image',
    () => gltfWith(undefined, { [IMAGE]: resources[IMAGE].subarray(0, 900) }),
    /image ".*" is damaged/,
  ],
  [
    'a path that leaves',
    () => gltfWith(imageAt('../a.png'), { '../a.png': resources[IMAGE] }),
    /leaves the model's folder/,
  ],
  ['an escaped path that leaves', () => gltfWith(imageAt('%2E%2E%5Ca.png')), /leaves the model's folder/],
  ['an absolute path', () => gltfWith(imageAt('C:\\maps\\a.png')), /leaves the model's folder/],
  ['a remote URI', () => gltfWith(imageAt('https://example.invalid/a.png')), /remote URI/],
  [
    'a huge accessor',
    () => gltfWith((copy) => copy.accessors.push({ type: 'MAT4', componentType: 5126, count: 1e9 })),
    /past the limit/,
  ],
  [
    'a huge image',
    async () => gltfWith(undefined, { [IMAGE]: await png(() => [0, 0, 0], 16_385, 1) }),
    /16385×1, past the limit/,
  ],
  ['a huge sky', () => fileWith('a.hdr', '#?RADIANCE\n\n-Y 20000 +X 40000\n'), /past the limit/],
  [
    'a loop of nodes',
    () => gltfWith(({ nodes }) => nodes.forEach((node, i) => (node.children = [1 - i]))),
    /own ancestor/,
  ],
  ['a truncated zip', () => fileWith('a.zip', zipClaiming(100_000).subarray(0, 60)), /archive is damaged/],
  ['a huge zip entry', () => fileWith('a.zip', zipClaiming(2e9)), /2 GB, past the limit/],
  ['a zip entry larger than it says', () => fileWith('a.zip', zipClaiming(50)), /too many bytes/],
  [
    'a zip entry that leaves',
    () => fileWith('a.zip', zipSync({ '../Bark_Color.png': resources[IMAGE] })),
    /leaves the archive/,
  ],
])('%s is refused with its cause', async (_, make, cause) => {
  const reports = await auditPath(await make());
  expect(reports.map(({ error }) => error)).toEqual([expect.stringMatching(cause)]);
});

test('a link out of the folder is not followed', async () => {
  const path = gltfWith(imageAt('link.png'), { '../a.png': resources[IMAGE] });
  symlinkSync('../a.png', join(path, '../link.png'));
  expect((await auditPath(path))[0].error).toMatch(/link that leaves/);
});

test('a link to a folder outside is neither followed nor passed over in silence', async () => {
  const folder = folderWith({ 'in/a.glb': glb, 'out/b.glb': glb });
  symlinkSync('../out', join(folder, 'in/more'));
  expect((await auditPath(join(folder, 'in'))).map(({ error }) => error)).toEqual([
    undefined,
    expect.stringContaining('"more" is a link that leaves'),
  ]);
});

/** The images are reached only through a link, and another link makes a loop. */
function withLinkedImages() {
  const files = Object.entries(spreadOut()).map(([name, bytes]) => [name.replace(/^Текстуры/, 'store'), bytes]);
  const folder = folderWith(Object.fromEntries(files));
  symlinkSync('store', join(folder, 'Текстуры'));
  symlinkSync('..', join(folder, 'models/up'));
  return folder;
}

test.each([
  ['its images behind a link', withLinkedImages],
  ['a zip in a zip', () => fileWith('a.zip', zipped(zipSync(spreadOut())))],
  [
    'an accessor of no elements',
    () =>
      gltfWith(({ accessors }) =>
        accessors.push({
          ...accessors[0],
          count: 0,
          byteOffset: json.bufferViews[accessors[0].bufferView].byteLength + 4,
        }),
      ),
  ],
  ['spaces, escaped', () => gltfWith(imageAt('my%20maps/a%20b.png'), { 'my maps/a b.png': resources[IMAGE] })],
  ['a bare percent sign', () => gltfWith(imageAt('100%.png'), { '100%.png': resources[IMAGE] })],
  ['backslashes and capitals', () => gltfWith(imageAt('.\\Maps\\A.PNG'), { 'maps/a.png': resources[IMAGE] })],
  [
    'another script, decomposed',
    () => gltfWith(imageAt('кой 樹.png'), { ['кой 樹.png'.normalize('NFD')]: resources[IMAGE] }),
  ],
  ['a data URI', () => gltfWith(imageAt(`data:image/png;base64,${Buffer.from(resources[IMAGE]).toString('base64')}`))],
  ['a byte-order mark', () => gltfWith(undefined, { 'tree.gltf': `\ufeff${JSON.stringify(json)}\r\n` })],
  ['a later minor version', () => gltfWith((copy) => (copy.asset.version = '2.1'))],
  ['its images in a sister folder', () => folderWith(spreadOut())],
  ['its images in a sister folder of a zip', () => fileWith('a.zip', zipSync(spreadOut()))],
  ['a zip that does not flag its UTF-8 names', () => fileWith('a.zip', unflagged(spreadOut()))],
  ['a capital extension', () => fileWith('Моё дерево.GLB', glb)],
  [
    'a zip',
    () =>
      fileWith(
        'Tree.ZIP',
        zipSync({ 'a/tree.gltf': Buffer.from(JSON.stringify(json)), a: resources, '__MACOSX/a/._tree.gltf': glb }),
      ),
  ],
])('a model reads the same with %s', async (_, make) => {
  const reports = await auditPath(make());
  expect(reports.map(({ error, findings }) => error ?? rulesOf(findings))).toEqual([['metallic-dielectric']]);
});

test('a file cut short anywhere is refused', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(glb.length - 1), async (length) => {
      expect((await auditPath(fileWith('a.glb', glb.subarray(0, length))))[0].error).toMatch(/truncated|empty/);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test("a folder's models, scans and archives are all audited, whatever one of them does", async () => {
  const scan = await scanFiles();
  const named = {
    ...json,
    images: json.images.map((image, i) => ({
      ...image,
      uri: `textures/oak_${['rough', 'diff', 'nor_gl', 'col'][i]}.png`,
    })),
  };
  const folder = folderWith({
    'a broken.glb': glb.subarray(0, 30),
    'b.glb': glb,
    'c.zip': zipSync({ textures: scan }),
    'd/tree.gltf': JSON.stringify(named),
    [`d/${BIN}`]: resources[BIN],
    ...Object.fromEntries(json.images.map(({ uri }, i) => [`d/${named.images[i].uri}`, resources[uri]])),
    ...Object.fromEntries(Object.entries(scan).map(([name, bytes]) => [`e/${name}`, bytes])),
  });
  const reports = await auditPath(folder);
  expect(reports.map(({ file, kind }) => [file.slice(folder.length + 1), kind])).toEqual([
    ['a broken.glb', undefined],
    ['b.glb', 'model'],
    ['c.zip', 'scan'],
    ['d/tree.gltf', 'model'],
    ['e', 'scan'],
  ]);
});
