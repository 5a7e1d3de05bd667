import type { ScanManifest } from '../../textures/manifest.ts';
import type { Folder } from '../files/folder.ts';
import { InputError } from '../files/input.ts';
import { sampleOf } from '../image/decode.ts';
import type { StoredImage } from '../image/file.ts';
import { readHeader } from '../image/header.ts';
import type { Candidate, ScanFiles, UnusedImage } from './group.ts';
import { MAP_KINDS, type MapKind, type Quantity } from './kinds.ts';
import { likeliestKind } from './likeness.ts';

export interface ScanMap extends StoredImage {
  /** The normal convention that its name claims. */
  label?: Candidate['label'];
}

export interface Scan {
  name: string;
  maps: Partial<Record<MapKind, ScanMap>>;
  unused: UnusedImage[];
  /** If `pack` wrote it. */
  manifest?: ScanManifest;
}

/** What became of one image: it has a `use`, or a `reason` for having none. */
export interface ImageUse {
  file: string;
  use?: string;
  reason?: string;
}

export const holdsOf = (kind: MapKind): StoredImage['holds'] =>
  kind === 'color' || kind === 'translucentColor' ? 'color' : kind === 'height' ? 'height' : 'data';

export const listMaps = ({ maps }: Pick<Scan, 'maps'>): [MapKind, ScanMap][] =>
  (Object.keys(MAP_KINDS) as MapKind[]).flatMap((kind) =>
    maps[kind] ? [[kind, maps[kind]] as [MapKind, ScanMap]] : [],
  );

/** The kind of map that a quantity is read from. */
export const kindFor = (scan: Pick<Scan, 'maps'>, quantity: Quantity): MapKind | undefined =>
  listMaps(scan).find(([kind]) => MAP_KINDS[kind].channels?.[quantity])?.[0];

async function kindByTexels(kinds: readonly MapKind[], file: StoredImage): Promise<MapKind> {
  // A sample is kept by the identity of its loader, and a float image decodes differently once its kind is known.
  const load = (await readHeader(file)).isFloat ? () => file.load() : file.load;
  return likeliestKind(kinds, await sampleOf({ ...file, load, holds: 'height' }));
}

/** Picks one map of each kind. */
export async function readScan(folder: Folder, { name, candidates, unused }: ScanFiles): Promise<Scan> {
  const scan: Scan = { name, maps: {}, unused: [...unused] };
  const { maps } = scan;
  for (const [i, { file, kinds, label, unreadable }] of candidates.entries()) {
    const giveWayTo = ({ name: other }: ScanMap): number =>
      scan.unused.push({ file, reason: `"${other}" is used in its place.` });
    const twin = kinds.every((kind) => maps[kind]) || unreadable ? maps[kinds.at(-1)!] : undefined;
    if (twin) giveWayTo(twin);
    else if (unreadable) scan.unused.push({ file, reason: unreadable, unknown: true });
    if (twin || unreadable) continue;

    const load = (): Promise<Uint8Array> => folder.read(file);
    const isLastColor = !maps.color && !candidates.slice(i + 1).some((later) => later.kinds.includes('color'));
    const last = kinds.at(-1)!;
    const kind =
      kinds.length === 1 || (last === 'color' && isLastColor) ? last : await kindByTexels(kinds, { name: file, load });
    if (maps[kind]) giveWayTo(maps[kind]!);
    else maps[kind] = { name: file, load, holds: holdsOf(kind), label };
  }
  if (!listMaps(scan).length) throw new InputError(`"${candidates[0].file}": ${candidates[0].unreadable}`);
  return scan;
}

/** Every image of a scan, used or not. */
export function accountFor(scan: Scan): ImageUse[] {
  const maps = listMaps(scan).map(([kind, { name: file }]): ImageUse => {
    const { title, channels } = MAP_KINDS[kind];
    const sources = Object.keys(channels ?? {}).map((quantity) => kindFor(scan, quantity as Quantity)!);
    if (!channels || sources.includes(kind)) return { file, use: title };
    return { file, reason: `"${scan.maps[sources[0]]!.name}" is used in its place.` };
  });
  return [...maps, ...scan.unused.map(({ file, reason }) => ({ file, reason }))];
}
