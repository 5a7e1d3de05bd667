import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { copyChannel } from '../../src/assets/image/alpha.ts';
import { encodeImage } from '../../src/assets/image/encode.ts';
import { toTexels } from '../../src/assets/image/sharp.ts';
import { transcodeKtx2 } from '../../src/assets/image/ktx2.ts';
import { renormalise } from '../../src/assets/image/normal-map.ts';
import { encoderOptions } from '../../src/assets/pack/compress.ts';
import type { Image } from '../../src/core/part.ts';
import { ROOT } from '../../tools/project.ts';
import { buildCommandLine, ezTreeAsset, inTemporaryFolder, timeProcess } from '../command-line.ts';
import { compare, type NodeBenchmark } from '../measure.ts';

/** A bark scan repeated to 2048×1024, which keeps a round under a minute. */
const scanMap = (kind: string): Promise<Image> =>
  toTexels(
    sharp(ezTreeAsset(`bark/birch_${kind}_1k.jpg`))
      .resize(1024, 1024)
      .extend({ right: 1024, extendWith: 'repeat' }),
  );

function psnr(a: Image, b: Image): number {
  const squares = a.data.reduce((sum, value, i) => sum + (value - b.data[i]) ** 2, 0);
  return 10 * Math.log10((255 ** 2 * 3 * a.width * a.height) / squares);
}

export default {
  run: () =>
    inTemporaryFolder(async (folder) => {
      const [color, normal, roughness, occlusion] = await Promise.all(
        ['color', 'normal', 'roughness', 'ao'].map(scanMap),
      );
      // The peer is handed its maps ready packed and normalised.
      const surface = { ...color, data: Buffer.alloc(color.data.length, Uint8Array.of(0, 0, 128, 255)) };
      copyChannel(roughness, 1, copyChannel(occlusion, 1, surface, 0), 1);
      const maps = { color, normal: renormalise(normal), surface };
      mkdirSync(join(folder, 'scan'));
      const pathOf = (name: string): string =>
        join(folder, name === 'surface' ? 'surface.png' : `scan/bark_${name}.png`);
      for (const [name, image] of Object.entries({ ...maps, roughness, occlusion }))
        writeFileSync(pathOf(name), (await encodeImage(image)).bytes);

      const jobs = Object.keys(maps).flatMap((name) =>
        [2048, 1024].map((side) => ({
          input: pathOf(name),
          output: join(folder, `${name}-${side / 1024}k.ktx2`),
          side,
          options: encoderOptions({ kind: name === 'color' || name === 'normal' ? name : 'data' }),
        })),
      );
      const cli = buildCommandLine();
      const threads = availableParallelism();
      const pack = ['pack', join(folder, 'scan'), '-o', join(folder, 'ours'), '--no-cache', '--threads', `${threads}`];
      const comparisons = await compare({
        ours: () => timeProcess([cli, ...pack]),
        peers: {
          encoder: () => timeProcess([join(ROOT, 'bench/plain-encoder.js'), JSON.stringify({ jobs, threads })]),
        },
        rounds: Number(process.env.BENCH_ROUNDS ?? 3),
        warmUps: 0,
      });

      for (const [name, image] of Object.entries(maps)) {
        const quality = async (place: string): Promise<number> =>
          psnr(image, await transcodeKtx2(readFileSync(join(folder, place, `${name}-2k.ktx2`))));
        const [ours, peer] = [await quality('ours'), await quality('.')];
        console.error(`  ${name}: ${ours.toFixed(2)} dB, against ${peer.toFixed(2)} dB`);
        if (!(ours > peer - 0.1))
          throw new Error(`The ${name} map is worse than the peer's, so the times cannot be compared.`);
      }
      return comparisons;
    }),
} satisfies NodeBenchmark;
