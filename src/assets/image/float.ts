import { InputError, reading } from '../files/input.ts';
import { readExr } from './exr.ts';
import { type FloatImage, type ImageSource, loaded, reduce } from './file.ts';
import { readHeader } from './header.ts';
import { readRadiance } from './radiance.ts';
import { readFloatTiff } from './tiff.ts';

/** Reads a Radiance, OpenEXR or float TIFF image. It may come reduced, but not to less than `side` texels. */
export function readFloatImage(source: ImageSource, side = Infinity): Promise<FloatImage> {
  return reading(`The image "${source.name}"`, async () => {
    const { format, isFloat, width, height, hasAlpha } = await readHeader(source);
    const file = { ...(await loaded(source)), holds: source.holds ?? 'color' };
    if (!isFloat) throw new InputError(`"${file.name}" is not a Radiance .hdr, an OpenEXR or a float TIFF image.`);
    const step = Math.max(1, Math.min(Math.floor(Math.max(width, height) / side), width, height));
    if (format === 'exr') return readExr(file, step);
    if (format === 'hdr') return reduce(await readRadiance(file), step);

    // It reduces as it reads, which saves a gigabyte at 8K. But that would erase what lies under clear texels.
    if (step === 1 || hasAlpha) return reduce(await readFloatTiff(file.bytes), step);
    return readFloatTiff(file.bytes, [Math.floor(width / step), Math.floor(height / step)]);
  });
}

/** Filters ring a little past the ends of a range. */
const OVERSHOOT = 0.05;

/**
 * Brings a map into the range from 0 to 1, in place. A height in metres, or about 0, is stretched to fit. Any other
 * map that lies far outside has a scale that cannot be guessed, and is refused.
 */
export function fitToUnitRange(image: FloatImage, { name, holds }: ImageSource): FloatImage {
  const { data } = image;
  let [least, most, outside] = [Infinity, -Infinity, 0];
  for (let i = 0; i < data.length; i++) {
    if (i % 4 === 3 || !Number.isFinite(data[i])) continue;
    if (data[i] < least) least = data[i];
    if (data[i] > most) most = data[i];
    if (data[i] < -OVERSHOOT || data[i] > 1 + OVERSHOOT) outside++;
  }
  const share = outside / (0.75 * data.length);
  if (holds === 'height' && (share > 0 || least < -OVERSHOOT * most)) {
    for (let i = 0; i < data.length; i++) if (i % 4 < 3) data[i] = (data[i] - least) / (most - least || 1);
  } else if (share > 0.2) {
    const range = [least, most].map((value) => Number(value.toPrecision(3))).join(' to ');
    throw new InputError(`"${name}" holds values from ${range}. Save it with values from 0 to 1.`);
  }
  return image;
}
