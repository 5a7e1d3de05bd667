import type { Image } from '../../core/part.ts';
import { unsupported } from '../files/input.ts';
import { asBuffer, type ImageFile, type ImageHeader, startsWith } from './file.ts';

const UASTC_RGB = 0;
/** Each entry of the index of levels is an offset, a length and an unpacked length, of 8 bytes each. */
const [LEVEL_COUNT_AT, LEVEL_INDEX_AT, LEVEL_ENTRY_BYTES] = [40, 80, 24];

export const isKtx2 = (bytes: Uint8Array): boolean => startsWith(bytes, 'KTX 20', 1);

export async function readKtx2Header({ name, bytes }: ImageFile): Promise<ImageHeader> {
  const view = asBuffer(bytes);
  // The library would read past the end of a short file that shares a buffer.
  for (let level = 0; level < Math.max(1, view.readUInt32LE(LEVEL_COUNT_AT)); level++) {
    const at = LEVEL_INDEX_AT + LEVEL_ENTRY_BYTES * level;
    if (view.readBigUInt64LE(at) + view.readBigUInt64LE(at + 8) > bytes.length) throw new Error('its end is missing');
  }
  const ktx = await import('ktx-parse');
  const { pixelWidth, pixelHeight, levels, dataFormatDescriptor } = ktx.read(bytes);
  const [{ colorModel, colorPrimaries, transferFunction, samples }] = dataFormatDescriptor;
  const etc1s = colorModel === ktx.KHR_DF_MODEL_ETC1S;
  if (!etc1s && colorModel !== ktx.KHR_DF_MODEL_UASTC)
    throw unsupported(`The KTX2 payload of "${name}"`, 'glTF allows only ETC1S and UASTC.');
  const hasAlpha = etc1s ? samples.length > 1 : (samples[0].channelType & 15) !== UASTC_RGB;
  const srgb = transferFunction === ktx.KHR_DF_TRANSFER_SRGB;
  const rightPrimaries = colorPrimaries === (srgb ? ktx.KHR_DF_PRIMARIES_BT709 : ktx.KHR_DF_PRIMARIES_UNSPECIFIED);
  const ktx2 = { srgb, rightPrimaries, levels: levels.length, gpuBytesPerTexel: etc1s && !hasAlpha ? 0.5 : 1 };
  return { width: pixelWidth, height: pixelHeight, format: 'ktx2', hasAlpha, bitDepth: 8, ktx2 };
}

/** The part of Basis Universal's transcoder that is used here. The encoder's module carries it, without types. */
interface Ktx2File {
  isValid(): boolean;
  getWidth(): number;
  getHeight(): number;
  getLevels(): number;
  startTranscoding(): boolean;
  transcodeImage(target: Uint8Array, ...levelLayerFaceFormatAlphaChannels: number[]): boolean;
  close(): void;
  delete(): void;
}

const RGBA32 = 13;
let basis: Promise<unknown> | undefined;

/** Decodes the smallest level that has at least `side` texels along its longer side. */
export async function transcodeKtx2(bytes: Uint8Array, side = Infinity): Promise<Image> {
  basis ??= import('ktx2-encoder').then((module) =>
    new (module as unknown as { NodeBasisEncoder: new () => { init(): unknown } }).NodeBasisEncoder().init(),
  );
  const file = new ((await basis) as { KTX2File: new (bytes: Uint8Array) => Ktx2File }).KTX2File(bytes);
  try {
    if (!file.isValid() || !file.startTranscoding()) throw new Error('it holds no Basis Universal data');
    const halvings = Math.floor(Math.log2(Math.max(file.getWidth(), file.getHeight()) / side));
    const level = Math.min(file.getLevels() - 1, Math.max(0, halvings));
    const [width, height] = [Math.max(1, file.getWidth() >> level), Math.max(1, file.getHeight() >> level)];
    const data = new Uint8Array(width * height * 4);
    if (!file.transcodeImage(data, level, 0, 0, RGBA32, 0, -1, -1)) throw new Error(`level ${level} does not decode`);
    return { width, height, data };
  } finally {
    file.close();
    file.delete();
  }
}
