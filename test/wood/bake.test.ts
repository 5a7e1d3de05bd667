import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { afterAll, expect, test } from 'vitest';
import { chamferedBox } from '../../demo/pages/workshop/shapes.ts';
import { geometryArrays } from '../../demo/stage/geometry.ts';
import { bakeWoodFile } from '../../src/assets/wood/file.ts';
import { onStage } from '../support/index.ts';

const folder = mkdtempSync(join(tmpdir(), 'wood-'));
afterAll(() => rmSync(folder, { recursive: true }));
const inFolder = (name: string) => join(folder, name);

async function errorsIn(path: string) {
  const { issues } = await createRequire(import.meta.url)('gltf-validator').validateBytes(
    new Uint8Array(readFileSync(path)),
  );
  return issues.messages.filter(({ severity }: { severity: number }) => severity < 2);
}

/** Two nodes that share a board without UVs, one of them stretched, and a nail of another material. */
async function shelf(name: string, withNormals = true) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type: 'SCALAR' | 'VEC3', array: Float32Array | Uint32Array) =>
    document
      .createAccessor('', buffer)
      .setType(type)
      .setArray(array as never);
  const mesh = (size: [number, number, number], material: string) => {
    const { positions, normals, indices } = geometryArrays(chamferedBox(size));
    const primitive = document.createPrimitive().setIndices(accessor('SCALAR', indices));
    primitive.setAttribute('POSITION', accessor('VEC3', positions)).setMaterial(document.createMaterial(material));
    return document
      .createMesh()
      .addPrimitive(withNormals ? primitive.setAttribute('NORMAL', accessor('VEC3', normals)) : primitive);
  };
  const board = mesh([0.2, 0.02, 0.07], 'Planks');
  document
    .createScene()
    .addChild(document.createNode('near').setMesh(board).setTranslation([0.01, 0, 0.035]))
    .addChild(document.createNode('far').setMesh(board).setTranslation([0.01, 0, -0.035]).setScale([1.3, 1, 1]))
    .addChild(
      document
        .createNode('nail')
        .setMesh(mesh([0.01, 0.01, 0.01], 'Iron'))
        .setTranslation([0, -0.05, 0]),
    );
  await new NodeIO().write(inFolder(name), document);
  return inFolder(name);
}

const run = (...args: string[]) =>
  spawnSync(process.execPath, ['--import', 'tsx', 'src/cli/main.ts', 'wood', ...args], { encoding: 'utf8' });

test('a baked model is valid glTF, and a stock loader draws it like the live one', async () => {
  const [input, output] = [await shelf('my shelf.glb'), inFolder('baked.glb')];
  const { status, stdout, stderr } = run(
    input,
    '--species',
    'Pine',
    '--finish',
    'raw',
    '--seed',
    '3',
    '--size',
    '1024',
    '-o',
    output,
  );
  expect([status, stderr, stdout]).toEqual([0, '', expect.stringContaining('on new UVs')]);
  expect(await errorsIn(output)).toEqual([]);

  const files = [input, output].map((path) => new Uint8Array(readFileSync(path)));
  for (const target of ['three-webgl', 'babylon-webgl2'] as const) {
    const seen = await onStage(
      { target, width: 128, height: 128 },
      async (stage, [plain, baked]) => {
        const { studio, mean, correlation } = await load<typeof import('./scenes.ts')>('/test/wood/scenes.ts');
        const { wood, above } = await studio(stage);
        const pictures = [];
        for (const bytes of [plain, baked]) {
          const model = await stage.addGltf(bytes);
          if (bytes === plain) {
            const material = wood({ species: 'pine', finish: 'raw', seed: 3 });
            for (const mesh of model.meshes) Object.assign(mesh, { material });
          }
          const lit = [];
          for (const z of [0, 1, -1]) {
            stage.setSky({ kind: 'hemispheric', radiance: z ? 0 : 1 });
            stage.setSun({ direction: [0.3 * z, 0.3, z], irradiance: Math.abs(z) });
            lit.push(await above([0, 0.01, 0.035], 0.06));
          }
          pictures.push({ colour: lit[0], relief: lit[1].map((value, i) => value / lit[2][i]) });
          model.remove();
        }
        const [live, copy] = pictures;
        const error = mean(live.colour.map((value, i) => Math.abs(value - copy.colour[i]))) / mean(live.colour);
        return { error, relief: correlation(live.relief, copy.relief) };
      },
      files,
    );
    expect(seen.error).toBeLessThan(0.03);
    expect(seen.relief).toBeGreaterThan(0.5);
  }
});

test('it bakes only the materials named, keeps an atlas that it is given, and writes .gltf too', async () => {
  const [first, second] = [inFolder('first.glb'), inFolder('second.gltf')];
  const options = { size: 128, materials: ['planks'] };
  expect(await bakeWoodFile(await shelf('bare.glb', false), first, options)).toMatchObject({ unwrapped: true });
  expect(await errorsIn(first)).toEqual([]);
  expect(await bakeWoodFile(first, second, options)).toMatchObject({ unwrapped: false });
  const root = (await new NodeIO().read(second)).getRoot();
  const textured = root.listMaterials().map((material) => [material.getName(), !!material.getBaseColorTexture()]);
  expect(Object.fromEntries(textured)).toEqual({ Planks: true, Iron: false });
  expect([root.listNodes().length, root.listMeshes().length, root.listTextures().length]).toEqual([3, 3, 3]);
});

test('bad input is named, and nothing is written or lost', async () => {
  const [input, output] = [await shelf('input.glb'), inFolder('never.glb')];
  const before = readFileSync(input);
  writeFileSync(inFolder('cut.glb'), before.subarray(0, 300));
  await expect(bakeWoodFile(input, input, {})).rejects.toThrow(/part of the input/);
  await expect(bakeWoodFile(input, inFolder('out.png'), {})).rejects.toThrow(/must end in .glb/);
  await expect(bakeWoodFile(inFolder('cut.glb'), output, {})).rejects.toThrow(/truncated/);
  await expect(bakeWoodFile(input, output, { materials: ['Oak'] })).rejects.toThrow(
    /no material "Oak". It has: Planks, Iron/,
  );
  expect(run(input, '--species', 'teak', '-o', output)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('one of oak'),
  });
  expect([existsSync(output), readFileSync(input).equals(before)]).toEqual([false, true]);
});
