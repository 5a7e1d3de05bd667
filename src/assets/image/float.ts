import type { ImageFile, ImageHeader } from './file.ts';
import { InputError, LIMITS, reading } from '../files/input.ts';

/** Linear RGBA, top row first. */
export interface FloatImage {
  width: number;
  height: number;
  data: Float32Array;
}

const isExr = (bytes: Uint8Array): boolean => bytes[0] === 0x76 && bytes[1] === 0x2f && bytes[2] === 0x31;
export const isFloatImage = (bytes: Uint8Array): boolean => isExr(bytes) || (bytes[0] === 0x23 && bytes[1] === 0x3f);

/** The last line of a Radiance header. */
const SIZE_LINE = /^ *[-+][XY] +(\d+) +[-+][XY] +(\d+).*\r?\n/m;

function withUnixLineEnds(bytes: Uint8Array): Uint8Array {
  const { input, index, 0: line } = SIZE_LINE.exec(Buffer.from(bytes.subarray(0, 2 ** 20)).toString('latin1'))!;
  const header = input.slice(0, index) + line;
  if (!header.includes('\r')) return bytes;
  return Buffer.concat([Buffer.from(header.replaceAll('\r', ''), 'latin1'), bytes.subarray(header.length)]);
}

/** The size of a Radiance or OpenEXR image, which the decoder does not tell until it has allocated for it. */
export function readFloatHeader(bytes: Uint8Array): ImageHeader {
  const head = Buffer.from(bytes.subarray(0, 2 ** 20));
  const kind = { hasAlpha: false, bitDepth: 16 };
  if (!isExr(bytes)) {
    const size = SIZE_LINE.exec(head.toString('latin1'));
    if (!size) throw new Error('its header gives no size');
    return { ...kind, format: 'hdr', width: Number(size[2]), height: Number(size[1]) };
  }
  const attribute = 'dataWindow\0box2i\0';
  const at = head.indexOf(attribute);
  if (at < 0) throw new Error('its header gives no size');
  const [left, top, right, bottom] = [1, 2, 3, 4].map((i) => head.readInt32LE(at + attribute.length + 4 * i));
  return { ...kind, format: 'exr', width: right - left + 1, height: bottom - top + 1 };
}

export function readFloatImage({ name, bytes, isColor = true }: ImageFile): Promise<FloatImage> {
  return reading(`The image "${name}"`, async () => {
    if (!isFloatImage(bytes)) throw new InputError(`"${name}" is neither a Radiance .hdr nor an OpenEXR image.`);
    const { width, height } = readFloatHeader(bytes);
    if (width * height > LIMITS.floatImageTexels)
      throw new InputError(`The image "${name}" is ${width}×${height}, past the limit of 8192×8192 float texels.`);
    const { readExr, readHdr, convertLinearColorSpace } = await import('hdrify');
    const image = isExr(bytes) ? readExr(bytes) : readHdr(withUnixLineEnds(bytes), { headerStrict: false });
    return !isColor || image.linearColorSpace === 'linear-rec709'
      ? image
      : convertLinearColorSpace(image, 'linear-rec709');
  });
}
