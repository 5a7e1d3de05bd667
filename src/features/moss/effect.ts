import * as detail from '../../generated/moss/detail.ts';
import { mossInWorld, mossOnMesh, mossPassPlace } from '../../generated/moss/frame.ts';
import * as mask from '../../generated/moss/mask.ts';
import * as code from '../../generated/moss/moss.ts';
import { mossAboveSkirt, mossAtBandHeight, mossPixelAboveRoot } from '../../generated/moss/pixel-height.ts';
import type { ShaderCode } from '../../patch/code.ts';
import type { Tier } from '../../core/tier.ts';
import type { Effect } from '../../patch/effect.ts';
import type { Point } from '../../core/part.ts';
import type { DataTexture } from '../../core/texture.ts';
import { MOSS_TILE_METRES } from '../../shading/moss/detail.ts';
import type { RootMap } from './root-map.ts';

type Way = Pick<Effect['steps'], 'vertex' | 'surface'>;

/** The ways of finding the height above the root, best first. */
const HEIGHTS: readonly Way[] = [
  { vertex: [mask.mossAboveRoot] },
  { surface: [mossPixelAboveRoot] },
  { vertex: [mask.mossAboveOrigin] },
  { surface: [mossAtBandHeight] },
];

const ON_MESH: Way = { vertex: [mossPassPlace], surface: [mossOnMesh] };
const IN_WORLD: Way = { surface: [mossInWorld] };

export interface MossRecipe {
  /** The shading struct `MossHabit`. */
  habit: object;
  tile: DataTexture;
  tier: Tier;
  /** Ground and stone have no root. */
  roots?: RootMap;
  /** The meshes' own axis that points up. Without one, the moss is fixed in the world. */
  upright?: Point;
  /** Read the tile on the mesh's UVs. */
  uvMetres?: readonly number[];
  /** The material covers foliage too. */
  leafy?: boolean;
  /** An earlier step makes a `BarkSample`. */
  furrowed?: boolean;
}

/**
 * Short of varyings, it reads the root map at each pixel, and then fixes its patches in the world. Short of
 * textures, it gives up the root map, and then the tile.
 */
export function mossEffect({ habit, tile, tier, roots, upright, uvMetres, leafy, furrowed }: MossRecipe): Effect {
  const planes = tier === 'high' ? detail.mossDeepPlanes : detail.mossNearestPlane;
  const tilesPerUv = uvMetres?.map((metres) => metres / MOSS_TILE_METRES);
  const inputs = { habit, tile, tilesPerUv, upright, roots: roots?.texture, rootFrame: roots?.frame };
  const form = (frame: Way, height: Way, read: ShaderCode, onFurrows = furrowed): Effect => ({
    kind: 'moss',
    inputs,
    steps: {
      vertex: [
        ...(frame.vertex ?? []),
        ...(height.vertex ?? []),
        ...(read === detail.mossOnUvs ? [detail.mossPassUvs] : []),
      ],
      surface: [
        ...frame.surface!,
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
  const heights = roots ? HEIGHTS : [upright ? { surface: [mossAboveSkirt] } : {}];
  const frames = upright ? [ON_MESH, IN_WORLD] : [IN_WORLD];
  const ways = [heights.slice(0, 2), heights.slice(2)].flatMap((group) =>
    frames.flatMap((frame) => group.map((height) => [frame, height])),
  );
  const forms = [
    ...(uvMetres ? frames.map((frame) => form(frame, heights[0], detail.mossOnUvs)) : []),
    ...[planes, detail.mossPlain].flatMap((read) => ways.map(([frame, height]) => form(frame, height, read))),
    // For when the bark itself has been given up.
    ...(furrowed ? [form(IN_WORLD, heights.at(-1)!, detail.mossPlain, false)] : []),
  ];
  return forms.reduceRight((fallback, fuller) => ({ ...fuller, fallback }));
}
