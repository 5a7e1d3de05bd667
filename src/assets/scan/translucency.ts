/** Turns a leaf's translucency maps into the terms of KHR_materials_diffuse_transmission. */
import type { Image } from '../../core/part.ts';
import { copyChannel } from '../image/alpha.ts';
import { decodeToFit, LINEAR_OF_BYTE, sampleOf, toSrgbByte } from '../image/decode.ts';
import type { ImageSource } from '../image/file.ts';
import { evenChannels } from './likeness.ts';

export interface TranslucencyMaps {
  /** The colour of the light that passes. Where only an amount was scanned, it is the leaf's own colour. */
  color: ImageSource;
  amount?: { file: ImageSource; index: number };
}

/** No leaf passes more light than it reflects by much, and a faint map still needs a usable factor. */
const [LEAST_FACTOR, MOST_FACTOR] = [0.05, 0.5];

/**
 * The extension takes whatever share passes from the light that is reflected, and a scan's colour has that taken off
 * already. So the factor is the least at which nearly every texel can pass what its map says.
 */
export async function transmissionFactor({ color }: TranslucencyMaps): Promise<number> {
  const [red, green, blue] = evenChannels(await sampleOf(color));
  const brightest = red.values.map((value, i) => Math.max(value, green.values[i], blue.values[i])).sort();
  const high = LINEAR_OF_BYTE[Math.round(255 * brightest[Math.floor(0.98 * brightest.length)])];
  return Math.ceil(100 * Math.min(MOST_FACTOR, Math.max(LEAST_FACTOR, high))) / 100;
}

/** One image for both of the extension's slots: the colour divided by `factor`, with the amount in alpha. */
export async function transmissionImage(
  { color, amount }: TranslucencyMaps,
  factor: number,
  size: Pick<Image, 'width' | 'height'>,
): Promise<Image> {
  const image = await decodeToFit(color, size);
  const brighter = Uint8Array.from(LINEAR_OF_BYTE, (linear) => toSrgbByte(Math.min(1, linear / factor)));
  for (let i = 0; i < image.data.length; i++) image.data[i] = i % 4 === 3 ? 255 : brighter[image.data[i]];
  return amount ? copyChannel(await decodeToFit(amount.file, size), amount.index, image, 3) : image;
}
