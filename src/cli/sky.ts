import { basename, extname, join } from 'node:path';
import type { Command } from 'commander';
import { printable } from './text.ts';

export function addSky(program: Command): void {
  program
    .command('sky')
    .description('split a panorama into a sun and the sky without it')
    .argument('<input>', 'an equirectangular .hdr or .exr')
    .requiredOption('-o, --output <path>', 'a .hdr or .exr, with the sun in a .json beside it; or a folder')
    .option('--json', "print the sun's JSON")
    .action(run);
}

async function run(input: string, { output, json }: { output: string; json?: boolean }): Promise<void> {
  const [
    { readFloatImage },
    { readHeader },
    { readWholeFile },
    { checkOutputFolder, writeWhole },
    { extractSun },
    { sunLines },
    { writeExr, writeHdr },
  ] = await Promise.all([
    import('../assets/image/float.ts'),
    import('../assets/image/header.ts'),
    import('../assets/files/folder.ts'),
    import('../assets/files/output.ts'),
    import('../assets/sky/sun.ts'),
    import('../assets/sky/sun-lines.ts'),
    import('hdrify'),
  ]);
  const isFile = /\.(hdr|exr)$/i.test(output);
  if (!isFile) await checkOutputFolder(output, 'an .hdr or an .exr');
  const bytes = await readWholeFile(input);
  const file = { name: basename(input), bytes };
  const { width, height, data } = await readFloatImage(file);
  const facts = extractSun({ width, height, data });

  const skyPath = isFile ? output : join(output, /\.exr$/i.test(input) ? 'sky.exr' : 'sky.hdr');
  const sunPath = isFile ? output.replace(/\w+$/, 'json') : join(output, 'sun.json');
  const write = /exr$/i.test(skyPath) ? writeExr : writeHdr;
  const { format, isPlain } = await readHeader(file);
  const unchanged = !facts.sun && isPlain && extname(skyPath).toLowerCase() === `.${format}`;
  const sky = unchanged ? bytes : write({ width, height, data, linearColorSpace: 'linear-rec709' });
  const text = JSON.stringify(
    facts,
    (_, value) => (typeof value === 'number' ? Number(value.toPrecision(5)) : value),
    2,
  );
  await writeWhole(
    new Map<string, Uint8Array | string>([
      [sunPath, `${text}\n`],
      [skyPath, sky],
    ]),
    [input],
    output,
  );

  if (json) return console.log(text);
  const { sun, brightest } = facts;
  const list = (values: readonly number[]): string => values.map((value) => value.toFixed(3)).join(', ');
  console.log(
    sun
      ? `The sun gives ${Math.round(100 * sun.share)}% of the light.\n  direction   ${list(sun.direction)}\n` +
          `  colour      ${list(sun.color)}\n  irradiance  ${sun.irradiance.toPrecision(4)}`
      : `No dominant sun: the 5° around the brightest texel hold ${(100 * brightest.share).toFixed(1)}% of the light. The sky is unchanged.`,
  );
  console.log(printable(`Wrote ${skyPath} and ${sunPath}`));
  for (const [engine, lines] of Object.entries(sun ? sunLines(sun) : {})) console.log(`\n// ${engine}\n${lines}`);
}
