import { remember } from '../../core/remember.ts';
import { InputError, LIMITS, reading, unsupported } from '../files/input.ts';
import { isExr, readExrHeader } from './exr.ts';
import {
  asBuffer,
  identityOf,
  type ImageFile,
  type ImageHeader,
  type ImageSource,
  loaded,
  startsWith,
} from './file.ts';
import { isKtx2, readKtx2Header } from './ktx2.ts';
import { isRadiance, readRadianceHeader } from './radiance.ts';
import { openBytes } from './sharp.ts';
import { isTga, readTgaHeader } from './tga.ts';
import { hasAllTiles } from './tiff.ts';

export const SAVE_AS = 'Save it as PNG, JPEG, WebP, TIFF, TGA or OpenEXR.';

export interface FileHeader extends ImageHeader {
  byteLength: number;
}

const headers = new WeakMap<object, Promise<FileHeader>>();

/** Reads an image's header. Before any texel is decoded, it refuses a file that is too large or plainly cut off. */
export function readHeader(source: ImageSource): Promise<FileHeader> {
  return remember(headers, identityOf(source), () =>
    reading(`The image "${source.name}"`, async () => {
      const file = await loaded(source);
      const header = { ...(await parseHeader(file)), byteLength: file.bytes.length };
      const { width, height, isFloat } = header;
      const past = (limit: string): InputError =>
        new InputError(`The image "${file.name}" is ${width}×${height}, past the limit of ${limit}.`);
      if (!(Math.max(width, height) <= LIMITS.imageSide)) throw past(`${LIMITS.imageSide} a side`);
      if (isFloat && width * height > LIMITS.floatImageTexels) throw past('8192×8192 float texels');
      return header;
    }),
  );
}

/** How the formats that sharp reads begin, and how a whole file of each ends. */
const FORMATS: { starts: RegExp; isWhole?(file: Buffer): boolean }[] = [
  { starts: /^.PNG/s, isWhole: (file) => file.lastIndexOf('IEND\xaeB`\x82', undefined, 'latin1') > 0 },
  // A thumbnail in the metadata has an end marker too, but it comes before the picture's own scan.
  { starts: /^\xff\xd8/, isWhole: (file) => file.includes('ffd9', file.lastIndexOf('ffda', undefined, 'hex'), 'hex') },
  { starts: /^RIFF....WEBP/s, isWhole: (file) => file.readUInt32LE(4) + 8 <= file.length },
  { starts: /^(II[*+]|MM.[*+])/s, isWhole: hasAllTiles },
  { starts: /^(GIF8|....ftyp(avi[fs]|mif1))/s },
];
const LONGEST_SIGNATURE = 12;

async function parseHeader(file: ImageFile): Promise<ImageHeader> {
  const { name, bytes } = file;
  if (isKtx2(bytes)) return readKtx2Header(file);
  if (isExr(bytes)) return readExrHeader(file);
  if (isRadiance(bytes)) return readRadianceHeader(file);
  if (isTga(file)) return readTgaHeader(file);
  if (startsWith(bytes, 'version https://git-lfs'))
    throw new InputError(`"${name}" is a Git LFS pointer: run "git lfs pull".`);
  if (bytes.length < LONGEST_SIGNATURE) throw new Error(`it has only ${bytes.length} bytes`);
  const known = FORMATS.find(({ starts }) => starts.test(asBuffer(bytes).toString('latin1', 0, LONGEST_SIGNATURE)));
  if (!known) throw unsupported(`The format of "${name}"`, SAVE_AS);
  if (known.isWhole?.(asBuffer(bytes)) === false) throw new Error('its end is missing');

  const { width, height, format, hasAlpha, depth, chromaSubsampling, bitsPerSample } =
    await openBytes(bytes).metadata();
  const isFloat = depth === 'float' || depth === 'double';
  if (!isFloat && depth !== 'uchar' && depth !== 'ushort')
    throw unsupported(`The signed or 32-bit integer data of "${name}"`, 'Save it with 8 or 16 bits, or as float.');
  const bitDepth = isFloat ? Math.min(32, bitsPerSample ?? 32) : depth === 'uchar' ? 8 : 16;
  return { width, height, format, hasAlpha, bitDepth, isFloat, subsampled: chromaSubsampling === '4:2:0' };
}

/** What an image takes on the GPU with its mips. */
export const gpuBytes = ({ width, height, ktx2 }: ImageHeader): number =>
  Math.round(width * height * (ktx2?.gpuBytesPerTexel ?? 4) * (ktx2?.levels === 1 ? 1 : 4 / 3));
