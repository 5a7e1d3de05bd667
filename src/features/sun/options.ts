import { between, checked, isWithin, oneOf } from '../../core/options.ts';
import type { Tier } from '../../core/tier.ts';
import type { SceneContext } from '../../scene/context.ts';
import { checkedCall, QUALITY, type SceneOptions, type UnitOptions } from '../../scene/feature.ts';
import { SELECTOR, type Selector } from '../../scene/selector.ts';
import { CELL } from './cascades.ts';

export interface SoftSunOptions extends SceneOptions, UnitOptions {
  /** Default: by the device. */
  quality?: Tier;
  /** `maps` draws cascades. `dapple` draws no casters, and is the default where `quality` is given as `low`. */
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
}

export type SunSettings = SoftSunOptions &
  Required<Pick<SoftSunOptions, 'quality' | 'mode' | 'angle' | 'distance' | 'cascades' | 'mapSize'>> & {
    /** The most taps that the filter takes of one cascade. */
    mostTaps: number;
  };

export const SUN_TIERS: Record<Tier, Pick<SunSettings, 'mode' | 'distance' | 'cascades' | 'mapSize' | 'mostTaps'>> = {
  low: { mode: 'dapple', distance: 50, cascades: 2, mapSize: 1024, mostTaps: 12 },
  medium: { mode: 'maps', distance: 100, cascades: 3, mapSize: 1360, mostTaps: 24 },
  high: { mode: 'maps', distance: 130, cascades: 3, mapSize: 2048, mostTaps: 32 },
};

const SUN_ANGLE = (0.5357 * Math.PI) / 180;
/** WebGPU's default limit on a texture's width. */
const WIDEST_ATLAS = 8192;

const largestMap = (atlasTexels: number, cascades: number): number => CELL * Math.floor(atlasTexels / cascades / CELL);

/** The maps lie side by side in one texture, and are made smaller where the device has no room for that. */
export function settingsOf(
  given: SoftSunOptions,
  { tier: automatic, device }: Pick<SceneContext, 'tier' | 'device'>,
): SunSettings {
  const options = checkedCall('softSun', given, {
    quality: QUALITY,
    mode: oneOf(['maps', 'dapple']),
    angle: between(0, 0.2, 'radians (the real sun is 0.00935)'),
    distance: between(1, 10_000, 'metres'),
    cascades: oneOf([1, 2, 3, 4]),
    casters: SELECTOR,
  });
  const { quality = automatic } = options;
  const tier = SUN_TIERS[quality];
  // Without maps a game's characters have no shadows, so only the user may choose that.
  const settings = {
    ...tier,
    ...(!options.quality && { mode: 'maps' as const }),
    quality,
    angle: SUN_ANGLE,
    ...options,
  };
  const { cascades, mapSize } = settings;
  const largest = largestMap(WIDEST_ATLAS, cascades);
  checked('softSun', options, {
    mapSize: [
      `a multiple of ${CELL} from 128 to ${largest} with ${cascades} cascades`,
      (texels) => isWithin(texels, 128, largest) && texels % CELL === 0,
    ],
  });
  return { ...settings, mapSize: Math.min(mapSize, largestMap(device.maxTextureSize, cascades)) };
}
