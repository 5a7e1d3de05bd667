import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Image } from '../../core/part.ts';
import { coverage } from '../image/alpha.ts';
import { type ImageSource, loaded } from '../image/file.ts';
import { decodeImage, decodeToFit } from '../image/decode.ts';
import { readHeader } from '../image/header.ts';
import { openTexels, toTexels } from '../image/sharp.ts';
import { reading } from '../files/input.ts';
import { writeWhole } from '../files/output.ts';
import { compressLevels, dropLevels } from './compress.ts';
import { EncoderPool } from './encoder.ts';
import { type MapUse, mipChain } from './mips.ts';

export interface Size {
  width: number;
  height: number;
}

export interface PackerOptions {
  /** Trades quality for a smaller download, and takes longer. */
  small?: boolean;
  /** A folder in which encoded maps are kept, so that an unchanged one is not encoded again. */
  cache?: string;
  /** Default: one for each core. */
  threads?: number;
  /** Called with the share of the planned texels that is done. */
  onProgress?(share: number): void;
}

/** One map to pack. */
export interface MapJob extends MapUse, Size {
  /** Everything that `load` reads, and anything else that changes its result. */
  inputs: (ImageSource | string | number | boolean | undefined)[];
  /** The texels at this job's size, and the coverage of the full-size source if it has a cutoff. */
  load(): Promise<{ image: Image; share?: number }>;
}

/** Change it with anything that changes the bytes that a job gives. */
const RECIPE = 2;

/** The nearest powers of two within `side`: every GPU takes them, and every mip halves exactly. */
export function packedSize({ width, height }: Size, side: number): Size {
  const [x, y] = [width, height].map((length) => Math.round(Math.log2(length)));
  const excess = Math.max(0, Math.max(x, y) - Math.floor(Math.log2(side)));
  return { width: 2 ** Math.max(2, x - excess), height: 2 ** Math.max(2, y - excess) };
}

/** A packed map cut down to at most `side`, by dropping its largest levels. Neither side goes under one block. */
export function atTier(bytes: Uint8Array, { width, height }: Size, side: number): Size & { bytes: Uint8Array } {
  const count = Math.max(
    0,
    Math.min(Math.log2(Math.max(width, height) / side), Math.log2(Math.min(width, height) / 4)),
  );
  return { bytes: dropLevels(bytes, count), width: width >> count, height: height >> count };
}

/** Decodes and resamples a map: in linear light if it is colour, and weighted by alpha only if that is opacity. */
export async function loadMap(file: ImageSource, size: Size, use: MapUse): Promise<{ image: Image; share?: number }> {
  const { hasAlpha, width, height } = await readHeader(file);
  const source = { ...file, holds: use.kind === 'color' ? 'color' : file.holds } as const;
  if (!hasAlpha || !use.transparent) {
    const image = await decodeToFit(source, size);
    if (use.kind !== 'data' && !use.keepsAlpha) for (let i = 3; i < image.data.length; i += 4) image.data[i] = 255;
    return { image };
  }
  return reading(`The image "${file.name}"`, async () => {
    const full = await decodeImage(source);
    const share = use.cutoff === undefined ? undefined : coverage(full, use.cutoff);
    if (width === size.width && height === size.height) return { image: full, share };
    const resized = openTexels(full)
      .pipelineColourspace('scrgb')
      .resize(size.width, size.height, { fit: 'fill', kernel: 'cubic' });
    return { image: await toTexels(resized), share };
  });
}

/** Encodes maps on every core, and keeps the results. */
export class Packer {
  private readonly pool: EncoderPool;
  private readonly options: PackerOptions;
  /** How many maps were encoded, and how many came from the cache. */
  readonly counts = { encoded: 0, unchanged: 0 };

  constructor(options: PackerOptions) {
    this.options = options;
    this.pool = new EncoderPool(options.threads);
  }

  /** The KTX2 file of each job. */
  async pack(jobs: readonly MapJob[]): Promise<Uint8Array[]> {
    const { small, onProgress } = this.options;
    const texelsOf = ({ width, height }: Size): number =>
      width * height + (width * height > 1 ? texelsOf({ width: width >> 1 || 1, height: height >> 1 || 1 }) : 0);
    const total = jobs.reduce((sum, job) => sum + texelsOf(job), 0);
    let done = 0;
    const advance = (texels: number): void => onProgress?.((done += texels) / total);

    const results: Promise<Uint8Array>[] = [];
    for (const job of jobs) {
      const path = await this.cachePath(job);
      const cached = path && (await readCached(path));
      this.counts[cached ? 'unchanged' : 'encoded']++;
      if (cached) {
        advance(texelsOf(job));
        results.push(Promise.resolve(cached));
        continue;
      }
      // The next map is decoded while this one encodes, but no more than that are held in memory.
      await results.at(-2);
      const { image, share } = await job.load();
      const result = compressLevels(mipChain(image, job, share), job, { pool: this.pool, small, advance }).then(
        async (bytes) => {
          // A cache that cannot be written costs time, and nothing else.
          if (path) await writeWhole(new Map([[path, Buffer.concat([digest(bytes), bytes])]]), []).catch(() => {});
          return bytes;
        },
      );
      // It is awaited below. Until then a failure must not count as unhandled.
      result.catch(() => {});
      results.push(result);
    }
    return Promise.all(results);
  }

  private async cachePath(job: MapJob): Promise<string | undefined> {
    const { cache, small } = this.options;
    if (!cache) return undefined;
    const { inputs, kind, transparent, keepsAlpha, cutoff, width, height } = job;
    const hash = createHash('sha256');
    for (const input of [RECIPE, !!small, kind, transparent, keepsAlpha, cutoff, width, height, ...inputs])
      hash.update(typeof input === 'object' ? (await loaded(input)).bytes : String(input)).update('\0');
    return join(cache, hash.digest('hex'));
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}

const digest = (bytes: Uint8Array): Buffer => createHash('sha256').update(bytes).digest();

/** An entry starts with the hash of the rest, so that a damaged one is encoded again. */
async function readCached(path: string): Promise<Uint8Array | undefined> {
  const entry = await readFile(path).catch(() => undefined);
  const bytes = entry && new Uint8Array(entry.subarray(32));
  return bytes && digest(bytes).equals(entry.subarray(0, 32)) ? bytes : undefined;
}
