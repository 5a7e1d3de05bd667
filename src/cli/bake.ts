import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Tier } from '../core/tier.ts';
import type { Point } from '../core/part.ts';
import { printable } from './text.ts';

interface BakeOptions {
  output: string;
  sun?: Point;
  quality: Tier;
  metresPerUnit?: number;
}

function parseSun(text: string): Point {
  const numbers = text.split(',').map((part) => (part.trim() ? Number(part) : NaN));
  if (numbers.length !== 3 || !numbers.every(Number.isFinite) || !numbers.some(Boolean)) {
    throw new InvalidArgumentError('Give three numbers that are not all zero, such as 0.3,0.8,-0.5.');
  }
  return [numbers[0], numbers[1], numbers[2]];
}

export function addBake(program: Command): void {
  program
    .command('bake')
    .description("solve a scene's light ahead of time, for lightForest's option `baked`")
    .argument('<input>', 'a .glb or .gltf that holds the whole forest')
    .requiredOption('-o, --output <path>', 'the file to write')
    .option(
      '--sun <x,y,z>',
      "towards the sun, in the model's axes (default: its brightest directional light)",
      parseSun,
    )
    .addOption(new Option('--quality <tier>', 'how fine').choices(['low', 'medium', 'high']).default('medium'))
    .option('--metres-per-unit <number>', 'default: worked out from the plants', Number)
    .action(run);
}

async function run(input: string, { output, sun, quality, metresPerUnit }: BakeOptions): Promise<void> {
  const [
    { readModel },
    { checkOutputs, writeWhole },
    { formatBytes },
    { documentOccluders, documentSun },
    { bakeField },
  ] = await Promise.all([
    import('../assets/model/read.ts'),
    import('../assets/files/output.ts'),
    import('../assets/files/input.ts'),
    import('./bake-scene.ts'),
    import('../light/bake.ts'),
  ]);
  const { document, paths } = await readModel(input);
  await checkOutputs([output], paths);
  const towardsSun = sun ?? documentSun(document);
  const occluders = await documentOccluders(document);
  if (!occluders.length) throw new Error(`"${input}" has no mesh that blocks light.`);
  const bytes = await bakeField({ occluders, metresPerUnit }, { tier: quality, towardsSun }).catch((error: Error) => {
    throw new Error(error.message.replace(/^oldgrowth: /, ''));
  });
  await writeWhole(new Map([[output, bytes]]), paths);
  console.log(printable(`Wrote ${output}, ${formatBytes(bytes.length)}.`));
  if (!towardsSun)
    console.log('It has no sun, so a scene with one shows it at once and then solves again. Add --sun to avoid that.');
}
