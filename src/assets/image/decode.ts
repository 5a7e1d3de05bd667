import type { Texture } from '@gltf-transform/core';
import type { Sharp } from 'sharp';
import type { Image } from '../../core/part.ts';
import { remember } from '../../core/remember.ts';
import { fromSrgb, LINEAR_OF_BYTE, toSrgb } from '../../core/texels.ts';
import { reading } from '../files/input.ts';
import { identityOf, type ImageFile, type ImageSource, loaded, type Texels } from './file.ts';
import { fitToUnitRange, readFloatImage } from './float.ts';
import { readHeader } from './header.ts';
import { transcodeKtx2 } from './ktx2.ts';
import { openBytes, openTexels, toTexels } from './sharp.ts';
import { readTga } from './tga.ts';

/** Maps are measured at this size at most. */
export const MEASURE_SIDE = 1024;

export const imageOf = (texture: Texture): ImageFile => ({
  name: texture.getURI() || texture.getName() || 'embedded image',
  bytes: texture.getImage() ?? new Uint8Array(),
});

/** An 8K float image takes a gigabyte and many seconds to decode, so that is done once, and a reduced copy kept. */
const REDUCED_SIDE = 2048;
const reduced = new WeakMap<object, Promise<Image>>();

/** Opens any supported image for sharp. It may come reduced, but not to less than `side` texels. */
export async function openImage(file: ImageSource, side = Infinity): Promise<Sharp> {
  const header = await readHeader(file);
  if (header.isFloat) {
    if (side > REDUCED_SIDE) return openTexels(await floatToBytes(file, side));
    return openTexels(await remember(reduced, identityOf(file), () => floatToBytes(file, REDUCED_SIDE)));
  }
  const { bytes } = await loaded(file);
  if (header.ktx2) return openTexels(await transcodeKtx2(bytes, side));
  return header.format === 'tga' ? openTexels(await readTga(bytes, header)) : openBytes(bytes);
}

async function floatToBytes({ holds = 'data', ...file }: ImageSource, side: number): Promise<Image> {
  const { width, height, data } = fitToUnitRange(await readFloatImage({ ...file, holds }, side), { ...file, holds });
  const bytes = new Uint8ClampedArray(data.length);
  for (let i = 0; i < data.length; i++) bytes[i] = holds === 'color' && i % 4 < 3 ? toSrgbByte(data[i]) : data[i] * 255;
  return { width, height, data: new Uint8Array(bytes.buffer) };
}

/**
 * Decodes an image to at most `side` texels a side. `exact` picks texels instead of averaging them, as is always done
 * where there is alpha: a filter would erase the colour under clear texels.
 */
export function decodeImage(file: ImageSource, side = Infinity, exact = false): Promise<Image> {
  return reading(`The image "${file.name}"`, async () => {
    const { width, height, hasAlpha } = await readHeader(file);
    const image = await openImage(file, side);
    if (Math.max(width, height) <= side || hasAlpha) return pickTexels(await toTexels(image), side);
    const kernel = exact ? 'nearest' : 'linear';
    return toTexels(image.resize(side, side, { fit: 'inside', kernel, fastShrinkOnLoad: !exact }));
  });
}

/** Decodes every texel at the file's own depth, to be edited and saved again. */
export function decodeLosslessly(file: ImageSource): Promise<Texels> {
  return reading(`The image "${file.name}"`, async () => {
    const { width, height, isFloat, bitDepth } = await readHeader(file);
    if (isFloat) return readFloatImage({ holds: 'data', ...file });
    if (bitDepth === 8) return decodeImage(file);
    const data = await (await openImage(file)).toColourspace('rgb16').ensureAlpha().raw({ depth: 'ushort' }).toBuffer();
    return { width, height, data: new Uint16Array(data.buffer, data.byteOffset, data.length / 2) };
  });
}

/** An image at exactly the size of another. Alpha is resized apart, or it would blacken what lies under its zeros. */
export function decodeToFit(file: ImageSource, { width, height }: Pick<Image, 'width' | 'height'>): Promise<Image> {
  return reading(`The image "${file.name}"`, async () => {
    const resize = (image: Sharp): Sharp =>
      (file.holds === 'color' ? image.pipelineColourspace('scrgb') : image).resize(width, height, {
        fit: 'fill',
        kernel: 'cubic',
      });
    const header = await readHeader(file);
    const source = await openImage(file, Math.max(width, height));
    if (header.width === width && header.height === height) return toTexels(source);
    if (!header.hasAlpha) return toTexels(resize(source));
    const full = await toTexels(source);
    const alpha = { ...full, data: new Uint8Array(full.data.length / 4) };
    for (let i = 0; i < alpha.data.length; i++) {
      alpha.data[i] = full.data[4 * i + 3];
      full.data[4 * i + 3] = 255;
    }
    const image = await toTexels(resize(openTexels(full)));
    const shares = await toTexels(openTexels(alpha).resize(width, height, { fit: 'fill', kernel: 'cubic' }));
    for (let i = 0; i < image.data.length; i += 4) image.data[i + 3] = shares.data[i];
    return image;
  });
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

const samples = new WeakMap<object, Promise<Image>>();

/** A scan's map at the size at which it is measured. It is shared, so change only a copy. */
export const sampleOf = (file: ImageSource): Promise<Image> =>
  remember(samples, identityOf(file), () => decodeImage(file, MEASURE_SIDE));

export { fromSrgb, LINEAR_OF_BYTE, toSrgb };

export const toSrgbByte = (linear: number): number => Math.round(255 * toSrgb(linear));
