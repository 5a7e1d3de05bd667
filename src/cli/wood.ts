import { InvalidArgumentError, type Command } from 'commander';
import type { WoodOptions } from '../features/wood/options.ts';
import { WOOD_FINISHES } from '../features/wood/finishes.ts';
import { WOOD_SPECIES } from '../features/wood/species.ts';
import { printable } from './text.ts';

const LARGEST_MAP = 4096;

function anyNumber(text: string): number {
  if (!text.trim() || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

function mapSize(text: string): number {
  const size = Number(text);
  if (size >= 64 && size <= LARGEST_MAP && Number.isInteger(Math.log2(size))) return size;
  throw new InvalidArgumentError(`It must be a power of two from 64 to ${LARGEST_MAP}.`);
}

export function addWood(program: Command): void {
  program
    .command('wood')
    .description('cut a model from solid wood, as ordinary glTF maps')
    .argument('<model>', 'a .glb or .gltf')
    .requiredOption('-o, --output <path>', 'a .glb or .gltf')
    .option('--species <name>', Object.keys(WOOD_SPECIES).join(', '), 'oak')
    .option('--finish <name>', Object.keys(WOOD_FINISHES).join(', '), 'oil')
    .option('--cut <name>', 'flat, rift, quarter, end or log', 'flat')
    .option('--seed <number>', 'another seed, another tree', anyNumber, 0)
    .option('--axis <x|y|z>', "the grain's direction in each mesh (default: each piece's long axis)")
    .option('--metres-per-unit <number>', '0.01 for a model in centimetres', anyNumber, 1)
    .option('--wear <0..1>', "wear at the edges (default: the finish's)", anyNumber)
    .option('--saw-marks <0..1>', "(default: the finish's)", anyNumber)
    .option('--material <name>', 'replace only this material; may be repeated', (name, names: string[] = []) => [
      ...names,
      name,
    ])
    .option('--size <texels>', 'the side of the maps (default: to suit the model, up to 2048)', mapSize)
    .action(run);
}

async function run(
  input: string,
  options: WoodOptions & { output: string; material?: string[]; size?: number },
): Promise<void> {
  const { bakeWoodFile } = await import('../assets/wood/file.ts');
  const { output, material: materials } = options;
  const { size, unwrapped, texelSize, dropped } = await bakeWoodFile(input, output, { ...options, materials });
  for (const name of dropped) console.error(`oldgrowth: the extension ${printable(name)} was left out.`);
  const maps = `${size}² maps on ${unwrapped ? 'new' : 'its own'} UVs, about ${(1000 * texelSize).toPrecision(2)} mm a texel`;
  console.log(`Wrote ${printable(output)}: ${maps}.`);
}
