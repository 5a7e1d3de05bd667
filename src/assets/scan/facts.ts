import type { Image } from '../../core/part.ts';
import { type Role, roleNamed } from '../../scene/roles/classify.ts';
import { copyChannel } from '../image/alpha.ts';
import type { ImageHeader } from '../image/file.ts';
import { decodeImage, gpuBytes, leastAlpha, openImage, readHeader, toTexels } from '../image/decode.ts';
import { reading } from '../files/input.ts';
import { MEASURE_SIDE } from '../model/facts.ts';
import { measureNormals, type NormalFacts } from '../image/normal-map.ts';
import { texelOffsets } from '../model/sampling.ts';
import type { MapKind, Scan, ScanMap } from './scan.ts';
import { channelsAt, evenPoints, luminanceOf, normalised, type Samples, toLinear } from '../image/stats.ts';

export interface MeasuredMap {
  file: ScanMap;
  header: ImageHeader;
  image: Image;
  offsets: Uint32Array;
  channels: Samples[];
}

/** What a scan shows. Every `Samples` covers only its opaque texels. */
export interface ScanFacts {
  scan: Scan;
  name: string;
  role: Role;
  maps: Partial<Record<MapKind, MeasuredMap>>;
  /** Colour with opacity in alpha, if any of it is clear. */
  cutOut?: Image;
  /** Linear red, green and blue. */
  color?: Samples[];
  albedo?: Samples;
  roughness?: Samples;
  /** The map and channel that hold it. */
  roughnessFrom?: { kind: MapKind; channel: number };
  metalness?: Samples;
  normal?: NormalFacts;
  gpuBytes: number;
}

const UVS = evenPoints(8192);

/** A map at exactly the size of another image. */
export const decodeToFit = (file: ScanMap, { width, height }: { width: number; height: number }): Promise<Image> =>
  reading(`The image "${file.name}"`, async () =>
    toTexels((await openImage(file, Math.max(width, height))).resize(width, height, { fit: 'fill' })),
  );

/** An opacity map is grey, or else carries its mask in its own alpha. */
export function applyOpacity(opacity: Image, color: Image): Image {
  const inAlpha = leastAlpha(opacity) < 128;
  return copyChannel(opacity, inAlpha ? 3 : 1, color, 3);
}

export async function measureScan(scan: Scan): Promise<ScanFacts> {
  const decoded: [MapKind, Omit<MeasuredMap, 'channels'>][] = [];
  const files = Object.entries(scan.maps) as [MapKind, ScanMap][];
  // Refuse an oversized map before decoding any. Then one at a time, since a float map is decoded whole.
  const headers = await Promise.all(files.map(([, file]) => readHeader(file)));
  for (const [i, [kind, file]] of files.entries()) {
    const image = await decodeImage(file, MEASURE_SIDE);
    decoded.push([kind, { file, header: headers[i], image, offsets: texelOffsets(image, UVS) }]);
  }

  const base = Object.fromEntries(decoded).color as MeasuredMap | undefined;
  if (base && scan.maps.opacity) applyOpacity(await decodeToFit(scan.maps.opacity, base.image), base.image);
  const solid = Float32Array.from({ length: UVS.length / 2 }, (_, i) =>
    Number(!base || base.image.data[base.offsets[i] + 3] > 127),
  );
  const weights = normalised(solid.includes(1) ? solid : solid.map(() => 1));
  const maps: ScanFacts['maps'] = Object.fromEntries(
    decoded.map(([kind, map]) => [kind, { ...map, channels: channelsAt(map.image, map.offsets, weights) }]),
  );

  const kind = (['roughness', 'packed', 'gloss'] as const).find((candidate) => maps[candidate]);
  const channels = kind && maps[kind]!.channels;
  // Green serves for a grey map and a packed one. Only a constant green sends the search elsewhere.
  const channel = (kind === 'packed' ? undefined : [1, 0, 2].find((c) => channels?.[c].varies)) ?? 1;
  const color = maps.color?.channels.slice(0, 3).map(toLinear);
  const cutOut = solid.includes(0) ? base!.image : undefined;
  const named = roleNamed(scan.name);
  return {
    scan,
    name: scan.name,
    // A species alone may be its leaves, its bark or its timber; a carpet of leaves is ground.
    role: named === 'plant' ? (cutOut ? 'leaf' : 'wood') : named === 'leaf' && !cutOut ? 'ground' : (named ?? 'other'),
    maps,
    cutOut,
    color,
    albedo: color && luminanceOf(color),
    roughness: channels?.[channel].map((value) => (kind === 'gloss' ? 1 - value : value)),
    roughnessFrom: kind && { kind, channel },
    metalness: maps.metalness?.channels[2] ?? maps.packed?.channels[2],
    normal: maps.normal && (await measureNormals({ ...maps.normal, weights }, maps.height?.image)),
    gpuBytes: headers.reduce((sum, header) => sum + gpuBytes(header), 0),
  };
}
