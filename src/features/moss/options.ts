import { FIELD_TIERS, type Tier } from '../../light/tiers.ts';
import type { Selector } from '../../scene/selector.ts';
import { MOSS_SPECIES, type MossSpecies } from './tile.ts';
import type { Point, Rgb } from '../../core/part.ts';

/** What a handle's `set` changes. */
export interface MossAmounts {
  /** From 0, a young stand with no moss, to 1, centuries of growth. Default 0.6. */
  age?: number;
  /** From 0, dry, where moss keeps to the foot, to 1, a rain forest. Default 0.6. */
  climate?: number;
}

export interface SharedMossOptions extends MossAmounts {
  /** The meshes or materials to cover, in place of those found. A function may answer `undefined` for the default. */
  on?: Selector;
  /** Default: by the device. */
  quality?: Tier;
  /** A whole number from 0 to 65,535. Default 0. */
  seed?: number;
  /** Without it, plants over 150 units tall mean centimetres. */
  metresPerUnit?: number;
}

export interface GrowMossValues extends MossAmounts {
  /** 0 to 1. Default 0.5. */
  lichen?: number;
  /** The direction that rain comes from. Its Y is ignored, and [0, 1, 0] favours no side. Default [-1, 0, 0.6]. */
  rainFrom?: Point;
  /** The moss's mean albedo, linear. */
  color?: Rgb;
}

export interface GrowMossOptions extends SharedMossOptions, GrowMossValues {
  /** Default: `feather` on trees, and `cushion` on all else. */
  species?: MossSpecies;
  /** Default `triplanar`. Bark and wood materials, which use no UVs, are always triplanar. */
  mapping?: 'triplanar' | 'uv';
  /** For `uv` mapping: the metres that one unit of U and of V cover. Default [1, 1]. */
  uvMetres?: readonly [number, number];
}

export interface HangMossValues extends MossAmounts {
  /** 0 for still air, to 1. Default 0.3. */
  wind?: number;
}

export interface HangMossOptions extends SharedMossOptions, HangMossValues {
  /** Metres from the camera within which cards are drawn. Default 20, 32 or 48, by `quality`. */
  range?: number;
}

export const DEFAULT_AMOUNTS: Required<MossAmounts> = { age: 0.6, climate: 0.6 };

type Rule = readonly [wanted: string, holds: (value: never) => boolean];
const isShare = (value: number): boolean => Number.isFinite(value) && value >= 0 && value <= 1;
const isPositive = (value: number): boolean => Number.isFinite(value) && value > 0;
const listOf =
  (count: number, holds: (value: number) => boolean) =>
  (value: number[]): boolean =>
    Array.isArray(value) && value.length === count && value.every(holds);
const oneOf = (names: readonly string[]): Rule => [`one of ${names.join(', ')}`, (value) => names.includes(value)];

function rules(): Record<keyof GrowMossOptions | keyof HangMossOptions, Rule> {
  const share: Rule = ['a number from 0 to 1', isShare];
  return {
    age: share,
    climate: share,
    lichen: share,
    wind: share,
    on: [
      'a name, a pattern, a mesh, a material, a list or a function',
      (value) => !!value && /^[sof]/.test(typeof value),
    ],
    quality: oneOf(Object.keys(FIELD_TIERS)),
    species: oneOf(MOSS_SPECIES),
    mapping: oneOf(['triplanar', 'uv']),
    seed: ['a whole number from 0 to 65535', (value) => Number.isInteger(value) && value >= 0 && value < 65536],
    metresPerUnit: ['a number above 0', isPositive],
    range: ['metres, above 0 and at most 500', (value) => isPositive(value) && value <= 500],
    uvMetres: ['two numbers above 0', listOf(2, isPositive)],
    rainFrom: ['three numbers', listOf(3, Number.isFinite)],
    color: ['three linear numbers from 0 to 1', listOf(3, isShare)],
  };
}

/** The options that were given a value. Throws at the first that is out of range. */
export function checked<Options extends object>(call: string, options: Options): Options {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    const [wanted, holds] = rules()[name as 'age'] ?? [];
    if (holds && !holds(value as never))
      throw new RangeError(`${call}: ${name} must be ${wanted}, not ${String(value)}.`);
  }
  return Object.fromEntries(given) as Options;
}
