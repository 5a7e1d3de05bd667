import { leastAlpha } from './alpha.ts';
import type { ImageHeader, Texels } from './file.ts';
import { openTexels } from './sharp.ts';

/**
 * Encodes texels at their own depth: in the format of `like` where that can hold them and can be written, and
 * otherwise as PNG, or as OpenEXR if they are floats. Only JPEG loses anything.
 */
export async function encodeImage(
  image: Texels,
  like: Partial<ImageHeader> = {},
): Promise<{ bytes: Uint8Array; format: string }> {
  const { data } = image;
  if (data instanceof Float32Array) {
    const { writeExr } = await import('hdrify');
    // It writes 32-bit floats only without compression.
    const options = { compression: like.bitDepth === 32 ? 'none' : 'zip', sanitize: false } as const;
    return { format: 'exr', bytes: writeExr({ ...image, data, linearColorSpace: 'linear-rec709' }, options) };
  }
  const { format } = like;
  const [opaque, deep] = [leastAlpha(image) === 1, data instanceof Uint16Array];
  const texels = openTexels(image).toColourspace(deep ? 'rgb16' : 'srgb');
  if (opaque) texels.removeAlpha();
  if (format === 'tiff') return { format, bytes: await texels.tiff({ compression: 'deflate' }).toBuffer() };
  if (format === 'jpeg' && opaque && !deep)
    return { format, bytes: await texels.jpeg({ quality: 97, chromaSubsampling: '4:4:4' }).toBuffer() };
  if (format === 'webp' && !deep)
    return { format, bytes: await texels.webp({ lossless: true, exact: true, effort: 1 }).toBuffer() };
  return { format: 'png', bytes: await texels.png({ adaptiveFiltering: true }).toBuffer() };
}

/** A file's name, with the extension of the format that it now has. */
export const renamedFor = (name: string, format: string): string =>
  name.replace(/\.\w+$/, `.${format === 'jpeg' ? 'jpg' : format}`);
