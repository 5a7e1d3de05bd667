import type { Image } from '../../core/part.ts';
import { unsupported } from '../files/input.ts';
import { asBuffer, type ImageFile, type ImageHeader } from './file.ts';

const HEADER_BYTES = 18;
const [PALETTE, COLOR, GREY, RUN_LENGTH] = [1, 2, 3, 8];
/** The bits a texel that can be read, for each type of image. */
const DEPTHS: Record<number, number[]> = { [PALETTE]: [8], [COLOR]: [24, 32], [GREY]: [8, 16] };

/** The format has no signature, so only a name tells. */
export const isTga = ({ name, bytes }: ImageFile): boolean => /\.tga$/i.test(name) && bytes[1] <= 1;

export function readTgaHeader({ name, bytes }: ImageFile): ImageHeader {
  if (bytes.length < HEADER_BYTES) throw new Error('it ends in its header');
  const view = asBuffer(bytes);
  const [width, height, bits] = [view.readUInt16LE(12), view.readUInt16LE(14), view[16]];
  const type = view[2] & ~RUN_LENGTH;
  if (!DEPTHS[type]?.includes(bits) || (view[1] && (type !== PALETTE || view[7] !== 24)))
    throw unsupported(`The ${bits}-bit TGA layout of "${name}"`, 'Save it as a 24-bit or 32-bit TGA, or as PNG.');

  // The decoder reads past the end of a short file without complaint.
  let end = HEADER_BYTES + view[0] + (view[1] && 3 * view.readUInt16LE(5));
  let left = width * height;
  if (!(view[2] & RUN_LENGTH)) [end, left] = [end + (left * bits) / 8, 0];
  while (left > 0 && end < view.length) {
    const count = 1 + (view[end] & 127);
    end += 1 + ((view[end] & 128 ? 1 : count) * bits) / 8;
    left -= count;
  }
  if (left > 0 || end > view.length) throw new Error('it ends before its last row');
  return { width, height, format: 'tga', hasAlpha: bits === 32 || bits === 16, bitDepth: 8 };
}

export async function readTga(bytes: Uint8Array, { width, height }: ImageHeader): Promise<Image> {
  const loader = new (await import('tga-js')).default();
  loader.load(bytes);
  const image = loader.getImageData({ width, height, data: new Uint8Array(4 * width * height) });
  // Some writers pad each texel with a zero, and declare no bits of alpha.
  const declaresAlpha = bytes[17] & 15;
  if (!declaresAlpha && !image.data.some((value, i) => i % 4 === 3 && value))
    for (let i = 3; i < image.data.length; i += 4) image.data[i] = 255;
  return image;
}
