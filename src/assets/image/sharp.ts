import { createRequire } from 'node:module';
import type { Raw, Sharp } from 'sharp';
import type { Image } from '../../core/part.ts';
import type { Texels } from './file.ts';

export function openBytes(bytes: Texels['data'], raw?: Raw): Sharp {
  // Required, not imported: Node would first scan each of its CommonJS dependencies for exports.
  const sharp = createRequire(import.meta.url)('sharp') as typeof import('sharp').default;
  // The cache would keep a batch's images alive. glTF says to ignore colour profiles.
  sharp.cache(false);
  return sharp(bytes, {
    raw,
    ignoreIcc: true,
    failOn: 'error',
    limitInputPixels: false,
  });
}

/** RGBA, or one channel of grey. */
export const openTexels = ({ data, width, height }: Texels): Sharp =>
  openBytes(data, { width, height, channels: data.length === width * height ? 1 : 4 });

export async function toTexels(image: Sharp): Promise<Image> {
  const { data, info } = await image.toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}
