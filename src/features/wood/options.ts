import { BARK_SPECIES, type BarkSpecies } from '../../textures/bark-species.ts';
import {
  checked,
  checkValue,
  chosenName,
  FINITE,
  oneOf,
  POSITIVE,
  refuse,
  SHARE,
  type Rule,
} from '../../core/options.ts';
import type { Point } from '../../core/part.ts';
import { WOOD_FINISHES, type WoodFinish, type WoodFinishName } from './finishes.ts';
import { WOOD_SPECIES, type WoodSpecies, type WoodSpeciesName } from './species.ts';

export const WOOD_CUTS = ['flat', 'rift', 'quarter', 'end', 'log'] as const;
export type WoodCutName = (typeof WOOD_CUTS)[number];

export interface WoodOptions {
  /** A name, or your own: `{ ...WOOD_SPECIES.oak, ringWidth: 0.002 }`. Default `oak`. */
  species?: WoodSpeciesName | WoodSpecies;
  /** A name, or your own: `{ ...WOOD_FINISHES.stain, tint: '#603020' }`. Default `oil`. */
  finish?: WoodFinishName | WoodFinish;
  /** How the widest face lies in the log. `log` takes the mesh for the whole log. Default `flat`. */
  cut?: WoodCutName;
  /** Any number: another seed, another tree. Default 0. */
  seed?: number;
  /** The grain's direction in the mesh's own space. Default: the long axis of each connected piece. */
  axis?: 'x' | 'y' | 'z' | Point;
  /** Fixes the log in the mesh's own space, so that its figure stays put when the mesh is recut. It needs `axis`. */
  log?: { /** A point on the pith. */ centre: Point; radius: number };
  /** The bark outside a `log`, or false for a peeled one. Default: the species' own. */
  bark?: BarkSpecies | false;
  /** 0.01 for a scene in centimetres. Default 1. */
  metresPerUnit?: number;
  /** 0 to 1. They replace the finish's own. */
  wear?: number;
  sawMarks?: number;
}

/** Options that have been checked, with names looked up. */
export interface WoodRecipe {
  name: string;
  species: WoodSpecies;
  finish: WoodFinish;
  cut: WoodCutName;
  seed: number;
  metresPerUnit: number;
  axis?: Point;
  log?: WoodOptions['log'];
  bark?: BarkSpecies;
}

const AXES: Record<string, Point> = { x: [1, 0, 0], y: [0, 1, 0], z: [0, 0, 1] };
const PORE_KINDS = ['ring', 'semi-ring', 'diffuse', 'none'];
const LENGTH = /(Width|Height|Diameter)$/;

const CALL = 'woodMaterial';

const isPoint = (value: unknown): value is Point =>
  Array.isArray(value) && value.length === 3 && value.every(Number.isFinite);

const COLOR: Rule = [
  '"#rrggbb" or three linear numbers',
  (value: string) => (isPoint(value) ? Math.min(...(value as Point)) >= 0 : /^#[\da-f]{6}$/i.test(value)),
];
const SMALL_LENGTH: Rule = [
  'in metres, between 0 and 0.5',
  (value) => Number.isFinite(value) && value > 0 && value < 0.5,
];

function lookUp<Entry>(what: string, value: string | Entry, table: Record<string, Entry>): [string, Entry] {
  if (typeof value === 'object') return ['custom', value];
  const name = chosenName(CALL, what, value, Object.keys(table));
  return [name, table[name]];
}

/** Checks each field against the kind that `model` has there. */
function checkedLike<Entry extends object>(entry: Entry, model: Entry): Entry {
  for (const [field, example] of Object.entries(model)) {
    const number = LENGTH.test(field) ? SMALL_LENGTH : SHARE;
    const rule = field === 'pores' ? oneOf(PORE_KINDS) : typeof example === 'string' ? COLOR : number;
    if (field !== 'bark') checkValue(CALL, field, entry[field as keyof Entry], rule);
  }
  return entry;
}

export function woodRecipe(options: WoodOptions = {}): WoodRecipe {
  const [speciesName, species] = lookUp<WoodSpecies>('species', options.species ?? 'oak', WOOD_SPECIES);
  const [finishName, finish] = lookUp<WoodFinish>('finish', options.finish ?? 'oil', WOOD_FINISHES);
  const {
    seed = 0,
    metresPerUnit = 1,
    wear = finish.wear,
    sawMarks = finish.sawMarks,
    log,
    bark = species.bark,
  } = options;
  const cut = chosenName(CALL, 'cut', options.cut ?? 'flat', WOOD_CUTS);
  const axis = typeof options.axis === 'string' ? AXES[options.axis.toLowerCase()] : options.axis;
  checked(CALL, options, { seed: FINITE, metresPerUnit: POSITIVE });
  if (options.axis !== undefined && !(isPoint(axis) && Math.hypot(...axis) > 0))
    refuse(CALL, 'axis', options.axis, '"x", "y", "z" or a direction');
  if (log && !(isPoint(log.centre) && log.radius > 0 && log.radius < Infinity && axis))
    refuse(CALL, 'log', log, 'a centre and a radius above 0, given with an axis');
  return {
    // Moss and the forest's repairs go by a material's name.
    name: cut === 'log' ? `${speciesName} trunk` : `${speciesName} wood, ${finishName}`,
    species: checkedLike(species, WOOD_SPECIES.oak),
    finish: checkedLike({ ...finish, wear, sawMarks }, WOOD_FINISHES.oil),
    cut,
    bark:
      cut === 'log' && bark ? chosenName(CALL, 'bark', bark, Object.keys(BARK_SPECIES) as BarkSpecies[]) : undefined,
    seed,
    metresPerUnit,
    axis,
    log,
  };
}
