import { unsupported } from '../files/input.ts';
import { asBuffer, type FloatImage, type ImageFile, type ImageHeader, reduce, startsWith, toRgba } from './file.ts';

export const isExr = (bytes: Uint8Array): boolean => startsWith(bytes, 'v/1\x01');

/** Bits of the version field. */
const [TILED, DEEP, MULTI_PART] = [0x200, 0x800, 0x1000];
/** Types of channel. */
const [UINT, FLOAT] = [0, 2];
/** The last kinds of compression that can be read in tiles and in scanlines. */
const [PXR24, DWAB] = [5, 9];
/** The scanlines in a chunk, for each kind of compression. Each divides the largest. */
const CHUNK_ROWS = [1, 1, 1, 16, 32, 16, 32, 32, 32, 256];
const MOST_CHUNK_ROWS = Math.max(...CHUNK_ROWS);
const RIPMAP = 2;
/** The names of channels that the decoder of scanlines knows. */
const SPELLINGS = {
  R: /^r(ed)?$/i,
  G: /^g(reen)?$/i,
  B: /^b(lue)?$/i,
  A: /^a(lpha)?$/i,
  Y: /^(y|l|lum(a|inance)?|gr[ae]y)$/i,
};
const PARSE_AS_FLOAT = 1015;

interface Layout extends ImageHeader {
  isTiled: boolean;
  chunks: number;
  /** Where the table of the chunks' offsets begins. */
  table: number;
  chunkRows: number;
  /** Where the header gives the numbers of the first and last row and column. */
  windowAt: number;
  /** Where the name of a lone channel lies, if the decoders would not know it for grey. */
  loneChannelAt?: number;
}

/** Reads the header, since the decoders tell neither the size nor what they cannot do until they have allocated. */
export function readExrHeader({ name, bytes }: ImageFile): Layout {
  const view = asBuffer(bytes);
  const text = (from: Buffer, at: number): string => {
    if (!from.includes(0, at)) throw new Error('it ends in its header');
    return from.toString('latin1', at, from.indexOf(0, at));
  };
  const attributes: Record<string, Buffer> = {};
  let at = 8;
  for (let key; (key = text(view, at));) {
    at += key.length + 1;
    at += text(view, at).length + 1 + 4;
    attributes[key] = view.subarray(at, (at += view.readUInt32LE(at - 4)));
  }
  const { channels, dataWindow, compression, tiles } = attributes;
  if (!channels || !dataWindow || !compression) throw new Error('its header is incomplete');
  const types = new Map<string, number>();
  for (let i = 0, key; (key = text(channels, i)); i += key.length + 17)
    types.set(key, channels.readInt32LE(i + key.length + 1));

  // A grey map's one channel is as often called R or Z.
  const [first] = types.keys();
  const isLone = types.size === 1 && /^[A-XZ]$/.test(first);
  if (isLone) types.set('Y', types.get(first)!).delete(first);

  const flags = view.readUInt32LE(4);
  const isTiled = !!(flags & TILED);
  const typeOf = (key: keyof typeof SPELLINGS): number | undefined =>
    isTiled ? types.get(key) : [...types].find(([other]) => SPELLINGS[key].test(other))?.[1];
  const [red, green, blue, alpha, grey] = (['R', 'G', 'B', 'A', 'Y'] as const).map(typeOf);
  const used = [red, green, blue, alpha, grey].filter((type) => type !== undefined);
  const isGrey = grey !== undefined && !types.has('RY');
  const feature = [
    flags & DEEP && 'deep data',
    flags & MULTI_PART && 'list of several parts',
    !isGrey && [red, green, blue].includes(undefined) && `set of channels (${[...types.keys()].join(', ')})`,
    used.includes(UINT) && 'integer data',
    compression[0] > (isTiled ? PXR24 : DWAB) && 'compression',
    isTiled && ((tiles[8] & 15) === RIPMAP || new Set(used).size > 1) && 'layout of tiles',
  ].find(Boolean);
  if (feature) throw unsupported(`The ${feature} of "${name}"`, 'Save it as a plain RGB OpenEXR with ZIP compression.');

  const [left, top, right, bottom] = [0, 4, 8, 12].map((offset) => dataWindow.readInt32LE(offset));
  const [width, height] = [right - left + 1, bottom - top + 1];
  // The first offset is that of the table's end, unless the chunks are out of order.
  const table = at + 1;
  let end = Infinity;
  let chunks = 0;
  while (table + 8 * chunks < end) end = Math.min(end, Number(view.readBigUInt64LE(table + 8 * chunks++)));
  const bitDepth = used.includes(FLOAT) ? 32 : 16;
  return {
    width,
    height,
    format: 'exr',
    hasAlpha: alpha !== undefined,
    bitDepth,
    isFloat: true,
    isPlain: !isTiled && !isLone && !top,
    isTiled,
    chunks,
    table,
    chunkRows: CHUNK_ROWS[compression[0]],
    windowAt: dataWindow.byteOffset - view.byteOffset,
    loneChannelAt: isLone ? channels.byteOffset - view.byteOffset : undefined,
  };
}

