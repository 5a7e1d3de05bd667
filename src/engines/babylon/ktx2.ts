/** Babylon's KTX2 loader fetches its decoder from a CDN. This uses the Basis transcoder that comes in its package. */
import { KhronosTextureContainer2 } from '@babylonjs/core/Misc/khronosTextureContainer2.js';
import { BASIS_FORMATS, transcode, type Transcoded } from '../../textures/transcode.ts';

/** WebGL's linear and sRGB formats, best first. */
const COMPRESSED = [
  ['astc', 0x93b0, 0x93d0],
  ['bptc', 0x8e8c, 0x8e8d],
  ['etc2', 0x9278, 0x9279],
  ['s3tc', 0x83f3, 0x8c4f],
] as const;
const RGBA8 = 0x8058;

type Caps = Partial<Record<(typeof COMPRESSED)[number][0], unknown>>;

/** Transcodes to the best format that the GPU has. With none, the levels are RGBA bytes and no format is named. */
export async function transcodeLocally(
  bytes: ArrayBuffer,
  caps: Caps,
  folder?: string,
): Promise<{ image: Transcoded; linear?: number; srgb?: number }> {
  const [name, linear, srgb] = COMPRESSED.find(([cap]) => caps[cap]) ?? [];
  const [script, wasm] = folder
    ? ['js', 'wasm'].map((extension) => `${folder.replace(/\/$/, '')}/basis_transcoder.${extension}`)
    : [
        new URL('@babylonjs/core/assets/Basis/basis_transcoder.js', import.meta.url),
        new URL('@babylonjs/core/assets/Basis/basis_transcoder.wasm', import.meta.url),
      ];
  return { image: await transcode(bytes, BASIS_FORMATS[name ?? 'rgba'], script, wasm), linear, srgb };
}

/** From the file's data format descriptor. */
function describe(bytes: ArrayBuffer): { isInGammaSpace: boolean; hasAlpha: boolean } {
  const [offset, length] = new Uint32Array(bytes, 48, 2);
  const block = new Uint8Array(bytes, offset + 4, length - 4);
  // ETC1S lists alpha as a second sample; UASTC names it in the first.
  return { isInGammaSpace: block[10] === 2, hasAlpha: block.length > 40 || (block[27] & 15) === 3 };
}

/**
 * Makes Babylon load every KTX2 texture, such as those of a packed model, without a request to its CDN. Call it once,
 * before the first one loads. `transcoderPath` is the folder of `basis_transcoder.js` and `.wasm`, if your bundler
 * does not copy them from Babylon's package.
 */
export function useLocalKtx2({ transcoderPath }: { transcoderPath?: string } = {}): void {
  class KTX2Decoder {
    async decode(data: Uint8Array, caps: Caps): Promise<object> {
      const bytes = new Uint8Array(data).buffer;
      const traits = describe(bytes);
      const { image, linear } = await transcodeLocally(bytes, caps, transcoderPath);
      const { width, height, levels } = image;
      const mipmaps = levels.map((level, i) => ({ data: level, width: width >> i || 1, height: height >> i || 1 }));
      return { ...traits, width, height, mipmaps, transcodedFormat: linear ?? RGBA8 };
    }
  }
  // Without workers of its own, Babylon takes a decoder that is already on the page. Ours starts its own.
  KhronosTextureContainer2.DefaultNumWorkers = 0;
  Object.assign(globalThis, { KTX2DECODER: { KTX2Decoder, MSCTranscoder: {}, WASMMemoryManager: {} } });
}
