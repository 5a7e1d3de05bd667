/** Sorts a folder's images into scans, by their names alone. Every image ends up in one, as a map or with a reason. */
import { LIMITS } from '../files/input.ts';
import { SAVE_AS } from '../image/header.ts';
import { MAP_KINDS, type MapKind } from './kinds.ts';
import { type ImageName, isImageName, isReadableName, type Reading, readName, spelling } from './names.ts';

export interface Candidate {
  file: string;
  kinds: readonly MapKind[];
  label?: ImageName['label'];
  /** Why it cannot be read, which matters unless another file holds the same. */
  unreadable?: string;
}

export interface UnusedImage {
  file: string;
  reason: string;
  /** It may hold something that the scan needs. */
  unknown?: boolean;
}

export interface ScanFiles {
  name: string;
  /** Of two that hold the same, the first is used. */
  candidates: Candidate[];
  unused: UnusedImage[];
}

type Named = ImageName & Reading;

const UNKNOWN = 'Its name gives no kind of map.';

/** Gives the names that end in no kind their loose readings, where those make a colour map and another of one stem. */
function loosened(names: ImageName[]): ImageName[] {
  const unread = new Set(names.filter(({ readings }) => readings.every(({ byLetter }) => byLetter)));
  const stemsOf = (isColor: boolean): Set<string> =>
    new Set(
      [...unread]
        .flatMap(({ looseReadings }) => looseReadings)
        .flatMap(({ stem, kinds }) => (kinds.includes('color') === isColor ? stem : [])),
    );
  const [colors, others] = [stemsOf(true), stemsOf(false)];
  return names.map((name) => {
    const readings = name.looseReadings.filter(({ stem }) => colors.has(stem) && others.has(stem));
    return unread.has(name) && readings.length ? { ...name, readings } : name;
  });
}

/** "Red_Metal_Roughness" is the roughness of "Red_Metal" or two maps of "Red": its neighbours' names tell which. */
function chooseReadings(names: ImageName[]): (ImageName | Named)[] {
  const votes = new Map<string, number>();
  const withNormals = new Set<string>();
  for (const { readings } of names) {
    for (const stem of new Set(readings.map((reading) => reading.stem))) votes.set(stem, (votes.get(stem) ?? 0) + 1);
    if (readings[0]?.kinds.join() === 'normal') withNormals.add(readings[0].stem);
  }
  return names.map((name) => {
    // With the name of a whole scan, "Oak_B" or "Bark_Rough" says nothing of its own kind.
    if (withNormals.has(name.words)) return name;
    const [best] = name.readings.toSorted((a, b) => votes.get(b.stem)! - votes.get(a.stem)!);
    return { ...name, ...best };
  });
}

const sideOf = (size: string): number =>
  // Poliigon's name for the largest.
  size === 'hires' ? LIMITS.imageSide : parseInt(size || '0') * (size.endsWith('k') ? 1024 : 1);
const editionOf = ({ size, edition }: Named): string => [edition, size].filter(Boolean).join('_');

/** Lower is better, in each place in turn. */
const ranksOf = (name: Named, edition?: string): number[] => [
  Number(!isReadableName(name.file)),
  Number(!!name.byLetter),
  Number(edition !== undefined && editionOf(name) !== edition),
  // Displacement before bump, and opacity before a mask. A colour with alpha before the same without.
  Number(/bump|mask/.test(name.words.slice(name.stem.length)) !== /alpha ?masked/.test(name.words)),
  name.variant,
  name.label === 'opengl' ? 0 : name.label ? 2 : 1,
  -sideOf(name.size),
  // "_B" beside "_D" is the colour more often than not, so "_D" has the first chance to be something else.
  Number(!name.words.endsWith(' d')),
  Number(/exr$/i.test(name.file)),
];

function candidatesOf(maps: Named[], edition?: string): Candidate[] {
  const compare = (a: Named, b: Named): number => {
    const others = ranksOf(b, edition);
    return ranksOf(a, edition).reduce((order, rank, i) => order || rank - others[i], 0);
  };
  return maps.toSorted(compare).map(({ file, kinds, label }) => ({
    file,
    kinds,
    label,
    unreadable: isReadableName(file) ? undefined : `Its format is unsupported. ${SAVE_AS}`,
  }));
}

