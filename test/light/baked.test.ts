import { execFile } from 'node:child_process';
import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync, gzipSync } from 'node:zlib';
import { Document, NodeIO } from '@gltf-transform/core';
import { KHRLightsPunctual } from '@gltf-transform/extensions';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { bakeField, loadField, solveField } from '../../src/index.ts';
import { ground, grove, IN_GROVE, leafLook, part, stops } from './scenes.ts';

const OPTIONS = { tier: 'low', towardsSun: [0.6, 0.8, 0] } as const;
const bytes = await bakeField({ occluders: grove() }, OPTIONS);
const field = await loadField(bytes, { occluders: grove() });

test('a baked field is small, and close to a live one', async () => {
  const live = await solveField({ occluders: grove() }, OPTIONS);
  for (const [position, normal] of [
    [IN_GROVE],
    [
      [4, 2, 3.5],
      [-1, 0, 0],
    ],
    [[-3, 0, 0]],
  ]) {
    const [a, b] = [field.sample(position, normal), live.sample(position, normal)];
    expect(stops(a.sky, b.sky)).toBeLessThan(0.15);
    const [baked, solved] = [a, b].map(({ sky, skyScatter, sunScatter }) => sky + skyScatter[1] + 5 * sunScatter[1]);
    expect(stops(baked, solved)).toBeLessThan(0.2);
  }
  expect(field.sample([500, 0, 0])).toMatchObject({ sky: 1, sun: 1 });
  expect(bytes.length).toBeLessThan(1e6);
});

test('it loads for the same scene merged and reordered', async () => {
  const merged = grove()
    .reverse()
    .map(({ geometry: { positions }, transforms, medium, look }) => {
      const copies = Array.from({ length: transforms.length / 16 }, (_, n) =>
        [...positions].map((value, i) => value + transforms[n * 16 + 12 + (i % 3)]),
      );
      return part(medium, copies.flat(), look);
    });
  expect((await loadField(bytes, { occluders: merged })).sample(IN_GROVE)).toEqual(field.sample(IN_GROVE));
});

test('it is mirrored for a mirrored scene', async () => {
  const mirrored = (await loadField(bytes, { occluders: grove(1, -1) })).sample([-4, 2, 3.5], [1, 0, 0]);
  const light = field.sample([4, 2, 3.5], [-1, 0, 0]);
  expect(mirrored.sky).toBeCloseTo(light.sky, 4);
  expect(mirrored.sunScatter[1]).toBeCloseTo(light.sunScatter[1], 4);
});

test.each([
  ['felled', (crowns) => (crowns.transforms = crowns.transforms.slice(16)), /stale.*triangles/],
  ['moved', (crowns) => (crowns.transforms[14] += 0.3), /stale.*moved/],
  ['turned red', (crowns) => (crowns.look = leafLook([0.6, 0.1, 0.05])), /stale.*materials/],
])('it is stale once a tree is %s', async (_, change, message) => {
  const occluders = grove();
  change(occluders[0]);
  await expect(loadField(bytes, { occluders })).rejects.toThrow(message);
});

test('it is stale once a listed tree or the canopy map changes', async () => {
  const scene = (x, share) => ({
    trees: [{ position: [x, 0, 0], height: 9, crownRadius: 3 }],
    canopy: { density: [share, 1], columns: 2, min: [0, 0], max: [4, 4], top: 3 },
    groundHeight: 0,
  });
  const listed = await bakeField(scene(1, 0), { tier: 'low' });
  await loadField(listed, scene(1, 0));
  await expect(loadField(listed, scene(2, 0))).rejects.toThrow('stale');
  await expect(loadField(listed, scene(1, 1))).rejects.toThrow('stale');
});

test('another file, another version and a cut file are told apart', async () => {
  await expect(loadField(new TextEncoder().encode('<!doctype html>'))).rejects.toThrow('not a file from');
  await expect(loadField(bytes.with(4, 3))).rejects.toThrow('version 3');
  await expect(loadField(bytes.subarray(0, -3))).rejects.toThrow('damaged');
});

