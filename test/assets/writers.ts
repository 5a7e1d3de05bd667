/** Formats that sharp cannot write, made from their specifications. */
import sharp from 'sharp';
import { DataUtils } from 'three';

/** RGBA from 0 to 1, where `texel(u, v)` gives values from 0 to 255 that need not be whole. */
export function floats(texel, width = 64, height = width) {
  const data = new Float32Array(4 * width * height).fill(255);
  for (let i = 0; i < width * height; i++)
    data.set(texel(((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / height), 4 * i);
  return { width, height, data: data.map((value) => value / 255), linearColorSpace: 'linear-rec709' };
}

export function png16(texel, format = 'png') {
  const { width, height, data } = floats(texel);
  const words = Uint16Array.from(data, (value) => 65_535 * value + 0.5);
  const image = sharp(words, { raw: { width, height, channels: 4 } }).toColourspace('rgb16');
  return image.removeAlpha().toFormat(format, { compression: 'deflate' }).toBuffer();
}

const bytesOf = (array) => Buffer.from(array.buffer);
const shorts = (...values) => bytesOf(Uint16Array.from(values));
const ints = (...values) => bytesOf(Int32Array.from(values));
const range = (count) => [...Array(count).keys()];

/** Bottom row first, as most tools write it. */
export function tga({ width, height, data }, { runs = false, channels = 3, alphaBits = channels === 4 ? 8 : 0 } = {}) {
  const header = [
    0,
    0,
    (channels === 1 ? 3 : 2) + (runs ? 8 : 0),
    ...Array(9).fill(0),
    ...shorts(width, height),
    8 * channels,
    alphaBits,
  ];
  const texels = range(width * height).flatMap((i) => {
    const at = 4 * ((height - 1 - Math.floor(i / width)) * width + (i % width));
    const stored = [2, 1, 0, 3].slice(0, channels).map((c) => data[at + c]);
    // Packets of one texel, as runs and as literals in turn.
    return runs ? [128 * (i % 2), ...stored] : stored;
  });
  return Buffer.from([...header, ...texels]);
}

/** One strip or one tile of floats, grey or RGB. */
export function floatTiff({ width, height, data }, channels = 1, { half = false, tiled = false } = {}) {
  const values = data.filter((_, i) => i % 4 < channels);
  const texels = bytesOf(half ? Uint16Array.from(values, DataUtils.toHalfFloat) : values);
  const tags = {
    256: width,
    257: height,
    258: half ? 16 : 32,
    259: 1,
    262: channels === 1 ? 1 : 2,
    277: channels,
    ...(tiled
      ? { 322: width, 323: height, 324: 146, 325: texels.length }
      : { 273: 134, 278: height, 279: texels.length }),
    339: 3,
  };
  const entries = Object.entries(tags).flatMap(([tag, value]) => [shorts(Number(tag), 4), ints(1, value)]);
  return Buffer.concat([Buffer.from('II*\0'), ints(8), shorts(entries.length / 2), ...entries, ints(0), texels]);
}

const text = (value) => Buffer.from(`${value}\0`);
const attribute = (name, type, ...parts) => [text(name), text(type), ints(Buffer.concat(parts).length), ...parts];

/** An uncompressed OpenEXR of 32-bit channels, around its chunks. */
function exrOf({ width, height }, chunks, { names, top = 0, side = 0 }) {
  const header = Buffer.concat([
    ints(20_000_630, side ? 0x202 : 2),
    ...attribute('channels', 'chlist', ...names.flatMap((name) => [text(name), ints(2, 0, 1, 1)]), text('')),
    ...attribute('compression', 'compression', Buffer.of(0)),
    ...['dataWindow', 'displayWindow'].flatMap((name) =>
      attribute(name, 'box2i', ints(0, top, width - 1, top + height - 1)),
    ),
    ...attribute('lineOrder', 'lineOrder', Buffer.of(0)),
    ...(side ? attribute('tiles', 'tiledesc', ints(side, side), Buffer.of(0)) : []),
    text(''),
  ]);
  let at = header.length + 8 * chunks.length;
  return Buffer.concat([header, ...chunks.map((chunk) => ints((at += chunk.length) - chunk.length, 0)), ...chunks]);
}

/** One channel in scanlines, of which the first has the number `top`. */
export function greyExr({ width, height, data }, name, top) {
  const rows = range(height).map((y) =>
    Buffer.concat([
      ints(top + y, 4 * width),
      bytesOf(Float32Array.from(range(width), (x) => data[4 * (y * width + x)])),
    ]),
  );
  return exrOf({ width, height }, rows, { names: [name], top });
}

/** RGB in square tiles. */
export function tiledExr({ width, height, data }, side = 24) {
  const within = (tile, length) => range(Math.min(side, length - side * tile)).map((i) => side * tile + i);
  const tiles = range(Math.ceil(height / side)).flatMap((row) =>
    range(Math.ceil(width / side)).map((column) => {
      const values = within(row, height).flatMap((y) =>
        [2, 1, 0].flatMap((c) => within(column, width).map((x) => data[4 * (y * width + x) + c])),
      );
      return Buffer.concat([ints(column, row, 0, 0, 4 * values.length), bytesOf(Float32Array.from(values))]);
    }),
  );
  return exrOf({ width, height }, tiles, { names: ['B', 'G', 'R'], side });
}
