import type { Tier } from '../../light/tiers.ts';
import type { Selector } from '../../scene/selector.ts';

export interface SoftSunOptions {
  /** Default `medium`. */
  quality?: Tier;
  /** `maps` draws cascades. `dapple` draws no casters, and is the default on `low`. */
  mode?: 'maps' | 'dapple';
  /** The sun's angular diameter, in radians. Default 0.00935, which is 0.5357°. */
  angle?: number;
  /** Metres from the eye at which the maps end. */
  distance?: number;
  /** From 1 to 4. */
  cascades?: number;
  /** Texels along a side of each cascade. */
  mapSize?: number;
  /** All that casts, in place of the default choice. */
  casters?: Selector;
  /** Without it, plants over 150 units tall mean centimetres. */
  metresPerUnit?: number;
  /** For the light field that `dapple` solves when the scene has none. See `lightForest`. */
  workerUrl?: string | URL;
}

export type SunSettings = SoftSunOptions &
  Required<Pick<SoftSunOptions, 'quality' | 'mode' | 'angle' | 'distance' | 'cascades' | 'mapSize'>> & {
    /** The most taps that the filter takes of one cascade. */
    mostTaps: number;
  };

/** On `medium` the three maps fit the 4096 texels that every device allows. */
export const SUN_TIERS: Record<Tier, Pick<SunSettings, 'mode' | 'distance' | 'cascades' | 'mapSize' | 'mostTaps'>> = {
  low: { mode: 'dapple', distance: 50, cascades: 2, mapSize: 1024, mostTaps: 12 },
  medium: { mode: 'maps', distance: 100, cascades: 3, mapSize: 1360, mostTaps: 24 },
  high: { mode: 'maps', distance: 130, cascades: 3, mapSize: 2048, mostTaps: 32 },
};

const SUN_ANGLE = (0.5357 * Math.PI) / 180;
/** WebGPU's default limit on a texture's width. */
const WIDEST_ATLAS = 8192;

function check(name: string, value: unknown, valid: boolean, wanted: string): void {
  if (!valid) throw new RangeError(`softSun: ${name} must be ${wanted}, not ${String(value)}.`);
}

const within = (value: unknown, low: number, high: number): boolean =>
  typeof value === 'number' && value >= low && value <= high;

export function settingsOf(options: SoftSunOptions): SunSettings {
  const { quality = 'medium' } = options;
  check('quality', quality, Object.hasOwn(SUN_TIERS, quality), '"low", "medium" or "high"');
  const tier = SUN_TIERS[quality];
  const { mode = tier.mode, angle = SUN_ANGLE, distance = tier.distance, metresPerUnit = 1 } = options;
  const { cascades = tier.cascades, mapSize = tier.mapSize } = options;
  check('mode', mode, mode === 'maps' || mode === 'dapple', '"maps" or "dapple"');
  check('angle', angle, within(angle, 0, 0.2), 'from 0 to 0.2 radians (the real sun is 0.00935)');
  check('distance', distance, within(distance, 1, 10_000), 'from 1 to 10000 metres');
  check('metresPerUnit', metresPerUnit, within(metresPerUnit, 1e-6, 1e6), 'a positive number');
  check('cascades', cascades, [1, 2, 3, 4].includes(cascades), '1, 2, 3 or 4');
  const largest = 8 * Math.floor(WIDEST_ATLAS / cascades / 8);
  const fits = within(mapSize, 128, largest) && mapSize % 8 === 0;
  check('mapSize', mapSize, fits, `a multiple of 8 from 128 to ${largest} with ${cascades} cascades`);
  return { ...options, quality, mode, angle, distance, cascades, mapSize, mostTaps: tier.mostTaps };
}
