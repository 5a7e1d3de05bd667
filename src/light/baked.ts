/**
 * Reads a baked field. It is "OGLF", a little-endian 32-bit version, then a gzip stream, whose checksum guards:
 * the header's length in 32 bits, the header as JSON, and for each level its ground as floats and its light as bytes.
 * A level with walls then has its inner side as bytes. Version 1 had no walls, and its levels' edges were already faded.
 */
import type { Point } from '../core/part.ts';
import { MOST_LAYERS } from './beyond.ts';
import { fingerprintOf, isMirrored, type Fingerprint } from './fingerprint.ts';
import { MAX_LEVELS } from './layout.ts';
import { FAR_FROM_WALLS, RED, SKY_X, STORED, SUN_SCATTER_X, type StoredLevel } from './stored.ts';
import type { World } from './world.ts';

export const MAGIC = 0x464c474f;
export const VERSION = 2;
/** Ten times the largest that `bake` writes. */
const MAX_BYTES = 1 << 28;

export interface BakedHeader {
  fingerprint: Fingerprint;
  towardsSun: Point | null;
  metresPerUnit: number;
  columns: number;
  /** Coarsest first: centreX, centreZ, cell, layerHeight, layers, and 1 if it has an inner side. */
  levels: number[][];
}

export interface Baked extends Omit<BakedHeader, 'levels'> {
  levels: StoredLevel[];
}

/**
 * How each channel fills a byte: as sixteenths of a stop, linearly, or as a signed ratio to the channel that is named.
 * Bytes lie channel by channel and layer by layer, each as the difference from the last, which deflates well.
 */
export const STOPS = -1;
export const LINEAR = -2;
export const DISTANCE = -3;
const CODING = [STOPS, STOPS, 1, 1, 7, 7, 7, STOPS, STOPS, 8, LINEAR, LINEAR];
export const codingOf = (inner: boolean): number[] => CODING.with(RED, inner ? DISTANCE : LINEAR);
export const BYTE_OF_ONE = 208;
export const STEPS = { stop: 16, linear: 48, ratio: 16 };

function readLight(bytes: Uint8Array, columns: number, layers: number, inner: boolean): Float32Array {
  const light = new Float32Array(bytes.length);
  let [at, byte] = [0, 0];
  for (const [channel, coding] of codingOf(inner).entries()) {
    for (let layer = 0; layer < layers; layer++) {
      for (let column = 0; column < columns ** 2; column++) {
        byte = (byte + bytes[at++]) & 255;
        const value =
          coding === STOPS
            ? byte && 2 ** ((byte - BYTE_OF_ONE) / STEPS.stop)
            : coding === LINEAR
              ? byte / STEPS.linear
              : (byte - 128) / (coding === DISTANCE ? 127 / FAR_FROM_WALLS : STEPS.ratio);
        light[(column * layers + layer) * STORED + channel] = value;
      }
    }
  }
  for (let i = 0; i < light.length; i++)
    if (CODING[i % STORED] >= 0) light[i] *= light[i - (i % STORED) + CODING[i % STORED]];
  return light;
}

function readBody(body: ArrayBuffer, version: number): Baked {
  let at = 4 + new DataView(body).getUint32(0, true);
  const header: BakedHeader = JSON.parse(new TextDecoder().decode(body.slice(4, at)));
  const { columns, towardsSun, metresPerUnit, fingerprint } = header;
  const need = (valid: boolean): void => {
    if (!valid) throw new Error('its contents make no sense');
  };
  const finite = (values: ArrayLike<number>, length: number): boolean =>
    values.length === length && Array.from(values).every(Number.isFinite);
  const take = (length: number): ArrayBuffer => {
    need(at + length <= body.byteLength);
    return body.slice(at, (at += length));
  };
  need(
    finite(fingerprint.moments, 16) && finite(fingerprint.color, 3) && (towardsSun === null || finite(towardsSun, 3)),
  );
  need(finite([metresPerUnit], 1) && metresPerUnit > 0 && header.levels.length <= MAX_LEVELS);
  const levels = header.levels.map((numbers, index) => {
    const [centreX, centreZ, cell, layerHeight, layers, walled] = numbers;
    need(
      finite(numbers, version > 1 ? 6 : 5) &&
        Math.min(cell, layerHeight) > 0 &&
        [columns, layers].every((n) => Number.isInteger(n) && n > 0 && n <= MOST_LAYERS) &&
        columns > 1,
    );
    const ground = new Float32Array(take(columns ** 2 * 16));
    need(ground.every(Number.isFinite));
    const read = (inner: boolean): Float32Array =>
      readLight(new Uint8Array(take(columns ** 2 * layers * STORED)), columns, layers, inner);
    const sides = { light: read(false), inner: walled ? read(true) : undefined };
    return { centreX, centreZ, cell, layerHeight, layers, columns, ground, ...sides, faded: !index || version < 2 };
  });
  need(at === body.byteLength);
  return { ...header, levels };
}

function mirror(level: StoredLevel): StoredLevel {
  const { columns } = level;
  const flip = (values: Float32Array): Float32Array => {
    const size = values.length / columns ** 2;
    const flipped = values.slice();
    for (let column = 0; column < columns ** 2; column++) {
      flipped.set(
        values.subarray(column * size, (column + 1) * size),
        (column + columns - 1 - 2 * (column % columns)) * size,
      );
    }
    return flipped;
  };
  const flipLight = (light: Float32Array): Float32Array =>
    flip(light).map((value, i) => (i % STORED === SKY_X || i % STORED === SUN_SCATTER_X ? -value : value));
  const { centreX, light, inner, ground } = level;
  return {
    ...level,
    centreX: -centreX,
    light: flipLight(light),
    inner: inner && flipLight(inner),
    ground: flip(ground),
  };
}

/** With a `world`, checks that the file was made for it, and mirrors the light if that is mirrored. */
export async function readBaked(bytes: Uint8Array, world?: World): Promise<Baked> {
  const head = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 8 || head.getUint32(0, true) !== MAGIC)
    throw new Error('oldgrowth: the baked light is not a file from "oldgrowth bake".');
  const version = head.getUint32(4, true);
  if (version < 1 || version > VERSION)
    throw new Error(
      `oldgrowth: the baked light is version ${version} and this release reads up to ${VERSION}. Run "oldgrowth bake" again.`,
    );
  let baked: Baked;
  try {
    let size = 0;
    const limit = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        if ((size += chunk.length) > MAX_BYTES) throw new Error('it is too large');
        stream.enqueue(chunk);
      },
    });
    const body = new Blob([bytes.slice(8)]).stream().pipeThrough(new DecompressionStream('gzip')).pipeThrough(limit);
    baked = readBody(await new Response(body).arrayBuffer(), version);
  } catch (cause) {
    throw new Error('oldgrowth: the baked light is damaged or cut short. Run "oldgrowth bake" again.', { cause });
  }
  if (!world || !isMirrored(baked.fingerprint, fingerprintOf(world))) return baked;
  const sun = baked.towardsSun;
  return { ...baked, levels: baked.levels.map(mirror), towardsSun: sun && [-sun[0], sun[1], sun[2]] };
}
