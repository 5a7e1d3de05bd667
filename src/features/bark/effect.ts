import { barkBaseColor, barkBaseRelief, barkBaseVertex, limbPointWithBase } from '../../generated/bark/base.ts';
import {
  generatedBarkParallax,
  generatedBarkShadow,
  scannedBarkParallax,
  scannedBarkShadow,
} from '../../generated/bark/depth.ts';
import { barkMapping, barkVertex, limbPoint } from '../../generated/bark/mapping.ts';
import {
  barkBesideFoliage,
  barkSurface,
  flatBark,
  generatedBark,
  generatedBarkDetail,
  scannedBark,
  scannedBarkDetail,
  stainedBark,
  unblendedBark,
} from '../../generated/bark/bark.ts';
import type { Tier } from '../../core/tier.ts';
import type { ShaderCode } from '../../patch/code.ts';
import type { Effect, PatchTexture } from '../../patch/effect.ts';
import { barkInputs, type BarkSet } from '../../textures/bark.ts';
import { barkAttributes } from './attributes.ts';
import { columnAttributes } from './column.ts';

export interface BarkBase {
  color: PatchTexture;
  normal?: PatchTexture;
  heightMetres: number;
}

export interface BarkPlacing {
  seed?: number;
  metresPerUnit?: number;
  base?: BarkBase;
  /** The material covers foliage too, which keeps its own look. */
  withFoliage?: boolean;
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
  const { seed, metresPerUnit, base, withFoliage } = placing;
  const { read, detail, parallax, shadow } = set.normal ? SCANNED : GENERATED;
  const deep = tier === 'high' && set.reliefMetres > 0;
  const lay = withFoliage ? barkBesideFoliage : barkSurface;
  const shared = {
    kind: 'base',
    inherent: true,
    role: withFoliage ? 'plant' : 'bark',
    furrowed: true,
    attributes: barkAttributes,
    roughAttributes: columnAttributes,
    meanColor: withFoliage ? undefined : set.meanColor,
    inputs: {
      ...barkInputs(set, seed, metresPerUnit),
      barkBase: base?.color,
      barkBaseNormal: base?.normal,
      barkBaseMetres: base?.heightMetres,
    },
  } as const;
  const flat = { vertex: [barkVertex], surface: [limbPoint, barkMapping, flatBark, stainedBark, lay] };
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
        lay,
      ),
      sun: present(deep && !withFoliage && shadow),
    },
    fallback: base ? barkEffect(set, tier, { ...placing, base: undefined }) : { ...shared, steps: flat },
  };
}