/** A lone mask is as likely an icon's, so only the kind that a name means for certain counts. */
const isMainKind = (kinds: readonly MapKind[]): boolean =>
  ['color', 'normal'].includes(kinds.at(-1)!) || kinds.every((kind) => MAP_KINDS[kind].channels?.roughness);

/** Letters alone make a scan only with a normal map: "Bark_A" and "Bark_B" are likelier two barks. */
const isScan = (maps: Named[]): boolean =>
  maps.some(({ kinds }) => isMainKind(kinds)) &&
  maps.some(({ kinds, byLetter }) => !byLetter || kinds.includes('normal'));

/** One scan, or one for each size or number that has a colour map and more of its own. */
function editionsOf(maps: Named[], name: string): ScanFiles[] {
  const whole = [...new Set(maps.map(editionOf))].filter((edition) => {
    const own = maps.filter((map) => editionOf(map) === edition);
    return own.some(({ kinds }) => kinds.includes('color')) && own.some(({ kinds }) => !kinds.includes('color'));
  });
  if (whole.length < 2) return [{ name, candidates: candidatesOf(maps), unused: [] }];
  return whole.map((edition) => {
    const shared = maps.filter((map) => editionOf(map) === edition || !whole.includes(editionOf(map)));
    return { name: edition ? `${name}_${edition}` : name, candidates: candidatesOf(shared, edition), unused: [] };
  });
}

/** `strays` are further images that belong to these scans, such as those in a folder of previews. */
export function groupScans(files: readonly string[], folderName: string, strays: readonly string[] = []): ScanFiles[] {
  const names = chooseReadings(loosened(files.filter(isImageName).map(readName)));
  const groups = new Map<string, Named[]>();
  for (const name of names) {
    if (!('kinds' in name && name.kinds.length)) continue;
    const key = `${name.stem}/${name.tile}`;
    groups.set(key, [...(groups.get(key) ?? []), name]);
  }

  const placed = new Set<string>();
  for (const maps of groups.values()) {
    const [{ stem, tile }] = maps;
    // SpeedTree gives the colour map no ending. ambientCG's preview has none either, but lacks the maps' size tag.
    const bare = names.filter(
      (name) => !('kinds' in name) && name.words === stem && maps.some(({ size }) => size === name.size),
    );
    const isMask = maps.every(({ kinds }) => kinds.includes('opacity') || kinds.includes('transparency'));
    const isLetters = maps.every(({ kinds, byLetter }) => byLetter && !kinds.includes('normal'));
    if (!isMask && !isLetters && !maps.some(({ kinds }) => kinds.includes('color')))
      maps.push(
        ...bare.filter((name) => name.tile === tile).map((name): Named => ({ ...name, stem, kinds: ['color'] })),
      );
  }
  const scans = [...groups.values()].filter(isScan).flatMap((maps, _, all) => {
    const [{ stem, tile, file, title }] = maps;
    for (const map of maps) placed.add(map.file);
    const tiled = tile && all.some(([other]) => other.stem === stem && other.tile !== tile);
    const name = ((title ?? spelling(file, stem)) || folderName) + (tiled ? `.${tile}` : '');
    return editionsOf(maps, name).map((scan) => ({ scan, stem }));
  });

  const rest = names.filter(({ file }) => !placed.has(file));
  for (const name of scans.length ? [...rest, ...strays.map(strayName)] : []) {
    const shared = ({ stem }: { stem: string }): number => (name.words.startsWith(stem) ? stem.length : -1);
    const { scan, stem } = scans.reduce((best, next) => (shared(next) > shared(best) ? next : best));
    scan.unused.push(unusedImage(name, stem));
  }
  return scans.map(({ scan }) => scan);
}

function strayName(path: string): ImageName {
  const name = readName(path.split('/').pop()!);
  const inPreviews = /(^|\/)(previews?|thumb(nail)?s?|renders?)\//i.test(path);
  return { ...name, file: path, readings: inPreviews ? readName('preview').readings : name.readings };
}

function unusedImage({ file, words, readings }: ImageName, stem: string): UnusedImage {
  const reason = readings.find((reading) => reading.reason)?.reason;
  if (reason) return { file, reason };
  if (words === stem) return { file, reason: 'It has the name of the whole scan, as a preview does.' };
  if (!readings.length) return { file, reason: UNKNOWN, unknown: true };
  const why = file.includes('/') ? 'It lies in another folder than' : 'Its name starts differently from';
  return { file, reason: `${why} the scan's maps.`, unknown: true };
}
