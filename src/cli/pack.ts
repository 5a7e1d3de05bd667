import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { formatBytes } from '../assets/files/input.ts';
import { SCAN_KINDS, type ScanKind } from '../textures/manifest.ts';
import { offOption, plural, positiveNumber } from './text.ts';

interface Options {
  output: string;
  tiers: number[];
  kind?: ScanKind;
  size?: [number, number];
  small?: boolean;
  levels?: boolean;
  licence?: string;
  credit?: string;
  off: string[];
  cache?: string | false;
  threads?: number;
  json?: boolean;
}

function parseTiers(text: string): number[] {
  const sides = text.split(',').map((tier) => Number(tier.replace(/k\s*$/i, '')) * (/k/i.test(tier) ? 1024 : 1));
  if (!sides.every((side) => Number.isInteger(Math.log2(side)) && side >= 4 && side <= 4096))
    throw new InvalidArgumentError('Each tier is a power of two up to 4k, such as "2k,1k,512".');
  return [...new Set(sides)].sort((a, b) => b - a);
}

function parseSize(text: string): [number, number] {
  const [width, height = width] = text.split(/[x×]/i).map(positiveNumber);
  return [width, height];
}

export function addPack(program: Command): void {
  program
    .command('pack')
    .description('turn a scan or a model into KTX2 tiers for the browser')
    .argument('<input>', 'a scan folder or .zip, a .glb or .gltf, or a folder of these')
    .requiredOption('-o, --output <path>', 'a folder, or for one model a .glb or .gltf')
    .addOption(
      new Option('--tiers <sides>', 'longest side of each tier').argParser(parseTiers).default([2048, 1024], '2k,1k'),
    )
    .addOption(new Option('--kind <kind>', 'what a scan is of (default: from its name)').choices(SCAN_KINDS))
    .option('--size <metres>', "a scan's real width and height, such as 1x2", parseSize)
    .option('--small', 'trade some quality, and time, for a smaller download')
    .option('--levels', "also write a plant's levels of detail and impostor, for plantForest")
    .option('--licence <text>', "the source's licence, if no file beside it says")
    .option('--credit <text>', "the source's author")
    .addOption(offOption())
    .option('--cache <folder>', 'where encoded maps are kept (default: ~/.cache/oldgrowth)')
    .option('--no-cache', 'encode everything again')
    .option('--threads <count>', 'encoders to run at once (default: one a core)', positiveNumber)
    .option('--json', 'print the report as JSON')
    .action(run);
}

/** One line that is redrawn on a terminal, and a line for each quarter in a log. */
function progressPrinter(): (share: number) => void {
  let last = -1;
  return (share) => {
    const step = Math.floor(share * (process.stderr.isTTY ? 100 : 4));
    if (step === last) return;
    last = step;
    if (process.stderr.isTTY) process.stderr.write(step < 100 ? `\rEncoding… ${step}%` : '\r\x1b[K');
    else console.error(`Encoding… ${25 * step}%`);
  };
}

async function run(input: string, options: Options): Promise<void> {
  const [{ activeRules }, { packSource }, { Packer }, { runBatch }, { printEntry, printHeading, printUnused }] =
    await Promise.all([
      import('../assets/audit/examine.ts'),
      import('../assets/jobs.ts'),
      import('../assets/pack/packer.ts'),
      import('./batch.ts'),
      import('./text-report.ts'),
    ]);
  activeRules(options);
  const { json, small, threads } = options;
  const cache = options.cache ?? join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'oldgrowth');
  const packer = new Packer({ small, threads, cache: cache || undefined, onProgress: progressPrinter() });

  const files = await runBatch(
    input,
    options,
    (source, place) => packSource(source, place, packer, { ...options, sizeMetres: options.size }),
    (file, { changes, left, images, before, after }) => {
      if (!json) {
        printHeading(file);
        for (const change of changes) printEntry('fixed', change);
        for (const finding of left) printEntry(finding.severity, finding);
        printUnused(images, left);
        console.log(`  ${''.padEnd(6)} ${'download'.padStart(10)} ${'GPU memory'.padStart(12)}`);
        for (const { name, downloadBytes, gpuBytes } of [before, ...after])
          console.log(
            `  ${name.padEnd(6)} ${formatBytes(downloadBytes).padStart(10)} ${formatBytes(gpuBytes).padStart(12)}`,
          );
      }
      return { changes, left, images, before, after };
    },
  ).finally(() => packer.close());

  const { encoded, unchanged } = packer.counts;
  if (json) console.log(JSON.stringify({ files, encoded, unchanged }, null, 2));
  else console.log(`\nEncoded ${plural(encoded, 'map')}; skipped ${unchanged} unchanged.`);
}
