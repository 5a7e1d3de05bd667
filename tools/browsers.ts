/** Draws a tiny scene with every feature in Chromium, Firefox and WebKit, and fails if the pictures differ. */
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { Argument, Option, program } from 'commander';
import sharp from 'sharp';
import { TARGETS } from '../demo/stage/types.ts';
import { BROWSERS, visit, type BrowserName } from './browser/visit.ts';
import { runCommand } from './command.ts';
import { ROOT } from './project.ts';
import { serveSource } from './serve/server.ts';

interface Drawing {
  target: string;
  device?: string;
  /** sRGB bytes with alpha. Absent if the page threw. */
  pixels?: number[];
  faults: string[];
}

const SIDE = 128;
/** Rasterisers may disagree on an edge or a mip, so blocks of this many pixels a side are compared. */
const BLOCK = 8;
/** Of 255, over all blocks and in the worst. Two software rasterisers differ by about 0.9 and 10, at cut-out edges. */
const MOST_MEAN_DIFFERENCE = 1.5;
const MOST_BLOCK_DIFFERENCE = 12;
/** Different bytes that a picture of the glade is sure to hold. */
const FEWEST_VALUES = 64;
const PATIENCE_MS = 600_000;
const FOLDER = join(ROOT, 'shots/browsers');

interface Options {
  engine: string[];
  quality: string;
}

async function drawIn(browser: BrowserName, origin: string, { engine, quality }: Options): Promise<Drawing[]> {
  const inbox = createServer().listen(0, '127.0.0.1');
  await once(inbox, 'listening');
  const posted = once(inbox, 'request', { signal: AbortSignal.timeout(PATIENCE_MS) }).then(
    async ([request, response]) => {
      const drawings = (await json(request)) as Drawing[];
      response.end();
      return drawings;
    },
  );
  const { port } = inbox.address() as AddressInfo;
  const query = new URLSearchParams({ port: `${port}`, side: `${SIDE}`, quality });
  for (const target of engine) query.append('engine', target);
  return visit(browser, `${origin}/tools/browser/glade.html?${query}`, posted).finally(() => inbox.close());
}

/** Of each colour channel's mean in each block. */
function blockDifferences(first: number[], second: number[]): number[] {
  const across = SIDE / BLOCK;
  const sums = new Float64Array(3 * across * across);
  for (let pixel = 0; pixel < SIDE * SIDE; pixel++) {
    const block = Math.floor(pixel / SIDE / BLOCK) * across + Math.floor((pixel % SIDE) / BLOCK);
    for (let channel = 0; channel < 3; channel++)
      sums[3 * block + channel] += first[4 * pixel + channel] - second[4 * pixel + channel];
  }
  return Array.from(sums, (sum) => Math.abs(sum) / BLOCK ** 2);
}

/** Prints one line, and what is wrong under it. */
function judge(browser: BrowserName, { target, device, pixels, faults }: Drawing, reference?: number[]): void {
  let figures = '';
  if (pixels && new Set(pixels).size < FEWEST_VALUES) faults.push('The picture is nearly blank.');
  if (pixels && reference) {
    const differences = blockDifferences(reference, pixels);
    const [mean, worst] = [differences.reduce((a, b) => a + b) / differences.length, Math.max(...differences)];
    figures = `: differs by ${mean.toFixed(2)} of 255 on average, and ${worst.toFixed(1)} in the worst block`;
    if (mean > MOST_MEAN_DIFFERENCE || worst > MOST_BLOCK_DIFFERENCE) faults.push("The picture is not Chromium's.");
  }
  console.log(`${target} in ${browser} (${device ?? 'no picture'})${figures}`);
  for (const fault of new Set(faults)) console.error(`  ${fault}`);
  if (faults.length) process.exitCode = 1;
}

async function compare(others: BrowserName[], options: Options): Promise<void> {
  const server = await serveSource();
  const references = new Map<string, number[]>();
  mkdirSync(FOLDER, { recursive: true });
  try {
    for (const browser of ['chromium' as const, ...others]) {
      for (const drawing of await drawIn(browser, server.origin, options)) {
        const { target, pixels } = drawing;
        judge(browser, drawing, references.get(target));
        if (!pixels) continue;
        if (browser === 'chromium') references.set(target, pixels);
        const raw = { width: SIDE, height: SIDE, channels: 4 } as const;
        await sharp(Uint8Array.from(pixels), { raw }).toFile(join(FOLDER, `${target}-${browser}.png`));
      }
    }
  } finally {
    await server.close();
  }
  console.log(`The pictures are in ${FOLDER}.`);
}

const OTHERS = BROWSERS.filter((name) => name !== 'chromium');
await runCommand(
  program
    .addArgument(new Argument('[browsers...]').choices(OTHERS).default(OTHERS))
    .addOption(new Option('--engine <names...>').choices(TARGETS).default(['babylon-webgl2', 'three-webgl']))
    .addOption(new Option('--quality <tier>').choices(['low', 'medium', 'high']).default('medium'))
    .action(compare),
);
