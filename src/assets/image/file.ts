/** An encoded image, and what to call it in a message. */
export interface ImageFile {
  name: string;
  bytes: Uint8Array;
  /** It matters only to a float image, whose colour is linear and whose height may have any range. */
  holds?: 'color' | 'height' | 'data';
}

/** One that is read whenever it is needed, and not kept: the files of an 8K scan add up to gigabytes. */
export interface StoredImage extends Omit<ImageFile, 'bytes'> {
  load(): Promise<Uint8Array>;
}

export type ImageSource = ImageFile | StoredImage;

export const loaded = async (source: ImageSource): Promise<ImageFile> =>
  'bytes' in source ? source : { name: source.name, holds: source.holds, bytes: await source.load() };

/** The key under which what was worked out about an image is kept. */
export const identityOf = (source: ImageSource): object => ('bytes' in source ? source.bytes : source.load);

export interface ImageHeader {
  width: number;
  height: number;
  format: string;
  hasAlpha: boolean;
  /** Of one channel. */
  bitDepth: number;
  isFloat?: boolean;
  /** A Radiance or OpenEXR file that engines read as we do. They know no tiles, no other order and no exposure. */
  isPlain?: boolean;
  /** A JPEG that keeps its colour at half resolution. */
  subsampled?: boolean;
  ktx2?: { srgb: boolean; rightPrimaries: boolean; levels: number; gpuBytesPerTexel: number };
}

/** RGBA at the depth of its file, top row first. */
export interface Texels {
  width: number;
  height: number;
  data: Uint8Array | Uint16Array | Float32Array;
}

/** Linear RGBA. */
export interface FloatImage extends Texels {
  data: Float32Array;
}

/** The stored value that means 1. */
export const whiteOf = ({ data }: Texels): number =>
  data instanceof Float32Array ? 1 : data instanceof Uint16Array ? 65_535 : 255;

/** Added to a value before it is stored, so that an integer is rounded and not cut. */
export const roundingOf = ({ data }: Texels): number => (data instanceof Float32Array ? 0 : 0.5);

/** A clear, black image of the same depth. */
export function blankLike<Image extends Texels>({ data }: Image, width: number, height: number): Image {
  const Type = data instanceof Float32Array ? Float32Array : data instanceof Uint16Array ? Uint16Array : Uint8Array;
  return { width, height, data: new Type(4 * width * height) } as Image;
}

export function copyOf<Image extends Texels>(image: Image): Image {
  const copy = blankLike(image, image.width, image.height);
  copy.data.set(image.data);
  return copy;
}

/** The same memory, with Buffer's ways to search and read. */
export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export const startsWith = (bytes: Uint8Array, text: string, at = 0): boolean =>
  asBuffer(bytes).toString('latin1', at, at + text.length) === text;

/** From one to four channels a texel: grey, grey and alpha, RGB or RGBA. */
export function toRgba(stored: FloatImage): FloatImage {
  const { width, height, data } = stored;
  const channels = data.length / (width * height);
  if (channels === 4) return { width, height, data };
  const image = blankLike(stored, width, height);
  for (let from = 0, to = 0; from < data.length; from += channels) {
    for (let c = 0; c < 3; c++) image.data[to++] = data[from + (channels === 3 ? c : 0)];
    image.data[to++] = channels === 2 ? data[from + 1] : 1;
  }
  return image;
}

/** Averages squares of `step` texels a side. */
export function reduce(image: FloatImage, step: number): FloatImage {
  if (step === 1) return image;
  const [width, height] = [Math.floor(image.width / step), Math.floor(image.height / step)];
  const data = new Float32Array(4 * width * height);
  const weight = 1 / step ** 2;
  for (let y = 0; y < height * step; y++) {
    let from = 4 * y * image.width;
    for (let x = 0, to = 4 * Math.floor(y / step) * width; x < width; x++, to += 4)
      for (let i = 0; i < 4 * step; i++) data[to + (i & 3)] += weight * image.data[from++];
  }
  return { width, height, data };
}

/** With at least 16 bits a channel. */
export function deepened(image: Texels): Texels {
  if (!(image.data instanceof Uint8Array)) return image;
  return { ...image, data: new Uint16Array(image.data).map((value) => 257 * value) };
}