function checkWhole(view: Buffer, { isTiled, chunks, table }: Layout): void {
  // A chunk starts with its place in the image, and then its length.
  const placeBytes = isTiled ? 16 : 4;
  for (let i = 0; i < chunks; i++) {
    const start = Number(view.readBigUInt64LE(table + 8 * i)) + placeBytes + 4;
    if (start > view.length || start + view.readUInt32LE(start - 4) > view.length)
      throw new Error(`it ends in block ${i + 1} of ${chunks}`);
  }
}

/** A copy of the start of a file, in which a lone channel is called Y. */
function withGreyNamed(bytes: Uint8Array, length: number, { loneChannelAt }: Layout): Buffer {
  const copy = Buffer.from(bytes.subarray(0, length));
  if (loneChannelAt) copy.write('Y', loneChannelAt);
  return copy;
}

/** Some rows as a file of their own. They are numbered from 0, as the decoder assumes. */
function bandOf(view: Buffer, layout: Layout, firstRow: number, rows: number): Uint8Array {
  const { table, chunkRows, windowAt } = layout;
  const count = Math.ceil(rows / chunkRows);
  const header = withGreyNamed(view, table + 8 * count, layout);
  header.writeInt32LE(0, windowAt + 4);
  header.writeInt32LE(rows - 1, windowAt + 12);
  const chunks = Array.from({ length: count }, (_, i) => {
    const start = Number(view.readBigUInt64LE(table + 8 * (firstRow / chunkRows + i)));
    return view.subarray(start, start + 8 + view.readUInt32LE(start + 4));
  });
  const band = Buffer.concat([header, ...chunks]);
  for (let i = 0, at = header.length; i < count; at += chunks[i++].length) {
    band.writeBigUInt64LE(BigInt(at), table + 8 * i);
    band.writeInt32LE(i * chunkRows, at);
  }
  // The decoder counts on `slice` to copy, which a Buffer's does not.
  return new Uint8Array(band.buffer, band.byteOffset, band.length);
}

/** Reads an image, and averages squares of `step` texels. Band by band, since 8K floats take a gigabyte. */
export async function readExr({ name, bytes, holds }: ImageFile, step: number): Promise<FloatImage> {
  const layout = readExrHeader({ name, bytes });
  const view = asBuffer(bytes);
  checkWhole(view, layout);
  if (layout.isTiled) {
    const whole = layout.loneChannelAt ? withGreyNamed(bytes, bytes.length, layout) : bytes;
    return reduce(await readTiles(whole), step);
  }

  const hdrify = await import('hdrify');
  const [width, height] = [Math.floor(layout.width / step), Math.floor(layout.height / step)];
  const data = new Float32Array(4 * width * height);
  const bandRows = step * MOST_CHUNK_ROWS;
  for (let row = 0; row < layout.height; row += bandRows) {
    const band = bandOf(view, layout, row, Math.min(bandRows, layout.height - row));
    // Only a height may lie below 0.
    const stored = hdrify.readExr(band, { sanitize: holds !== 'height' });
    const isRec709 = holds !== 'color' || stored.linearColorSpace === 'linear-rec709';
    const image = isRec709 ? stored : hdrify.convertLinearColorSpace(stored, 'linear-rec709');
    data.set(reduce(image, step).data, (4 * width * row) / step);
  }
  return { width, height, data };
}

/** The decoder of scanlines knows more kinds of compression and colour, but no tiles. */
async function readTiles(bytes: Uint8Array): Promise<FloatImage> {
  const { default: parseExr } = await import('parse-exr');
  const whole = bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
  const stored = parseExr(whole.buffer as ArrayBuffer, PARSE_AS_FLOAT) as FloatImage;
  const image = toRgba(stored);
  // It puts the bottom row first.
  const row = (y: number): Float32Array => image.data.subarray(4 * image.width * y, 4 * image.width * (y + 1));
  for (let y = 0; y < image.height >> 1; y++) {
    const upper = row(y).slice();
    row(y).set(row(image.height - 1 - y));
    row(image.height - 1 - y).set(upper);
  }
  return image;
}
