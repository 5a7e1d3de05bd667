import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { Option, program } from 'commander';
import { TARGETS, type Target } from '../../demo/stage/types.ts';
import { readFloatImage } from '../../src/assets/image/float.ts';
import { createIO } from '../../src/assets/model/read.ts';
import { onStage } from '../browser/run.ts';
import { fromCaller, runCommand } from '../command.ts';
import type { Stand } from './render.ts';

interface Options {
  engine: Target;
  out: string;
  stock?: boolean;
  softSun?: boolean;
  planted?: boolean;
  untagged?: boolean;
}

/** 256 samples in each of the 32 × 18 blocks. */
const SIZE = { width: 512, height: 288 };
const STAND_FIELDS = ['sunIrradiance', 'toSun', 'verticalFovDegrees', 'views'];

async function readStand(file: string): Promise<Stand> {
  const stand = JSON.parse(new TextDecoder().decode(await readFile(file)));
  const missing = STAND_FIELDS.filter((field) => stand[field] === undefined);
  if (!stand.sky && !stand.skyRadiance) missing.push('sky or skyRadiance');
  if (missing.length) throw new Error(`${file} lacks ${missing.join(', ')}.`);
  if (!stand.sky) return stand;
  const name = resolve(dirname(file), stand.sky);
  return { ...stand, sky: await readFloatImage({ name, bytes: await readFile(name) }) };
}

/** Most trees that people download do not say how much light their leaves pass. */
async function withoutTransmission(model: Uint8Array): Promise<Uint8Array> {
  const io = createIO();
  const document = await io.readBinary(model);
  document.disposeExtension('KHR_materials_diffuse_transmission');
  return io.writeBinary(document);
}

program
  .name('npm run -s truth --')
  .description("Renders a stand's views, overcast and sunny, as blocks of linear light to score against a path tracer.")
  .argument('<stand>', 'a folder with stand.glb and stand.json')
  .addOption(new Option('--engine <engine>', 'the target').choices(TARGETS).makeOptionMandatory())
  .requiredOption('--out <file>', 'where to write the frames, as JSON')
  .option('--stock', 'leave lightForest out')
  .option('--soft-sun', 'add softSun')
  .option('--planted', 'draw the plants through plantForest')
  .option('--untagged', "strip the leaves' KHR_materials_diffuse_transmission")
  .action(async (folder: string, options: Options) => {
    const { engine, out, stock = false, softSun = false, planted = false } = options;
    const stand = await readStand(fromCaller(folder, 'stand.json'));
    const tagged = new Uint8Array(await readFile(fromCaller(folder, 'stand.glb')));
    const model = options.untagged ? await withoutTransmission(tagged) : tagged;
    const frames = await onStage(
      { target: engine, ...SIZE },
      async (stage, job) =>
        (await load<typeof import('./render.ts')>('/tools/truth/render.ts')).renderStand(stage, job),
      { stand, model, stock, softSun, planted },
    );
    await mkdir(dirname(fromCaller(out)), { recursive: true });
    await writeFile(fromCaller(out), JSON.stringify(frames));
  });

await runCommand(program);
