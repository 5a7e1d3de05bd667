import { join } from 'node:path';
import { Document } from '@gltf-transform/core';
import { PlaneGeometry } from 'three';
import { expect, test } from 'vitest';
import { toSrgbByte } from '../../src/assets/image/decode.ts';
import { packSource } from '../../src/assets/jobs.ts';
import { Packer } from '../../src/assets/pack/packer.ts';
import { createIO } from '../../src/assets/model/read.ts';
import { onStage, TARGETS } from '../support/index.ts';
import { addMesh, sourcesAt, texturesIn, workspace } from './fixtures.ts';

const CORNERS = [
  [220, 40, 40, 255],
  [40, 200, 60, 255],
  [128, 128, 128, 255],
  [0, 0, 0, 0],
];

/** A card with a chart of four corners, the last one clear, as PNG and packed. */
async function cards() {
  const document = new Document();
  const texture = texturesIn(document);
  const material = document
    .createMaterial('chart')
    // Large enough to be encoded in two strips, from sides that are not multiples of four.
    .setBaseColorTexture(await texture((u, v) => CORNERS[Math.round(u) + 2 * Math.round(v)], 501, 499))
    .setNormalTexture(await texture(() => [128, 170, 248], 8))
    .setMetallicRoughnessTexture(await texture(() => [255, 128, 0], 1))
    .setAlphaMode('MASK');
  addMesh(document, new PlaneGeometry(10, 10), material);
  const plain = await createIO().writeBinary(document);
  const [source] = await sourcesAt(join(workspace()({ 'card.glb': plain }), 'card.glb'));
  const packer = new Packer({});
  const { files } = await packSource(source, 'packed.glb', packer, { tiers: [1024] }).finally(() => packer.close());
  return [plain, new Uint8Array(files.get('packed.glb'))];
}

const models = await cards();

test.each(TARGETS)('a packed model draws like its source, with no outside request: %s', async (target) => {
  const { pictures, outside } = await onStage(
    { target, width: 40, height: 40 },
    async (stage, { files, isBabylon }) => {
      if (isBabylon) (await load('oldgrowth/babylon')).useLocalKtx2();
      stage.setCamera({ eye: [0, 0, 100], target: [0, 0, 0], fov: 0.1 });
      stage.setSun({ direction: [0.5, 0.6, 1], irradiance: 3 });
      const corners = [];
      for (const bytes of files) {
        const model = await stage.addGltf(bytes);
        const picture = await stage.read();
        corners.push([10, 30].flatMap((y) => [10, 30].map((x) => picture.at(x, y))));
        model.remove();
      }
      const requests = performance.getEntriesByType('resource').map(({ name }) => name);
      return { pictures: corners, outside: requests.filter((url) => new URL(url).origin !== location.origin) };
    },
    { files: models, isBabylon: target.startsWith('babylon') },
  );
  const [plain, packed] = pictures.map((corners) => corners.flat().map(toSrgbByte));
  expect(pictures[0].map((corner) => corner[3])).toEqual([1, 0, 1, 1]);
  expect(Math.max(...plain.map((value, i) => Math.abs(value - packed[i])))).toBeLessThanOrEqual(3);
  expect(outside).toEqual([]);
});
