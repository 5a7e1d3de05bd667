/** Runs a copy of Basis Universal's transcoder in a worker, for an engine whose own KTX2 loader needs a CDN. */
import { fetchAs } from './load.ts';

/** The transcoder's own numbers. */
export const BASIS_FORMATS = { etc2: 1, s3tc: 3, bptc: 6, astc: 10, rgba: 13 } as const;

export interface Transcoded {
  width: number;
  height: number;
  levels: Uint8Array[];
}

const WORKER = `;onmessage = async ({ data: { wasmBinary, bytes, format } }) => {
  try {
    const basis = await BASIS({ wasmBinary });
    basis.initializeBasis();
    const file = new basis.KTX2File(new Uint8Array(bytes));
    if (!file.isValid() || !file.startTranscoding()) throw new Error('it holds no Basis Universal data.');
    const levels = Array.from({ length: file.getLevels() }, (_, level) => {
      const target = new Uint8Array(file.getImageTranscodedSizeInBytes(level, 0, 0, format));
      if (file.transcodeImage(target, level, 0, 0, format, 0, -1, -1)) return target;
      throw new Error('its level ' + level + ' does not decode.');
    });
    postMessage({ width: file.getWidth(), height: file.getHeight(), levels }, levels.map((level) => level.buffer));
  } catch (error) {
    postMessage({ error: error.message ?? String(error) });
  }
};`;

export async function transcode(
  bytes: ArrayBuffer,
  format: number,
  script: string | URL,
  wasm: string | URL,
): Promise<Transcoded> {
  const [code, wasmBinary] = await Promise.all([
    fetchAs(['the KTX2 transcoder', script], (response) => response.text()),
    fetchAs(['the KTX2 transcoder', wasm], (response) => response.arrayBuffer()),
  ]);
  const url = URL.createObjectURL(new Blob([code, '\n', WORKER], { type: 'text/javascript' }));
  const worker = new Worker(url);
  return new Promise<Transcoded>((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data));
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(`the KTX2 transcoder at ${script} did not start.`));
    };
    worker.postMessage({ wasmBinary, bytes, format }, [wasmBinary, bytes]);
  }).finally(() => {
    worker.terminate();
    URL.revokeObjectURL(url);
  });
}

/** The same levels in the older KTX container, which needs no decoder. `glFormat` is a compressed WebGL format. */
export function wrapInKtx1({ width, height, levels }: Transcoded, glFormat: number): Blob {
  const identifier = Uint32Array.of(0x58544bab, 0xbb313120, 0x0a1a0a0d, 0x04030201);
  const header = Uint32Array.of(0, 1, 0, glFormat, 0x1908, width, height, 0, 0, 1, levels.length, 0);
  return new Blob([
    identifier,
    header,
    ...levels.flatMap((level) => [Uint32Array.of(level.length), level as BlobPart]),
  ]);
}
