import type { Image } from '../../core/part.ts';
import { type Role, roleNamed } from '../../scene/roles/classify.ts';
import type { ScanKind } from '../../textures/manifest.ts';
import { copyChannel, invertChannel } from '../image/alpha.ts';
import { decodeToFit, sampleOf } from '../image/decode.ts';
import { copyOf, type Texels } from '../image/file.ts';
import { type FileHeader, gpuBytes, readHeader } from '../image/header.ts';
import { measureNormals, type NormalFacts } from '../image/normal-map.ts';
import { channelsAt, luminanceOf, normalised, type Samples, toLinear } from '../image/stats.ts';
import { texelOffsets } from '../model/sampling.ts';
import { MAP_KINDS, type MapKind, type Quantity } from './kinds.ts';
import {
  evenChannels,
  isWhiteWhereClear,
  pictureChannel,
  SCAN_UVS,
  whyNoCutOut,
  whyNoNormals,
  whyNot,
} from './likeness.ts';
import { kindFor, listMaps, type Scan, type ScanMap } from './scan.ts';

export interface MeasuredMap {
  file: ScanMap;
  header: FileHeader;
  image: Image;
  offsets: Uint32Array;
  channels: Samples[];
}

/** Where a quantity is stored. */
export interface ChannelSource {
  kind: MapKind;
  file: ScanMap;
  index: number;
  inverted: boolean;
}

/** What a scan shows. Every `Samples` covers only its opaque texels. */
export interface ScanFacts {
  scan: Scan;
  name: string;
  kind: ScanKind;
  role: Role;
  /** Without those in `mismatches`. */
  maps: Partial<Record<MapKind, MeasuredMap>>;
  /** Maps whose texels belie their names, and how. */
  mismatches: { kind: MapKind; why: string }[];
  sources: Partial<Record<Quantity, ChannelSource>>;
  /** Colour with opacity in alpha, if any of it is clear. */
  cutOut?: Image;
  /** Why the colour's own alpha is not taken for opacity. */
  oddAlpha?: string;
  /** Linear red, green and blue. */
  color?: Samples[];
  albedo?: Samples;
  roughness?: Samples;
  metalness?: Samples;
  occlusion?: Samples;
  normal?: NormalFacts;
  byteLength: number;
  gpuBytes: number;
}

/** Writes a quantity into one channel of an image, from its map decoded at the same size. */
export function copyQuantity<To extends Texels>(source: ChannelSource, from: Texels, to: To, channel: number): To {
  copyChannel(from, source.index, to, channel);
  return source.inverted ? invertChannel(to, channel) : to;
}

const QUANTITIES: readonly Quantity[] = ['roughness', 'occlusion', 'height', 'metalness', 'opacity', 'translucency'];
const MOSS = /(?<![a-z])(moss|moos|mousse|musgo|lichen|мох|苔)(?![a-z])/i;

/** `trustNames` takes each map for what its name says, whatever it looks like. */
export async function measureScan(scan: Scan, trustNames = false): Promise<ScanFacts> {
  const files = listMaps(scan);
  // Refuse an oversized map before decoding any. Then one at a time, since a float map is decoded whole.
  const headers: FileHeader[] = [];
  for (const [, file] of files) headers.push(await readHeader(file));
  const maps: ScanFacts['maps'] = {};
  const mismatches: ScanFacts['mismatches'] = [];
  for (const [i, [kind, file]] of files.entries()) {
    const image = await sampleOf(file);
    const channels = evenChannels(image);
    const why =
      trustNames || scan.manifest ? undefined : kind === 'normal' ? whyNoNormals(channels) : whyNot(kind, channels);
    if (why) mismatches.push({ kind, why });
    else maps[kind] = { file, header: headers[i], image, offsets: texelOffsets(image, SCAN_UVS), channels };
  }

  const sources = findSources(maps);
  const oddAlpha = maps.color && !sources.opacity && !trustNames ? whyNoCutOut(maps.color.channels[3]) : undefined;
  const base = maps.color && !oddAlpha ? copyOf(maps.color.image) : undefined;
  if (base && sources.opacity) copyQuantity(sources.opacity, await decodeToFit(sources.opacity.file, base), base, 3);
  const solid = Float32Array.from({ length: SCAN_UVS.length / 2 }, (_, i) =>
    Number(!base || base.data[maps.color!.offsets[i] + 3] > 127),
  );
  const weights = normalised(solid.includes(1) ? solid : solid.map(() => 1));
  for (const map of Object.values(maps)) map.channels = channelsAt(map.image, map.offsets, weights);

  const [roughness, metalness, occlusion] = [sources.roughness, sources.metalness, sources.occlusion].map(
    (source) =>
      source && maps[source.kind]!.channels[source.index].map((value) => (source.inverted ? 1 - value : value)),
  );
  const heights = sources.height && maps[sources.height.kind]!.image;
  const color = maps.color?.channels.slice(0, 3).map(toLinear);
  const cutOut = solid.includes(0) ? base : undefined;
  const kind = scan.manifest?.kind ?? kindOf(scan.name, !!cutOut);
  return {
    scan,
    name: scan.name,
    kind,
    role: roleOf(kind, scan.name),
    maps,
    mismatches,
    sources,
    cutOut,
    oddAlpha,
    color,
    albedo: color && luminanceOf(color),
    roughness,
    metalness,
    occlusion,
    normal:
      maps.normal &&
      (await measureNormals(
        { ...maps.normal, weights },
        heights && copyQuantity(sources.height!, heights, copyOf(heights), 0),
      )),
    byteLength: headers.reduce((sum, header) => sum + header.byteLength, 0),
    gpuBytes: headers.reduce((sum, header) => sum + gpuBytes(header), 0),
  };
}

function findSources(maps: ScanFacts['maps']): ScanFacts['sources'] {
  const files = Object.fromEntries(Object.entries(maps).map(([kind, { file }]) => [kind, file]));
  const sources: ScanFacts['sources'] = {};
  for (const quantity of QUANTITIES) {
    const kind = kindFor({ maps: files }, quantity);
    if (!kind) continue;
    const { file, image, channels } = maps[kind]!;
    const { index = pictureChannel(channels, kind), inverted = false } = MAP_KINDS[kind].channels![quantity]!;
    const marksGaps = kind === 'transparency' && (channels[index].mean < 0.001 || isWhiteWhereClear(image, index));
    sources[quantity] = { kind, file, index, inverted: inverted || marksGaps };
  }
  return sources;
}

function kindOf(name: string, isCutOut: boolean): ScanKind {
  const named: string | undefined = roleNamed(name);
  if (named !== 'bark' && MOSS.test(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2'))) return 'moss';
  // A species alone may be its leaves, its bark or its timber; a carpet of leaves is ground.
  if (named === 'plant') return isCutOut ? 'leaf' : 'wood';
  if (named === 'leaf') return isCutOut ? 'leaf' : 'ground';
  return named === 'bark' || named === 'wood' || named === 'ground' || named === 'rock' ? named : 'other';
}

/** Moss is held to the same limits as the ground that it grows on. */
export const roleOf = (kind: ScanKind, name: string): Role =>
  kind === 'moss' ? 'ground' : kind === 'other' ? (roleNamed(name) ?? 'other') : (kind as Role);
