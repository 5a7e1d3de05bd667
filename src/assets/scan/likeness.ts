/** Whether an image's texels look like the kind of map that its name claims. */
import type { Image } from '../../core/part.ts';
import { channelsAt, evenPoints, normalised, type Samples } from '../image/stats.ts';
import { texelOffsets } from '../model/sampling.ts';
import { isGreyKind, MAP_KINDS, type MapKind } from './kinds.ts';

export const SCAN_UVS = evenPoints(8192);
const EVEN_WEIGHTS = normalised(new Float32Array(SCAN_UVS.length / 2).fill(1));

export const evenChannels = (image: Image): Samples[] => channelsAt(image, texelOffsets(image, SCAN_UVS), EVEN_WEIGHTS);

/** JPEG and a slight tint stay under this, and the greyest bark lies about here. */
const MOST_GREY_SPREAD = 0.03;

function isGrey([red, green, blue]: Samples[]): boolean {
  const spread = red.map(
    (r, i) => Math.max(r, green.values[i], blue.values[i]) - Math.min(r, green.values[i], blue.values[i]),
  );
  return spread.mean < MOST_GREY_SPREAD;
}

function isNormals([x, y, z]: Samples[]): boolean {
  const offCentre = Math.max(Math.abs(x.mean - 0.5), Math.abs(y.mean - 0.5));
  const lengthAt = (i: number): number => 2 * Math.hypot(...[x, y, z].map(({ values }) => values[i] - 0.5));
  const unit = z.share((value, i) => value > 0.6 && Math.abs(lengthAt(i) - 1) < 0.1);
  // Filtering shortens the normals of moss, but leaves their X and Y unrelated, as a colour's channels never are.
  const short = z.mean > 0.65 && x.varies && y.varies && Math.abs(x.correlation(y)) < 0.5;
  return (offCentre < 0.15 && unit > 0.7) || (offCentre < 0.06 && short);
}

/** In a photograph, light and dark show in every channel at once. */
const isPhotograph = ([red, green, blue]: Samples[]): boolean =>
  !isGrey([red, green, blue]) &&
  [red, green, blue].every(({ deviation, mean }) => deviation > 0.008 && mean > 0.02 && mean < 0.95) &&
  red.correlation(green) > 0.7 &&
  green.correlation(blue) > 0.5;

/** A bright red and a varied green that have little to do with each other, over a blue of nothing at all. */
const isPackedData = ([red, green, blue]: Samples[]): boolean =>
  blue.mean < 0.01 && red.mean > 0.6 && green.varies && red.correlation(green) < 0.7;

/** Other faults of normals have a rule of their own, which would take a pale photograph for normals that are short. */
export const whyNoNormals = (channels: Samples[]): string | undefined =>
  !isNormals(channels) && isPhotograph(channels) ? 'looks like a colour map' : undefined;

/** The channel of a grey map that holds its picture. Some tools fill only red. */
export function pictureChannel(channels: Samples[], kind: MapKind): number {
  if (MAP_KINDS[kind].channels?.opacity && channels[3].share((alpha) => alpha < 0.5) > 0) return 3;
  return [1, 0, 2].find((c) => channels[c].varies) ?? (channels[1].mean + channels[2].mean ? 1 : 0);
}

/** An outline is soft, but the rest of a cut-out is either there or not. */
export function whyNoCutOut(alpha: Samples): string | undefined {
  if (alpha.share((value) => value > 0.5) < 0.001) return 'is clear everywhere';
  return alpha.share((value) => value > 0.1 && value < 0.9) > 0.7 ? 'is nearly all half-tones' : undefined;
}

/** What gives an image away, as the end of a sentence. Nothing if it could be of this kind. */
export function whyNot(kind: MapKind, channels: Samples[]): string | undefined {
  if (kind === 'normal') return isNormals(channels) ? undefined : 'does not look like a normal map';
  if (isNormals(channels)) return 'looks like a normal map';
  const layout = MAP_KINDS[kind].channels;
  const colours = channels.slice(0, 3);
  if (!layout) return isPackedData(colours) ? 'looks like occlusion, roughness and metalness' : undefined;

  if (!isGreyKind(kind)) {
    if (layout.roughness?.index === 3) {
      if (channels[3].mean > 0.99) return 'has no alpha, where the smoothness should be';
    } else if (isGrey(colours) && colours[1].varies) return 'is one grey picture';
    return layout.metalness && isPhotograph(colours) ? 'looks like a colour map' : undefined;
  }

  const index = pictureChannel(channels, kind);
  if (index < 3 && isPhotograph(colours)) return 'looks like a colour map';
  const others = colours.filter((channel, c) => c !== index && channel.mean > 0.02);
  // Roughness is often packed for glTF under its own name, which a rule of its own reports.
  if (index < 3 && !isGrey(colours) && others.length && kind !== 'roughness') return 'is in colour, and not grey';
  if (layout.opacity)
    return whyNoCutOut(
      kind === 'opacity' || channels[index].mean > 0.5 ? channels[index] : channels[index].map((value) => 1 - value),
    );
  return kind === 'occlusion' && channels[index].share((value) => value > 0.3) < 0.02
    ? 'is dark everywhere'
    : undefined;
}

/** The first of `kinds` that the texels fit, or else the last. */
export function likeliestKind(kinds: readonly MapKind[], image: Image): MapKind {
  const channels = evenChannels(image);
  // A grey mask that is no cut-out is still no other kind of map.
  const hasGreyRival = kinds.filter(isGreyKind).length > 1;
  const fits = (kind: MapKind): boolean =>
    isGreyKind(kind) && !hasGreyRival ? isGrey(channels) : !whyNot(kind, channels);
  return kinds.find(fits) ?? kinds.at(-1)!;
}

/** Leaves lie inside their image. A map that is white all round its edge, and much less so within, marks the gaps. */
export function isWhiteWhereClear({ width, height, data }: Image, channel: number): boolean {
  const isWhite = (x: number, y: number): number => Number(data[4 * (y * width + x) + channel] > 127);
  let [edge, all] = [0, 0];
  for (let x = 0; x < width; x++) edge += isWhite(x, 0) + isWhite(x, height - 1);
  for (let y = 0; y < height; y++) edge += isWhite(0, y) + isWhite(width - 1, y);
  for (let i = channel; i < data.length; i += 4) all += Number(data[i] > 127);
  const edgeShare = edge / (2 * (width + height));
  return edgeShare > 0.9 && all / (width * height) < edgeShare - 0.1;
}
