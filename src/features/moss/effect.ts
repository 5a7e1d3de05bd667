import * as detail from '../../generated/moss/detail.ts';
import * as mask from '../../generated/moss/mask.ts';
import * as code from '../../generated/moss/moss.ts';
import { mossAtBandHeight, mossPixelAboveRoot } from '../../generated/moss/pixel-height.ts';
import type { ShaderCode } from '../../patch/code.ts';
import type { Tier } from '../../light/tiers.ts';
import type { Effect } from '../../patch/effect.ts';
import type { DataTexture } from '../../core/texture.ts';
import { MOSS_TILE_METRES } from '../../shading/moss/detail.ts';
import type { RootMap } from './root-map.ts';

type Height = Pick<Effect['steps'], 'vertex' | 'surface'>;

/** The ways of finding the height above the root, best first. */
const HEIGHTS: readonly Height[] = [
  { vertex: [mask.mossAboveRoot] },
  { surface: [mossPixelAboveRoot] },
  { vertex: [mask.mossAboveOrigin] },
  { surface: [mossAtBandHeight] },
];

export interface MossRecipe {
  /** The shading struct `MossHabit`. */
  habit: object;
  tile: DataTexture;
  tier: Tier;
  /** Ground has no root. */
  roots?: RootMap;
  /** Read the tile on the mesh's UVs. */
  uvMetres?: readonly number[];
  /** The material covers foliage too. */
  leafy?: boolean;
  /** An earlier step makes a `BarkSample`. */
  furrowed?: boolean;
}

/**
 * Short of varyings, it reads the root map at each pixel, and then takes one height for all. Short of textures, it
 * gives up the root map, and then the tile.
 */
export function mossEffect({ habit, tile, tier, roots, uvMetres, leafy, furrowed }: MossRecipe): Effect {
  const planes = tier === 'high' ? detail.mossDeepPlanes : detail.mossNearestPlane;
  const tilesPerUv = uvMetres?.map((metres) => metres / MOSS_TILE_METRES);
  const inputs = { habit, tile, tilesPerUv, roots: roots?.texture, rootFrame: roots?.frame };
  const form = (height: Height, read: ShaderCode, onFurrows = furrowed): Effect => ({
    kind: 'moss',
    inputs,
    steps: {
      vertex: [...(height.vertex ?? []), ...(read === detail.mossOnUvs ? [detail.mossPassUvs] : [])],
      surface: [
        ...(height.surface ?? []),
        onFurrows ? mask.mossFurrow : mask.mossHollow,
        mask.mossSite,
        ...(leafy ? [mask.mossSpareFoliage] : []),
        read,
        code.mossLayer,
        code.mossSurface,
      ],
      sun: tier === 'low' ? [code.mossSun] : [code.mossSun, code.mossSunSheen],
      lamp: tier === 'low' ? [] : [code.mossLamp],
      ambient: [code.mossAmbient],
    },
  });
  const heights = roots ? HEIGHTS : [{}];
  const forms = [
    ...(uvMetres ? [form(heights[0], detail.mossOnUvs)] : []),
    ...[planes, detail.mossPlain].flatMap((read) => heights.map((height) => form(height, read))),
    // For when the bark itself has been given up.
    ...(furrowed ? [form(heights.at(-1)!, detail.mossPlain, false)] : []),
  ];
  return forms.reduceRight((fallback, fuller) => ({ ...fuller, fallback }));
}
