import { between, FINITE, listOf, oneOf, POSITIVE, SHARE, wholeBetween } from '../../core/options.ts';
import type { Point, Rgb } from '../../core/part.ts';
import type { Tier } from '../../core/tier.ts';
import { checkedCall, QUALITY, type SceneOptions, type UnitOptions } from '../../scene/feature.ts';
import { SELECTOR, type Selector } from '../../scene/selector.ts';
import { MOSS_SPECIES, type MossSpecies } from './tile.ts';

/** What a handle's `set` changes. */
export interface MossAmounts {
  /** From 0, a young stand with no moss, to 1, centuries of growth. Default 0.6. */
  age?: number;
  /** From 0, dry, where moss keeps to the foot, to 1, a rain forest. Default 0.6. */
  climate?: number;
}

export interface SharedMossOptions extends MossAmounts, SceneOptions, UnitOptions {
  /** The meshes or materials to cover, in place of those found. A function may answer `undefined` for the default. */
  on?: Selector;
  /** Default: by the device. */
  quality?: Tier;
  /** A whole number from 0 to 65,535. Default 0. */
  seed?: number;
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
  /** 0 for still air, to 1. Default: the scene's wind, which is 0.3 unless `plantForest` gives another. */
  wind?: number;
}

export interface HangMossOptions extends SharedMossOptions, HangMossValues {
  /** Metres from the camera within which cards are drawn. Default 20, 32 or 48, by `quality`. */
  range?: number;
}

export const DEFAULT_AMOUNTS: Required<MossAmounts> = { age: 0.6, climate: 0.6 };

export function checkedMoss<Options extends GrowMossOptions & HangMossOptions>(
  call: string,
  options: Options,
): Options {
  return checkedCall<GrowMossOptions & HangMossOptions>(call, options, {
    age: SHARE,
    climate: SHARE,
    lichen: SHARE,
    wind: SHARE,
    on: SELECTOR,
    quality: QUALITY,
    species: oneOf(MOSS_SPECIES),
    mapping: oneOf(['triplanar', 'uv']),
    seed: wholeBetween(0, 65_535),
    range: between(0.001, 500, 'metres'),
    uvMetres: listOf(2, POSITIVE),
    rainFrom: listOf(3, FINITE),
    color: listOf(3, SHARE),
  }) as Options;
}
