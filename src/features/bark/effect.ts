import { barkBaseColor, barkBaseRelief, barkBaseVertex, limbPointWithBase } from '../../generated/bark/base.ts';
import {
  generatedBarkParallax,
  generatedBarkShadow,
  scannedBarkParallax,
  scannedBarkShadow,
} from '../../generated/bark/depth.ts';
import { barkMapping, barkVertex, limbPoint } from '../../generated/bark/mapping.ts';
import {
  barkSurface,
  flatBark,
  generatedBark,
  generatedBarkDetail,
  scannedBark,
  scannedBarkDetail,
  stainedBark,
  unblendedBark,
} from '../../generated/bark/bark.ts';
import type { Tier } from '../../light/tiers.ts';
import type { ShaderCode } from '../../patch/code.ts';
import type { Effect, PatchTexture } from '../../patch/effect.ts';
import type { Rgb } from '../../core/part.ts';
import { barkAttributes } from './attributes.ts';
import { columnAttributes } from './column.ts';

/** A tile that is ready to bind. */
export interface BarkSet {
  color: PatchTexture;
  /** A scan has one. A generated set keeps its normals in `packed`. */
  normal?: PatchTexture;
  packed: PatchTexture;
  /** Width and height. The height is negative where the top row comes first. */
  tileMetres: readonly [number, number];
  /** Zero where there is no height map. */
  reliefMetres: number;
  meanColor: Rgb;
}

export interface BarkBase {
  color: PatchTexture;
  normal?: PatchTexture;
  heightMetres: number;
}

export interface BarkPlacing {
  seed?: number;
  metresPerUnit?: number;
  base?: BarkBase;
}

const GENERATED = {
  read: generatedBark,
  detail: generatedBarkDetail,
  parallax: generatedBarkParallax,
  shadow: generatedBarkShadow,
};
const SCANNED = {
  read: scannedBark,
  detail: scannedBarkDetail,
  parallax: scannedBarkParallax,
  shadow: scannedBarkShadow,
};

const present = (...steps: (ShaderCode | false | undefined)[]): ShaderCode[] => steps.filter((step) => !!step);

/** Later steps may take `LimbPoint`, `BarkMapping` and `BarkSample`, which holds the bark's height. */
export function barkEffect(set: BarkSet, tier: Tier, placing: BarkPlacing = {}): Effect {
  const { seed = 0, metresPerUnit = 1, base } = placing;
  const { read, detail, parallax, shadow } = set.normal ? SCANNED : GENERATED;
  const deep = tier === 'high' && set.reliefMetres > 0;
  const shared = {
    kind: 'base',
    inherent: true,
    attributes: barkAttributes,
    roughAttributes: columnAttributes,
    meanColor: set.meanColor,
    inputs: {
      barkColor: set.color,
      barkNormal: set.normal,
      barkPacked: set.packed,
      barkTileMetres: set.tileMetres,
      barkRelief: set.reliefMetres,
      barkSeed: seed,
      barkMetresPerUnit: metresPerUnit,
      barkBase: base?.color,
      barkBaseNormal: base?.normal,
      barkBaseMetres: base?.heightMetres,
    },
  } as const;
  const flat = { vertex: [barkVertex], surface: [limbPoint, barkMapping, flatBark, stainedBark, barkSurface] };
  return {
    ...shared,
    steps: {
      vertex: present(barkVertex, base && barkBaseVertex),
      surface: present(
        base ? limbPointWithBase : limbPoint,
        barkMapping,
        tier === 'low' && unblendedBark,
        deep && parallax,
        read,
        stainedBark,
        base && barkBaseColor,
        base?.normal && barkBaseRelief,
        tier !== 'low' && detail,
        barkSurface,
      ),
      sun: present(deep && shadow),
    },
    fallback: base ? barkEffect(set, tier, { seed, metresPerUnit }) : { ...shared, steps: flat },
  };
}
