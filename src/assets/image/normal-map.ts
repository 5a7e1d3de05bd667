import type { Image } from '../../core/part.ts';
import { invertChannel } from './alpha.ts';
import { type ImageSource, type ImageHeader, roundingOf, type Texels, whiteOf } from './file.ts';
import { decodeImage } from './decode.ts';
import { channelsAt, evenPoints, normalised, Samples } from './stats.ts';

export type NormalConvention = 'opengl' | 'directx' | 'unsure';

export interface NormalFacts {
  convention: NormalConvention;
  /** The correlation that decided it, for the report. */
  evidence: string;
  /** Stored red, green, blue and alpha, where the map is used. */
  channels: Samples[];
  meanLength: number;
  flat: boolean;
  /** Set if the image is not XYZ in RGB at all. */
  misread?: 'greyscale' | 'two-channel' | 'not-tangent-space';
}

const POINTS = 10_000;
const signed = (stored: number): number => 2 * stored - 1;

/**
 * Tells which way green points. The normals of any real surface are the slopes of a height, so red's change down the
 * image matches green's change across it, with a sign that gives the convention. Where the grain runs only one way
 * that says nothing, and a height map, if there is one, decides.
 */
export function normalConvention(normals: Image, heights?: Image): Pick<NormalFacts, 'convention' | 'evidence'> {
  const count = Math.min(POINTS, normals.width * normals.height);
  const points = evenPoints(count);
  const even = normalised(new Float32Array(count).fill(1));
  /** A channel at each point, moved by whole texels of the normal map. */
  const read = (image: Image, channel: number, i: number, dx: number, dy: number): number => {
    const x = Math.floor(((points[2 * i] * (normals.width - 2) + 1 + dx) * image.width) / normals.width);
    const y = Math.floor(((points[2 * i + 1] * (normals.height - 2) + 1 + dy) * image.height) / normals.height);
    return image.data[4 * (y * image.width + x) + channel];
  };
  // The root keeps the few huge steps at the seams of an atlas from outvoting the surface.
  const change = (image: Image, channel: number, dx: number, dy: number): Samples =>
    new Samples(even, (i) => {
      const step = read(image, channel, i, dx, dy) - read(image, channel, i, -dx, -dy);
      return Math.sign(step) * Math.sqrt(Math.abs(step));
    });
  const verdict = (test: string, openGl: number, enough: number): ReturnType<typeof normalConvention> => ({
    // A small image has few points, and correlates by chance.
    convention: !(Math.abs(openGl) > Math.max(enough, 6 / Math.sqrt(count)))
      ? 'unsure'
      : openGl > 0
        ? 'opengl'
        : 'directx',
    evidence: `${test} correlation ${openGl.toFixed(2)}, where OpenGL is positive`,
  });

  const curl = verdict('slope', -change(normals, 0, 0, 1).correlation(change(normals, 1, 1, 0)), 0.15);
  if (!heights) return curl;
  const stored = (channel: number): Samples => new Samples(even, (i) => read(normals, channel, i, 0, 0));
  // Red is the same in both conventions, so it shows whether the "height" is really a depth.
  const isDepth = stored(0).correlation(change(heights, 0, 1, 0)) > 0.3;
  const height = verdict('height', (isDepth ? -1 : 1) * stored(1).correlation(change(heights, 0, 0, 1)), 0.3);
  return height.convention === 'unsure' ? curl : height;
}

interface NormalSource {
  file: ImageSource;
  header: ImageHeader;
  image: Image;
  offsets: Uint32Array;
  weights: Float32Array;
}

const lengthOf = ([x, y, z]: Samples[]): Samples =>
  x.map((value, i) => Math.hypot(signed(value), signed(y.values[i]), signed(z.values[i])));

export async function measureNormals(source: NormalSource, heights?: Image): Promise<NormalFacts> {
  const { file, header, image, offsets, weights } = source;
  const channels = channelsAt(image, offsets, weights);
  const [x, y, z, alpha] = channels;
  let meanLength = lengthOf(channels).mean;
  if (meanLength < 0.95 && image.width < header.width) {
    // Averaging shortens normals, so a reduced image proves nothing.
    const exact = await decodeImage(file, Math.max(image.width, image.height), true);
    if (exact.data.length === image.data.length) meanLength = lengthOf(channelsAt(exact, offsets, weights)).mean;
  }
  const grey = x.equals(y) && y.equals(z);
  const centred = Math.abs(x.mean - 0.5) < 0.25 && Math.abs(y.mean - 0.5) < 0.25;
  const packed = (header.hasAlpha && Math.abs(alpha.mean - 0.5) < 0.15) || (centred && z.mean < 0.05);
  const outward = centred && z.share((value) => value < 0.45) < 0.2;
  const misread =
    grey && !packed ? 'greyscale' : outward && !grey ? undefined : packed ? 'two-channel' : 'not-tangent-space';
  const flat = Math.max(x.deviation, y.deviation) < 0.01;
  const direction = normalConvention(image, heights);
  if (misread || flat) direction.convention = 'unsure';
  return { ...direction, channels, meanLength, flat, misread };
}

export const flipGreen = <Picture extends Texels>(image: Picture): Picture => invertChannel(image, 1);

export function renormalise<Picture extends Texels>(image: Picture): Picture {
  const { data } = image;
  const [white, middle] = [whiteOf(image), whiteOf(image) / 2];
  const zero = middle + roundingOf(image);
  for (let i = 0; i < data.length; i += 4) {
    const x = data[i] - middle;
    const y = data[i + 1] - middle;
    const z = Math.max(data[i + 2] - middle, middle / 255);
    const scale = middle / Math.sqrt(x * x + y * y + z * z);
    data[i] = Math.min(white, x * scale + zero);
    data[i + 1] = Math.min(white, y * scale + zero);
    data[i + 2] = Math.min(white, z * scale + zero);
  }
  return image;
}
