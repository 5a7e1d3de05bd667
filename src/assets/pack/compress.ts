import {
  KHR_DF_PRIMARIES_BT709,
  KHR_DF_PRIMARIES_UNSPECIFIED,
  KHR_DF_TRANSFER_SRGB,
  type KTX2Container,
  read,
  write,
} from 'ktx-parse';
import type { Image } from '../../core/part.ts';
import type { EncoderOptions, EncoderPool } from './encoder.ts';
import type { MapUse } from './mips.ts';

/** About a third of a second's work: small enough to keep every core busy to the end, and progress moving. */
const STRIP_TEXELS = 2 ** 17;

export interface Compression {
  pool: EncoderPool;
  /** Trades quality for a smaller download. */
  small?: boolean;
  /** Called with the texels of each piece that is done. */
  advance(texels: number): void;
}

/** The same settings as `pack` gives the encoder, apart from mips. */
export const encoderOptions = ({ kind }: MapUse, small = false): EncoderOptions => ({
  isUASTC: true,
  uastcLDRQualityLevel: 1,
  needSupercompression: true,
  isPerceptual: kind === 'color',
  isSetKTX2SRGBTransferFunc: kind === 'color',
  enableRDO: small,
  rdoQualityLevel: kind === 'normal' ? 1 : 3,
});

/**
 * Encodes a mip chain as UASTC. Its 4×4 blocks are independent, so strips of a level go to different cores and give
 * the same blocks as the whole would. Each strip is one Zstandard frame, and a level is its frames in a row.
 */
export async function compressLevels(
  levels: Image[],
  use: MapUse,
  { pool, small, advance }: Compression,
): Promise<Uint8Array> {
  const options = { ...encoderOptions(use, small), generateMipmap: false };
  const encodeLevel = ({ width, height, data }: Image): Promise<KTX2Container[]> => {
    const rows = Math.max(4, STRIP_TEXELS / width);
    const strips = Array.from({ length: Math.ceil(height / rows) }, async (_, i) => {
      const strip = data.subarray(4 * width * rows * i, 4 * width * rows * (i + 1));
      const bytes = await pool.encode({ width, height: strip.length / 4 / width, data: strip }, options);
      advance(strip.length / 4);
      return read(bytes);
    });
    return Promise.all(strips);
  };
  const pieces = await Promise.all(levels.map(encodeLevel));

  // Only a piece that holds some alpha is described as having any.
  const container = pieces.flat().find((piece) => piece.dataFormatDescriptor[0].samples[0].channelType) ?? pieces[0][0];
  return assemble(
    container,
    levels[0],
    pieces.map((strips) => ({
      levelData: Buffer.concat(strips.map((strip) => strip.levels[0].levelData)),
      uncompressedByteLength: strips.reduce((sum, strip) => sum + strip.levels[0].uncompressedByteLength, 0),
    })),
  );
}

function assemble(
  like: KTX2Container,
  size: { width: number; height: number },
  levels: KTX2Container['levels'],
): Uint8Array {
  const container = { ...like, pixelWidth: size.width, pixelHeight: size.height, levels, levelCount: levels.length };
  // The encoder names BT.709 whatever a map holds, and KHR_texture_basisu forbids that for data.
  for (const format of container.dataFormatDescriptor)
    format.colorPrimaries =
      format.transferFunction === KHR_DF_TRANSFER_SRGB ? KHR_DF_PRIMARIES_BT709 : KHR_DF_PRIMARIES_UNSPECIFIED;
  return write(container, { keepWriter: true });
}

/** The same texels, with the primaries that KHR_texture_basisu requires. */
export function retagged(bytes: Uint8Array): Uint8Array {
  const container = read(bytes);
  return assemble(container, { width: container.pixelWidth, height: container.pixelHeight }, container.levels);
}

/** The same file without its largest levels: a lower tier costs no encoding. */
export function dropLevels(bytes: Uint8Array, count: number): Uint8Array {
  if (!count) return bytes;
  const container = read(bytes);
  const size = { width: container.pixelWidth >> count, height: container.pixelHeight >> count };
  return assemble(container, size, container.levels.slice(count));
}
