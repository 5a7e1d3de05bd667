import type { Folder } from '../files/folder.ts';
import type { ImageFile } from '../image/file.ts';

/** The ends of the names that Poly Haven, ambientCG, cgbookcase and common exporters give each map. */
const SUFFIXES = {
  normal: '(normal|norm|nor|nrm|nml)s?( ?(gl|ogl|open ?gl|dx|direct ?x))?',
  /** Occlusion, roughness and metalness in one image. */
  packed: 'arm|orm|occlusion ?roughness ?metallic',
  color: 'base ?colou?r|colou?r|col|diffuse|diff|albedo',
  roughness: 'roughness|rough|rgh',
  gloss: 'gloss|glossiness|smoothness',
  height: 'displacement|disp|height|bump',
  occlusion: '(?<!rough )ao|ambient ?occlusion|occlusion|occ',
  metalness: 'metalness|metallic|metal',
  opacity: 'opacity|alpha|mask',
};

export type MapKind = keyof typeof SUFFIXES;

export interface ScanMap extends ImageFile {
  /** The normal convention that its name claims. */
  label?: 'opengl' | 'directx';
}

/** The maps of one scanned surface, by file name. */
export interface ScanFiles {
  name: string;
  files: Partial<Record<MapKind, string>>;
}

export interface Scan {
  name: string;
  maps: Partial<Record<MapKind, ScanMap>>;
}

const IMAGE = /\.(jpe?g|png|webp|tiff?|avif|exr)$/i;
const PATTERNS = Object.entries(SUFFIXES).map(
  ([kind, suffix]) => [kind as MapKind, new RegExp(`^(.*?) ?\\b(?:${suffix})(?: ?map)?$`)] as const,
);

/** Lower-case words, without the tags for size and format, or a download's "(1)". */
function wordsOf(file: string): { words: string; size: string } {
  const spaced = file
    .normalize()
    .replace(IMAGE, '')
    .replace(/ ?\(\d+\)$| - copy$| copy$/i, '')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/[\s_.-]+/g, ' ')
    .toLowerCase();
  const words = spaced.replace(/\b(\d{1,2}k|jpe?g|png|exr|tiff?|16 ?bit|512|1024|2048|4096|8192)\b/g, '');
  return { words: words.replace(/ +/g, ' ').trim(), size: /\b\d{1,2}k\b/.exec(spaced)?.[0] ?? '' };
}

function labelOf(file: string): ScanMap['label'] {
  const { words } = wordsOf(file);
  return /(dx|direct ?x)( ?map)?$/.test(words) ? 'directx' : /gl( ?map)?$/.test(words) ? 'opengl' : undefined;
}

/** Of two files for one map, the lower wins: OpenGL over DirectX, displacement over bump, anything over EXR. */
const rank = (file: string): number =>
  (labelOf(file) === 'opengl' ? 0 : labelOf(file) ? 8 : 4) +
  (/bump|mask/i.test(file) ? 2 : 0) +
  Number(/exr$/i.test(file));

/** Sorts a folder's images into sets. Previews, and images of no known kind, are left out. */
export function groupScans(files: readonly string[], folderName: string): ScanFiles[] {
  const sets = new Map<string, ScanFiles & { size: string }>();
  for (const file of files.filter((name) => IMAGE.test(name)).sort((a, b) => rank(a) - rank(b))) {
    const { words, size } = wordsOf(file);
    const [kind, pattern] = PATTERNS.find(([, candidate]) => candidate.test(words)) ?? [];
    if (!kind || !pattern) continue;
    const stem = pattern.exec(words)![1];
    const key = `${stem} ${size}`;
    if (!sets.has(key)) sets.set(key, { name: spelling(file, stem) || folderName, size, files: {} });
    sets.get(key)!.files[kind] ??= file;
  }
  const found = [...sets.values()].filter((set) => set.files.color ?? set.files.normal ?? set.files.roughness);
  return found.map(({ name, size, files: own }) => ({
    name: found.filter((other) => other.name === name).length > 1 && size ? `${name}_${size}` : name,
    files: own,
  }));
}

/** The start of a file's name that holds as many letters as `stem`. */
function spelling(file: string, stem: string): string {
  const letters = stem.replaceAll(' ', '').length;
  return new RegExp(`^([\\s_.-]*[^\\s_.-]){0,${letters}}`).exec(file.normalize())![0];
}

export async function readScan(folder: Folder, { name, files }: ScanFiles): Promise<Scan> {
  const maps: Scan['maps'] = {};
  for (const [kind, file] of Object.entries(files) as [MapKind, string][])
    maps[kind] = { name: file, bytes: await folder.read(file), isColor: kind === 'color', label: labelOf(file) };
  return { name, maps };
}
