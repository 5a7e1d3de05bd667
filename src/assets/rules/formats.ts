import { setTextureImage } from '../fix/edit.ts';
import { decodeLosslessly, imageOf, toSrgb } from '../image/decode.ts';
import { encodeImage } from '../image/encode.ts';
import type { ImageFile, ImageHeader, Texels } from '../image/file.ts';
import { isColorTexture } from '../model/parts.ts';
import type { Problem, Rule } from './rule.ts';

interface UsedImage {
  name: string;
  header: ImageHeader;
  isColor: boolean;
}

/** What breaks KHR_texture_basisu in a way that shows. */
export function ktx2Fault({ width, height, ktx2 }: ImageHeader, isColor: boolean): string | undefined {
  if (ktx2 && (width % 4 || height % 4)) return `is ${width}×${height}, and not in multiples of 4`;
  if (!ktx2 || ktx2.srgb === isColor) return undefined;
  return `holds ${ktx2.srgb ? 'data but is tagged sRGB' : 'colour but is tagged linear'}`;
}

function invalidKtx2(images: UsedImage[]): Problem | undefined {
  const cure = 'Run "oldgrowth pack" on what it was made from.';
  const faults = images.flatMap(({ name, header, isColor }) => {
    const fault = ktx2Fault(header, isColor);
    return fault ? `"${name}" ${fault}.` : [];
  });
  if (faults.length) {
    const why = 'Engines draw such a map black, washed out, or not at all.';
    return { severity: 'error', found: `The KTX2 image ${faults.join(' ')}`, why, cure };
  }
  const mistagged = images.filter(({ header }) => header.ktx2?.rightPrimaries === false).map(({ name }) => `"${name}"`);
  if (!mistagged.length) return undefined;
  return {
    severity: 'info',
    found: `The colour primaries of ${mistagged.join(', ')} are not those of KHR_texture_basisu: BT.709 for colour, unspecified for data.`,
    why: 'Engines draw it, but strict tools refuse the file.',
    cure,
  };
}

export const ktx2Invalid: Rule = {
  name: 'ktx2-invalid',
  model: ({ headers }) =>
    invalidKtx2(
      [...headers].map(([texture, header]) => ({
        name: imageOf(texture).name,
        header,
        isColor: isColorTexture(texture),
      })),
    ),
  scan: ({ maps }) =>
    invalidKtx2(
      Object.values(maps).map(({ file, header }) => ({ name: file.name, header, isColor: file.holds === 'color' })),
    ),
};

const WEB_FORMATS = ['png', 'jpeg', 'webp', 'heif', 'ktx2'];

export const imageFormat: Rule = {
  name: 'image-format',
  model({ headers }) {
    const foreign = [...headers].filter(([, { format }]) => !WEB_FORMATS.includes(format));
    if (!foreign.length) return undefined;
    const names = foreign.map(([texture]) => `"${imageOf(texture).name}"`).join(', ');
    return {
      severity: 'error',
      found: `glTF does not provide for the format of ${names}.`,
      why: 'A browser cannot decode it, so the model loads without the map, or not at all.',
      cure: 'Save it as PNG.',
      async repair() {
        for (const [texture, { isFloat }] of foreign) {
          const file = { ...imageOf(texture), holds: isColorTexture(texture) ? 'color' : 'data' } as const;
          const texels = await (isFloat ? floatTo16Bits(file) : decodeLosslessly(file));
          setTextureImage(texture, (await encodeImage(texels)).bytes, 'png');
        }
        return `Saved ${names} as PNG.`;
      },
    };
  },
};

/** The deepest that PNG goes. */
async function floatTo16Bits(file: ImageFile): Promise<Texels> {
  const { width, height, data } = await decodeLosslessly(file);
  const stored = (i: number): number => (file.holds === 'color' && i % 4 < 3 ? toSrgb(data[i]) : data[i]);
  return {
    width,
    height,
    data: new Uint16Array(data.length).map((_, i) => 65_535 * Math.min(1, Math.max(0, stored(i))) + 0.5),
  };
}
