import { createRequire } from 'node:module';
import type { Texture } from '@gltf-transform/core';
import type { Sharp } from 'sharp';
import { remember } from '../../core/remember.ts';
import type { Image } from '../../core/part.ts';
import type { ImageFile, ImageHeader } from './file.ts';
import { InputError, LIMITS, reading } from '../files/input.ts';
import { isKtx2, readKtx2Header, transcodeKtx2 } from './ktx2.ts';
import { isFloatImage, readFloatHeader, readFloatImage } from './float.ts';

export const imageOf = (texture: Texture): ImageFile => ({
  name: texture.getURI() || texture.getName() || 'embedded image',
  bytes: texture.getImage() ?? new Uint8Array(),
});

async function open(bytes: Uint8Array, raw?: { width: number; height: number }): Promise<Sharp> {
  // Required, not imported: Node would first scan each of its CommonJS dependencies for exports.
  const sharp = createRequire(import.meta.url)('sharp') as typeof import('sharp').default;
  // The cache would keep a batch's images alive. glTF says to ignore colour profiles.
  sharp.cache(false);
  return sharp(bytes, {
    raw: raw && { ...raw, channels: 4 },
    ignoreIcc: true,
    failOn: 'error',
    limitInputPixels: false,
  });
}

export const openTexels = ({ data, width, height }: Image): Promise<Sharp> => open(data, { width, height });

const headers = new WeakMap<Uint8Array, Promise<ImageHeader>>();

/** Reads an image's header, and refuses one past the size limit before any texel is decoded. */
export function readHeader(file: ImageFile): Promise<ImageHeader> {
  return remember(headers, file.bytes, () => parseHeader(file));
}

function parseHeader({ name, bytes }: ImageFile): Promise<ImageHeader> {
  return reading(`The image "${name}"`, async () => {
    const header = isKtx2(bytes)
      ? await readKtx2Header(bytes)
      : isFloatImage(bytes)
        ? readFloatHeader(bytes)
        : await readPlainHeader(bytes);
    if (!(Math.max(header.width, header.height) <= LIMITS.imageSide))
      throw new InputError(
        `The image "${name}" is ${header.width}×${header.height}, past the limit of ${LIMITS.imageSide} a side.`,
      );
    return header;
  });
}

async function readPlainHeader(bytes: Uint8Array): Promise<ImageHeader> {
  const { width, height, format, hasAlpha, depth, chromaSubsampling } = await (await open(bytes)).metadata();
  if (format === 'svg') throw new Error('SVG is not a texture format');
  const subsampled = chromaSubsampling === '4:2:0';
  return { width, height, format, hasAlpha, bitDepth: depth === 'uchar' ? 8 : 16, subsampled };
}

/** Opens any supported image for sharp. It may come reduced, but not to less than `side` texels. */
export async function openImage(file: ImageFile, side = Infinity): Promise<Sharp> {
  await readHeader(file);
  if (isKtx2(file.bytes)) return openTexels(await transcodeKtx2(file.bytes, side));
  if (!isFloatImage(file.bytes)) return open(file.bytes);
  if (side > REDUCED_SIDE) return openTexels(await floatToBytes(file));
  const reduce = async (): Promise<Image> =>
    toTexels(
      (await openTexels(await floatToBytes(file))).resize(REDUCED_SIDE, REDUCED_SIDE, {
        fit: 'inside',
        withoutEnlargement: true,
      }),
    );
  return openTexels(await remember(reduced, file.bytes, reduce));
}

/** An 8K float image takes a gigabyte and many seconds to decode, so that is done once, and a reduced copy kept. */
const REDUCED_SIDE = 2048;
const reduced = new WeakMap<Uint8Array, Promise<Image>>();

async function floatToBytes(file: ImageFile): Promise<Image> {
  const { width, height, data } = await readFloatImage(file);
  // In place: each byte lands on a float that has been read.
  const bytes = new Uint8ClampedArray(data.buffer, data.byteOffset, data.length);
  for (let i = 0; i < data.length; i++) bytes[i] = file.isColor && i % 4 < 3 ? toSrgbByte(data[i]) : data[i] * 255;
  return { width, height, data: new Uint8Array(data.buffer, data.byteOffset, data.length) };
}

export async function toTexels(image: Sharp): Promise<Image> {
  const { data, info } = await image.toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

/**
 * Decodes an image to at most `side` texels a side. `exact` picks texels instead of averaging them, as is always done
 * where there is alpha: a filter would erase the colour under clear texels.
 */
export function decodeImage(file: ImageFile, side = Infinity, exact = false): Promise<Image> {
  return reading(`The image "${file.name}"`, async () => {
    const { width, height, hasAlpha } = await readHeader(file);
    const image = await openImage(file, side);
    if (Math.max(width, height) <= side || hasAlpha) return pickTexels(await toTexels(image), side);
    const kernel = exact ? 'nearest' : 'linear';
    return toTexels(image.resize(side, side, { fit: 'inside', kernel, fastShrinkOnLoad: !exact }));
  });
}

export function leastAlpha({ data }: Image): number {
  let least = 255;
  for (let i = 3; i < data.length && least; i += 4) if (data[i] < least) least = data[i];
  return least;
}

/** Keeps every nth texel. */
export function pickTexels(image: Image, side: number): Image {
  const step = Math.ceil(Math.max(image.width, image.height) / side);
  if (step <= 1) return image;
  const [width, height] = [Math.ceil(image.width / step), Math.ceil(image.height / step)];
  const data = new Uint8Array(width * height * 4);
  const from = new DataView(image.data.buffer, image.data.byteOffset);
  const to = new DataView(data.buffer);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) to.setInt32(4 * (y * width + x), from.getInt32(4 * step * (y * image.width + x)));
  return { width, height, data };
}

/** Decodes each texture once, however many materials use it, and again only if its image is replaced. */
export function textureReader(side: number): (texture: Texture) => Promise<Image> {
  const images = new WeakMap<Uint8Array, Promise<Image>>();
  return (texture) => {
    const file = imageOf(texture);
    return remember(images, file.bytes, () => decodeImage(file, side));
  };
}

/** Encodes texels again in their old format, or as PNG where that cannot hold them. Only JPEG loses anything. */
export async function encodeImage(image: Image, format: string): Promise<{ bytes: Uint8Array; format: string }> {
  const opaque = leastAlpha(image) === 255;
  const texels = opaque ? (await openTexels(image)).removeAlpha() : await openTexels(image);
  if (format === 'jpeg' && opaque)
    return { format, bytes: await texels.jpeg({ quality: 97, chromaSubsampling: '4:4:4' }).toBuffer() };
  if (format === 'webp')
    return { format, bytes: await texels.webp({ lossless: true, exact: true, effort: 1 }).toBuffer() };
  return { format: 'png', bytes: await texels.png({ adaptiveFiltering: true }).toBuffer() };
}

/** What an image takes on the GPU with its mips. */
export const gpuBytes = ({ width, height, ktx2 }: ImageHeader): number =>
  Math.round(width * height * (ktx2?.gpuBytesPerTexel ?? 4) * (ktx2?.levels === 1 ? 1 : 4 / 3));

export const LINEAR_OF_BYTE = Float32Array.from({ length: 256 }, (_, i) =>
  i <= 10 ? i / 255 / 12.92 : ((i / 255 + 0.055) / 1.055) ** 2.4,
);

export const toSrgbByte = (linear: number): number =>
  Math.round(255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055));
