/** `npm run shots -- shade`: stock beside `lightForest` with no options, and the figures that it is held to. */
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import type { Target } from '../../demo/stage/types.ts';
import { onStage } from '../browser/run.ts';
import type { Shot } from './shade-page.ts';
import { SHADE_SCENES } from './shade-scenes.ts';

export interface ShadeOptions {
  engines: Target[];
  size: { width: number; height: number };
  models?: string;
  out: string;
}

/** The targets hold for a forest whose stock median is under this, of 255. */
const DARK_MEDIAN = 60;

/** A .glb, or a .gltf with its other files inside it. Blended crowns are cut out, or Babylon.js would cast no shade. */
async function modelBytes(path: string): Promise<Uint8Array> {
  const bytes = new Uint8Array(await readFile(path));
  if (path.endsWith('.glb')) return bytes;
  const gltf = JSON.parse(new TextDecoder().decode(bytes));
  for (const material of gltf.materials) if (material.alphaMode === 'BLEND') material.alphaMode = 'MASK';
  for (const part of [...gltf.buffers, ...(gltf.images ?? [])]) {
    if (!part.uri || part.uri.startsWith('data:')) continue;
    const content = await readFile(join(dirname(path), decodeURIComponent(part.uri)), 'base64');
    part.uri = `data:application/octet-stream;base64,${content}`;
  }
  return new TextEncoder().encode(JSON.stringify(gltf));
}

function describe({ median, nearBlack, fleckStops, orderKept, openGround }: Shot): string {
  const pair = (values: number[], digits: number): string => values.map((it) => it.toFixed(digits)).join(' → ');
  const dark = median[0] < DARK_MEDIAN;
  const missed = Object.entries({
    median: dark && median[1] < 1.25 * median[0],
    'near-black': dark && nearBlack[1] > nearBlack[0] / 2,
    flecks: dark && !(fleckStops[1] >= (2 / 3) * fleckStops[0]),
    'open ground': Math.abs(openGround - 1) > 0.02,
  }).flatMap(([name, isMissed]) => (isMissed ? name : []));
  return [
    `median ${pair(median, 0)} (×${(median[1] / median[0]).toFixed(2)})`,
    `near-black ${pair(
      nearBlack.map((share) => 100 * share),
      1,
    )}%`,
    `flecks ${pair(fleckStops, 2)} stops`,
    `order kept ${(100 * orderKept).toFixed(1)}%`,
    `open ground ×${openGround.toFixed(3)}`,
    ...(missed.length ? [`missed: ${missed.join(', ')}`] : []),
  ].join('; ');
}

/** `wanted` holds scene names; an undefined entry asks for all. Each picture has stock on the left. */
export async function shootShade(wanted: (string | undefined)[], options: ShadeOptions): Promise<void> {
  const { engines, size, models, out } = options;
  const names = Object.keys(SHADE_SCENES);
  const unknown = wanted.find((name) => name && !names.includes(name));
  if (unknown) throw new Error(`shade has no scene "${unknown}". Choose from ${names.join(', ')}.`);
  await mkdir(out, { recursive: true });
  for (const name of names.filter((it) => wanted.includes(undefined) || wanted.includes(it))) {
    const scene = SHADE_SCENES[name];
    const model = 'file' in scene.tree ? scene.tree.file : undefined;
    if (model && !models) {
      console.log(`${name} is left out: pass --models with the folder that holds ${model}.`);
      continue;
    }
    const file = model ? await modelBytes(join(models!, model)) : undefined;
    for (const target of engines) {
      const shots = await onStage(
        { target, ...size, antialias: true },
        async (stage, job) =>
          (await load<typeof import('./shade-page.ts')>('/tools/shots/shade-page.ts')).shootShade(
            stage,
            job.scene,
            job.file,
          ),
        { scene, file },
      );
      for (const shot of shots) {
        const path = join(out, `shade-${name}.${shot.toneMapped ? 'aces' : 'plain'}.${target}.png`);
        const halves = shot.pictures.map((input) =>
          sharp(input, { raw: { ...size, channels: 4 } })
            .removeAlpha()
            .png()
            .toBuffer(),
        );
        await sharp(await Promise.all(halves), { join: { across: 2 } }).toFile(path);
        console.log(`${path}\n  ${describe(shot)}`);
      }
    }
  }
}
