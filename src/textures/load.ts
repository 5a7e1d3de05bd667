/** Fetches maps and makes textures of them. Row 0, at v = 0, is an image's top row, as it is in KTX2 and glTF. */
import { packScanSurface } from '../generated/texture/tile.ts';
import type { PatchTexture } from '../patch/effect.ts';
import { remember } from '../core/remember.ts';
import { tilingTexture } from './generate.ts';
import { runPasses } from './passes.ts';

/** One engine's way to a compressed texture that repeats. Textures are shared among the callers of one `owner`. */
export interface Ktx2Reader {
  owner: object;
  read(bytes: ArrayBuffer, isColor: boolean): Promise<PatchTexture>;
}

export interface LoadedMap {
  texture: PatchTexture;
  /** As in the file, whatever size the texture has. */
  width: number;
  height: number;
}

/** A map's name, for errors, and its URL. */
export type MapSource = readonly [name: string, url: string | URL];

async function naming<Result>([name, url]: MapSource, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    throw new Error(`could not load ${name} from ${`${url}`.slice(0, 200)}: ${(cause as Error).message}`, { cause });
  }
}

/** Whatever fails, in the fetch or in `read`, the error names the source. */
export function fetchAs<Result>(source: MapSource, read: (response: Response) => Promise<Result>): Promise<Result> {
  return naming(source, async () => {
    const response = await fetch(source[1]);
    if (!response.ok) throw new Error(`the server answered ${response.status}.`);
    return read(response);
  });
}

/** No larger than `largest` along its shorter side. */
async function decode(blob: Blob, largest: number): Promise<{ image: ImageBitmap; width: number; height: number }> {
  const raw = { colorSpaceConversion: 'none', premultiplyAlpha: 'none' } as const;
  const whole = await createImageBitmap(blob, raw);
  const { width, height } = whole;
  const scale = largest / Math.min(width, height);
  if (scale >= 1) return { image: whole, width, height };
  const size = { resizeWidth: Math.round(width * scale), resizeHeight: Math.round(height * scale) };
  const image = await createImageBitmap(whole, { ...raw, ...size, resizeQuality: 'high' });
  whole.close();
  return { image, width, height };
}

const imageOwner = {};
const loading = new WeakMap<object, Map<string, Promise<LoadedMap> | WeakRef<LoadedMap>>>();
const keptBy = new WeakMap<PatchTexture, LoadedMap>();

/** Loads once, for as long as any material holds the texture. A failure is not kept. */
function shared(ktx2: Ktx2Reader, parts: unknown[], load: () => Promise<LoadedMap>): Promise<LoadedMap> {
  const [images, own] = [imageOwner, ktx2.owner].map((owner) => remember(loading, owner, () => new Map()));
  const key = parts.join('\n');
  const entry = images.get(key)?.deref() ?? own.get(key);
  const known = entry instanceof WeakRef ? entry.deref() : entry;
  if (known) return Promise.resolve(known);
  const pending = load().finally(() => own.delete(key));
  own.set(key, pending);
  return pending.then((map) => {
    keptBy.set(map.texture, map);
    (map.texture.kind === 'engine' ? own : images).set(key, new WeakRef(map));
    return map;
  });
}

/** PNG, JPEG or KTX2, told apart by content. */
export function loadMap(source: MapSource, isColor: boolean, largest: number, ktx2: Ktx2Reader): Promise<LoadedMap> {
  const read = async (response: Response): Promise<LoadedMap> => {
    const blob = await response.blob();
    if ((await blob.slice(1, 7).text()) === 'KTX 20') {
      const bytes = await blob.arrayBuffer();
      const [width, height] = new Uint32Array(bytes, 20, 2);
      if (width % 4 || height % 4) throw new Error(`its sides, ${width} × ${height}, must be multiples of four.`);
      return { texture: await ktx2.read(bytes, isColor), width, height };
    }
    const { image, width, height } = await decode(blob, largest);
    const data = runPasses(image.width, image.height, (passes) => passes.read(passes.upload(image)));
    const texture = tilingTexture(isColor ? 'srgba8' : 'rgba8', image.width, image.height, data);
    image.close();
    return { texture, width, height };
  };
  return shared(ktx2, [source[1], isColor, largest], () => fetchAs(source, read));
}

/** Packs grey maps as `ScanTier.surface` is packed. `depth` is the height's range as a share of the width. */
export function loadSurfaceParts(
  parts: readonly [roughness: MapSource, height?: MapSource, occlusion?: MapSource],
  depth: number,
  largest: number,
  ktx2: Ktx2Reader,
): Promise<LoadedMap> {
  return shared(ktx2, [...parts, depth, largest], async () => {
    const load = async (part?: MapSource): Promise<ImageBitmap> =>
      part
        ? (await fetchAs(part, async (response) => decode(await response.blob(), largest))).image
        : createImageBitmap(new ImageData(new Uint8ClampedArray(4).fill(255), 1));
    const images = await Promise.all([parts[0], parts[1], parts[2]].map(load));
    const { width, height } = images.reduce((a, b) => (b.width > a.width ? b : a));
    const data = runPasses(width, height, ({ upload, draw, read }) => {
      const main = `output0=${packScanSurface.name}(input0,input1,input2,uv,values.x,values.y);`;
      const values = [1 / width, parts[2] ? 0 : depth, 0, 0] as const;
      return read(draw({ uses: [packScanSurface], main, values, inputs: images.map(upload) })[0]);
    });
    for (const image of images) image.close();
    return { texture: tilingTexture('rgba8', width, height, data), width, height };
  });
}
