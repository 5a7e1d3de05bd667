/** Radiance .hdr. The decoder knows one plain header, so the rest of the format is dealt with here. */
import { unsupported } from '../files/input.ts';
import { asBuffer, blankLike, type FloatImage, type ImageFile, type ImageHeader, startsWith } from './file.ts';

export const isRadiance = (bytes: Uint8Array): boolean => startsWith(bytes, '#?');

/** The header's last line: the direction and count of the scanlines, and then of the texels in one. */
const SIZE_LINE = /^ *([-+][XY]) +(\d+) +([-+][XY]) +(\d+).*\r?\n/m;
const LONGEST_HEADER = 2 ** 20;

interface Layout extends ImageHeader {
  lines: number;
  lineLength: number;
  /** Such as "-Y+X", which is top to bottom and then left to right. */
  order: string;
  /** What each stored channel was multiplied by. */
  gains: number[];
  /** Where the scanlines begin. */
  start: number;
}

export function readRadianceHeader({ name, bytes }: ImageFile): Layout {
  const size = SIZE_LINE.exec(asBuffer(bytes).toString('latin1', 0, LONGEST_HEADER));
  if (!size) throw new Error('its header gives no size');
  const header = size.input.slice(0, size.index);
  if (/^FORMAT=.*xyze/m.test(header)) throw unsupported(`The XYZE colour of "${name}"`, 'Save it as RGBE.');
  // Each line multiplies the ones before it.
  const gains = [1, 1, 1];
  for (const [, text] of header.matchAll(/^(?:EXPOSURE|COLORCORR) *=(.*)/gm)) {
    const values = text.trim().split(/\s+/).map(Number);
    gains.forEach((_, c) => (gains[c] *= values[c] ?? values[0]));
  }
  // Photoshop writes an exposure of 0 for "none".
  if (!gains.some(Boolean)) gains.fill(1);
  if (!gains.every((gain) => gain > 0 && gain < Infinity)) throw new Error('its EXPOSURE is not a positive number');

  const [order, lines, lineLength] = [size[1] + size[3], Number(size[2]), Number(size[4])];
  const [width, height] = order[1] === 'Y' ? [lineLength, lines] : [lines, lineLength];
  const isPlain = order === '-Y+X' && gains.every((gain) => gain === 1) && !header.includes('\r');
  const kind = { format: 'hdr', hasAlpha: false, bitDepth: 16, isFloat: true };
  return { ...kind, width, height, lines, lineLength, order, gains, start: size.index + size[0].length, isPlain };
}

/** The decoder leaves black the rows that a run-length file lacks. It checks a flat file's length itself. */
function checkWhole(body: Uint8Array, { lines, lineLength }: Layout): void {
  if (body[0] !== 2 || body[1] !== 2 || body[2] * 256 + body[3] !== lineLength) return;
  for (let line = 0, at = 0; line < lines; line++) {
    let left = 4 * lineLength;
    for (at += 4; left > 0 && at < body.length;) {
      const isRun = body[at] > 128;
      left -= isRun ? body[at] - 128 : body[at];
      at += 1 + (isRun ? 1 : body[at]);
    }
    if (left > 0 || at > body.length) throw new Error(`it ends in row ${line + 1} of ${lines}`);
  }
}

export async function readRadiance(file: ImageFile): Promise<FloatImage> {
  const layout = readRadianceHeader(file);
  const { lines, lineLength, gains, start } = layout;
  const body = file.bytes.subarray(start);
  checkWhole(body, layout);
  const { readHdr } = await import('hdrify');
  const header = `#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${lines} +X ${lineLength}\n`;
  const { data } = readHdr(Buffer.concat([Buffer.from(header), body]));
  if (gains.some((gain) => gain !== 1)) for (let i = 0; i < data.length; i++) data[i] /= gains[i % 4] ?? 1;
  return upright({ width: lineLength, height: lines, data }, layout);
}

function upright(stored: FloatImage, { order, width, height }: Layout): FloatImage {
  if (order === '-Y+X') return stored;
  const image = blankLike(stored, width, height);
  const [leftwards, upwards, byRows] = [order.includes('-X'), order.includes('+Y'), order[1] === 'Y'];
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const column = leftwards ? width - 1 - x : x;
      const row = upwards ? height - 1 - y : y;
      const from = 4 * (byRows ? row * width + column : column * height + row);
      for (let c = 0; c < 4; c++) image.data[to++] = stored.data[from + c];
    }
  }
  return image;
}
