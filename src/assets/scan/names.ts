/** Reads an image's file name: whose map it is, and of what kind. */
import { roleNamed } from '../../scene/roles/classify.ts';
import { ENDINGS, LETTERS, type MapKind, UNUSED_ENDINGS } from './kinds.ts';

const READABLE = 'jpe?g|jpe|jfif|png|webp|tiff?|tga|avif|exr|gif';
const IMAGE = new RegExp(
  `\\.(${READABLE}|ps[db]|dds|bmp|ktx2?|basis|hei[cf]|jxl|jp2|tx|xcf|p[bgpnf]m|pcx|dpx|kra)$`,
  'i',
);

export const isImageName = (file: string): boolean => IMAGE.test(file);
export const isReadableName = (file: string): boolean => new RegExp(`\\.(${READABLE})$`, 'i').test(file);

/** One way to read a name. */
export interface Reading {
  /** The words before the kind, which all the maps of one scan share. */
  stem: string;
  /** What it may be. Empty for an image that is known and not needed. */
  kinds: readonly MapKind[];
  reason?: string;
  /** Only a letter says so, which may as well tell two variants apart. */
  byLetter?: boolean;
  /** A number after the kind. */
  edition?: string;
  /** What to call the scan, where the stem is not the start of the file's name. */
  title?: string;
}

export interface ImageName {
  file: string;
  /** Lower-case, without tags. */
  words: string;
  /** The likeliest first. */
  readings: Reading[];
  /** With the kind elsewhere than at the end, as in "albedo_bark". They count only if a whole set reads so. */
  looseReadings: Reading[];
  /** The tag for its size, such as "2k". */
  size: string;
  /** Its UDIM tile. */
  tile: string;
  /** Its level of detail, or its number among variants of a colour. */
  variant: number;
  /** The normal convention that it claims. */
  label?: 'opengl' | 'directx';
}

const SIZE = /\b(\d{1,2}k|(512|1024|2048|4096|8192)(x\d+|px)?|hires)\b/;
const VARIANT = /\b(?:lod|var) ?(\d+)\b/;
const FORMAT = /\b(jpe?g|png|exr|tiff?|tga|(8|16|32) ?bits?)\b/;
const COLOUR_SPACE = / (utility )?(s ?rgb( texture)?|raw|linear|non ?color)$/;
const TILE = /\.(1\d{3})$|_(100\d)$/;
/** Poliigon ends each name with the workflow that the set is for. */
const WORKFLOW = / (metalness|specular)$/;

const toPattern = (ending: string): RegExp =>
  new RegExp(`^(.*?) ?(?<![a-z])(?:${ending.replaceAll(' ', ' ?')})(?: ?map)?(?: (?<edition>\\d{1,3}))?$`);
const PATTERNS = [
  ...ENDINGS.map(([ending, ...kinds]) => ({ pattern: toPattern(ending), kinds, reason: undefined })),
  ...UNUSED_ENDINGS.map(([ending, reason]) => ({ pattern: toPattern(ending), kinds: [], reason })),
];

function readingsOf(words: string): Reading[] {
  const readings = PATTERNS.flatMap(({ pattern, ...meaning }): Reading[] => {
    const match = pattern.exec(words);
    return match ? [{ ...meaning, stem: match[1], edition: match.groups!.edition }] : [];
  });
  const [, stem, letter, edition] = /^(.+) ([a-z])(?: (\d{1,3}))?$/.exec(words) ?? [];
  // "_M" is also a mask, which is the likelier of the two on leaves.
  const kinds = letter === 'm' && roleNamed(stem) === 'leaf' ? (['opacity', 'metalness'] as const) : LETTERS[letter];
  if (kinds) readings.push({ stem, kinds, byLetter: true, edition });
  return readings;
}

/** A shorter word that is joined to another, as in "barkao", may be there by chance. */
const LEAST_JOINED_LETTERS = 5;
const LOOSE_PATTERNS = ENDINGS.map(([ending, ...kinds]) => ({
  pattern: new RegExp(`(?:${ending.replaceAll(' ', ' ?')})(?: ?map)?(?![a-z])`, 'g'),
  kinds,
}));

function looseReadingsOf(words: string, file: string): Reading[] {
  return LOOSE_PATTERNS.flatMap(({ pattern, kinds }) =>
    [...words.matchAll(pattern)].flatMap(({ 0: word, index }) => {
      if (/[a-z]/.test(words[index - 1] ?? '') && word.length < LEAST_JOINED_LETTERS) return [];
      const [head, tail] = [words.slice(0, index).trim(), words.slice(index + word.length).trim()];
      const title = [spelling(file, head), tail.replaceAll(' ', '_')].filter(Boolean).join('_');
      return { stem: `${head} ${tail}`.trim(), kinds, title };
    }),
  ).sort((a, b) => a.stem.length - b.stem.length);
}

export function readName(file: string): ImageName {
  const plain = file
    .normalize()
    .replace(IMAGE, '')
    .replace(/ ?\(\d+\)$|( -)? copy( \d+)?$/i, '');
  const tile = TILE.exec(plain)?.slice(1).join('') ?? '';
  const spaced = plain
    .replace(TILE, '')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/[\s_.-]+/g, ' ')
    .toLowerCase();
  const untagged = [SIZE, VARIANT, FORMAT].reduce((text, tag) => text.replace(new RegExp(tag, 'g'), ''), spaced);
  const words = untagged.replace(/ +/g, ' ').trim().replace(COLOUR_SPACE, '');
  const size = SIZE.exec(spaced)?.[0] ?? '';
  const withoutWorkflow = size && WORKFLOW.test(spaced) ? readingsOf(words.replace(WORKFLOW, '')) : [];
  const convention = /(?:nor|nrm|nml).*?(?:(dx|direct ?x)|gl)( ?map)?\b/.exec(words);
  return {
    file,
    words,
    readings: [...readingsOf(words), ...withoutWorkflow.filter(({ byLetter }) => !byLetter)].sort(
      (a, b) => a.stem.length - b.stem.length,
    ),
    looseReadings: looseReadingsOf(words, file),
    size,
    tile,
    variant: Number(VARIANT.exec(spaced)?.[1] ?? 0),
    label: convention ? (convention[1] ? 'directx' : 'opengl') : undefined,
  };
}

/** The start of a file's name that holds as many letters as `stem`. */
export function spelling(file: string, stem: string): string {
  const letters = stem.replaceAll(' ', '').length;
  return new RegExp(`^([\\s_.-]*[^\\s_.-]){0,${letters}}`).exec(file.normalize())![0];
}
