import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { createIO } from '../../src/assets/model/read.ts';
import { soundTree, workspace } from '../assets/fixtures.ts';
import { fileUrl, onStage } from '../support/index.ts';

const MAIN = fileURLToPath(new URL('../../src/cli/main.ts', import.meta.url));
const folder = workspace()({ 'Бреза 1.glb': await createIO().writeBinary((await soundTree()).document) });
const command = ['pack', 'Бреза 1.glb', '-o', 'out/birch.glb', '--levels', '--tiers', '64', '--no-cache'];
await promisify(execFile)(process.execPath, ['--import', import.meta.resolve('tsx'), MAIN, ...command], {
  cwd: folder,
});

test.each(['three-webgl', 'babylon-webgl2'])(
  'the levels that pack wrote draw as those made in the page: %s',
  async (target) => {
    const files = {
      model: new Uint8Array(readFileSync(join(folder, 'Бреза 1.glb'))),
      baked: await fileUrl(join(folder, 'out/birch.levels')),
    };
    const { means, refusal } = await onStage(
      { target, width: 256, height: 256 },
      async (stage, { model, baked }) => {
        const { meshes, bounds } = await stage.addGltf(model);
        const height = bounds.max[1];
        stage.setSky({ kind: 'hemispheric', radiance: 1 });
        const plant = (own) =>
          stage.call('plantForest', {
            camera: stage.camera,
            wind: 0,
            trees: [{ model: meshes, positions: [{ x: 0, z: 0, yaw: 0, scale: 1 }], ...own }],
          });
        const means = [];
        for (const own of [{}, { baked }]) {
          const stand = await plant(own);
          stand.set({ quality: 'low' });
          for (const away of [3, 30]) {
            stage.setCamera({ eye: [0, height / 2, away * height], target: [0, height / 2, 0], fov: 1.3 / away });
            const picture = await stage.read();
            means.push([picture.mean(0, 0, 128, 256)[3], picture.mean(128, 0, 128, 256)[3], stand.stats.impostors]);
          }
          stand.dispose();
        }
        const other = stage.add({ geometry: { shape: 'cylinder', radius: 1, height: 9 } });
        return { means, refusal: await plant({ model: other, baked }).catch(String) };
      },
      files,
    );
    expect(means.map(([, , impostors]) => impostors)).toEqual([0, 1, 0, 1]);
    for (const i of [0, 1]) for (const half of [0, 1]) expect(means[i + 2][half] / means[i][half]).toBeCloseTo(1, 1);
    expect(refusal).toMatch(/trees\[0\]\.baked was made for another model/);
  },
);
