/** What sharp gets wrong about TIFF. */
import { type FloatImage, toRgba } from './file.ts';
import { openBytes } from './sharp.ts';

const [TILE_OFFSETS, TILE_BYTE_COUNTS] = [324, 325];
/** Of the types SHORT, LONG and LONG8. */
const TYPE_BYTES: Record<number, number> = { 3: 2, 4: 4, 16: 8 };

/** sharp refuses a file that lacks a strip, but leaves black the tiles that one lacks. */
export function hasAllTiles(file: Buffer): boolean {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const little = file[0] === 'I'.charCodeAt(0);
  const read = (at: number, bytes: number): number =>
    bytes === 8 ? Number(view.getBigUint64(at, little)) : view[bytes === 4 ? 'getUint32' : 'getUint16'](at, little);
  const isBig = read(2, 2) === 43;
  const [offsetBytes, countBytes] = isBig ? [8, 8] : [4, 2];
  const directory = read(offsetBytes, offsetBytes);

  const lists = new Map<number, number[]>();
  for (let i = 0; i < read(directory, countBytes); i++) {
    const entry = directory + countBytes + i * (4 + 2 * offsetBytes);
    const tag = read(entry, 2);
    if (tag !== TILE_OFFSETS && tag !== TILE_BYTE_COUNTS) continue;
    const [bytes, length] = [TYPE_BYTES[read(entry + 2, 2)], read(entry + 4, offsetBytes)];
    const field = entry + 4 + offsetBytes;
    const start = bytes * length > offsetBytes ? read(field, offsetBytes) : field;
    if (!(start + bytes * length <= file.length)) return false;
    lists.set(
      tag,
      Array.from({ length }, (_, k) => read(start + k * bytes, bytes)),
    );
  }
  return (lists.get(TILE_OFFSETS) ?? []).every((start, k) => start + lists.get(TILE_BYTE_COUNTS)![k] <= file.length);
}

const WORD = 65_535;

/** Reads a float TIFF, reduced to `size` if one is given. */
export async function readFloatTiff(bytes: Uint8Array, size?: [number, number]): Promise<FloatImage> {
  // Left to itself, sharp would take grey floats for bytes, and RGB floats for a colour to encode as sRGB.
  const { space } = await openBytes(bytes).metadata();
  const image = openBytes(bytes).pipelineColourspace(space).toColourspace(space);
  if (size) image.resize(...size, { kernel: 'linear' });
  // It rounds grey half floats to whole numbers, so they are spread over 16 bits first.
  const range = space === 'grey16' ? await wholeRange(bytes) : undefined;
  if (range) image.removeAlpha().linear(WORD / range.span, (-WORD * range.least) / range.span);
  const { data, info } = await image.raw({ depth: 'float' }).toBuffer({ resolveWithObject: true });
  const floats = new Float32Array(data.buffer, data.byteOffset, data.length / 4);
  if (range) for (let i = 0; i < floats.length; i++) floats[i] = range.least + (floats[i] * range.span) / WORD;
  return toRgba({ width: info.width, height: info.height, data: floats });
}

/** Whole numbers on both sides of a grey image's values. sharp cuts the fraction off its least and greatest. */
async function wholeRange(bytes: Uint8Array): Promise<{ least: number; span: number }> {
  const [{ min, max }] = (await openBytes(bytes).stats()).channels;
  return { least: min - 1, span: max - min + 2 };
}