test('damage anywhere gives a clear error or finite light', async () => {
  const small = await bakeField({ occluders: [ground(40, 0.2)] }, OPTIONS);
  const body = gunzipSync(small.subarray(8));
  const headerEnd = 4 + body.readUInt32LE(0);
  const expected = (await loadField(small)).texture.data;
  const clear = (error) => expect(error.message).toMatch(/^oldgrowth: the baked light is/);
  const outside = fc.asyncProperty(fc.nat(small.length - 1), fc.integer({ min: 1, max: 255 }), (at, flip) =>
    loadField(small.with(at, small[at] ^ flip))
      .then(
        ({ texture }) => expect(Buffer.compare(Buffer.from(texture.data.buffer), Buffer.from(expected.buffer))).toBe(0),
        clear,
      )
      .then(() => true),
  );
  await fc.assert(outside, { seed: 11, numRuns: 80 });
  // Past the checksum, as a faulty writer would leave it.
  const inside = fc.asyncProperty(fc.nat(headerEnd), fc.constantFrom(...Buffer.from('09e-,]"n\xff')), (at, byte) =>
    loadField(Buffer.concat([small.subarray(0, 8), gzipSync(body.with(at, byte), { level: 1 })]))
      .then(
        (loaded) =>
          expect(
            Object.values(loaded.sample([1, 0, 2]))
              .flat()
              .every(Number.isFinite),
          ).toBe(true),
        clear,
      )
      .then(() => true),
  );
  await fc.assert(inside, { seed: 12, numRuns: 80 });
});

test('oldgrowth bake takes the sun from the model, and leaves nothing after a failure', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'bake '));
  onTestFinished(() => rm(folder, { recursive: true }));
  const document = new Document();
  const [buffer, scene] = [document.createBuffer(), document.createScene()];
  for (const [i, { geometry, transforms }] of grove().entries()) {
    const positions = document.createAccessor().setType('VEC3').setArray(geometry.positions).setBuffer(buffer);
    const material = document
      .createMaterial(['leaves', 'bark', 'ground'][i])
      .setBaseColorFactor([0.1, 0.2, 0.05, 1])
      .setDoubleSided(!i);
    const mesh = document
      .createMesh()
      .addPrimitive(document.createPrimitive().setAttribute('POSITION', positions).setMaterial(material));
    for (let at = 0; at < transforms.length; at += 16)
      scene.addChild(
        document
          .createNode()
          .setMesh(mesh)
          .setMatrix([...transforms.subarray(at, at + 16)]),
      );
  }
  const sun = document.createExtension(KHRLightsPunctual).createLight().setType('directional');
  scene.addChild(
    document.createNode().setRotation([-Math.SQRT1_2, 0, 0, Math.SQRT1_2]).setExtension('KHR_lights_punctual', sun),
  );
  const [model, output] = [join(folder, 'Шума 1.GLB'), join(folder, 'light.field')];
  await writeFile(model, await new NodeIO().registerExtensions([KHRLightsPunctual]).writeBinary(document));
  const bake = (...rest) =>
    promisify(execFile)(process.execPath, ['--import', 'tsx', 'src/cli/main.ts', 'bake', model, ...rest]);

  await expect(bake('-o', output, '--sun', '0,0')).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringContaining('three numbers'),
  });
  await expect(bake('-o', model)).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringContaining('part of the input'),
  });
  expect(await readdir(folder)).toHaveLength(1);
  await bake('-o', output, '--quality', 'low');
  const baked = await loadField(await readFile(output));
  expect(stops(baked.sample(IN_GROVE).sky, field.sample(IN_GROVE).sky)).toBeLessThan(0.1);
  expect(baked.sample([12, 0, 2]).sun).toBeLessThan(0.3);
});
