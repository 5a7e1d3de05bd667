import * as detail from '../../generated/moss/detail.ts';
import * as mask from '../../generated/moss/mask.ts';
import * as code from '../../generated/moss/moss.ts';
import type { Tier } from '../../light/tiers.ts';
import type { Effect } from '../../patch/effect.ts';
import type { DataTexture } from '../../core/texture.ts';
import { MOSS_TILE_METRES } from '../../shading/moss/detail.ts';
import type { RootMap } from './root-map.ts';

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

/** Short of texture units, it first gives up the root map, and then the tile. */
export function mossEffect({ habit, tile, tier, roots, uvMetres, leafy, furrowed }: MossRecipe): Effect {
  const planes = tier === 'high' ? detail.mossDeepPlanes : detail.mossNearestPlane;
  const tilesPerUv = uvMetres?.map((metres) => metres / MOSS_TILE_METRES);
  const withTextures = (count: number): Effect => ({
    kind: 'moss',
    varyings: !!(roots || uvMetres),
    inputs: { habit, tile, tilesPerUv, roots: roots?.texture, rootFrame: roots?.frame },
    steps: {
      vertex: [
        ...(roots ? [count > 1 ? mask.mossAboveRoot : mask.mossAboveOrigin] : []),
        ...(uvMetres ? [detail.mossPassUvs] : []),
      ],
      surface: [
        furrowed ? mask.mossFurrow : mask.mossHollow,
        mask.mossSite,
        ...(leafy ? [mask.mossSpareFoliage] : []),
        count ? (uvMetres ? detail.mossOnUvs : planes) : detail.mossPlain,
        code.mossLayer,
        code.mossSurface,
      ],
      sun: tier === 'low' ? [code.mossSun] : [code.mossSun, code.mossSunSheen],
      lamp: tier === 'low' ? [] : [code.mossLamp],
      ambient: [code.mossAmbient],
    },
    fallback: count ? withTextures(count - 1) : undefined,
  });
  return withTextures(2);
}
