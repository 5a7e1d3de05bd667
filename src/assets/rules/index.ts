import { downloadSize, gpuMemory, ktx2Invalid, triangles } from './cost.ts';
import { alphaFringe, alphaLost, foliageBlended, foliageSingleSided, opacitySeparate } from './foliage.ts';
import { texelDensityLow, uvSqueezed } from './mapping.ts';
import { metallicDielectric, metalnessPartial, metalnessUnused } from './metal.ts';
import {
  heightMissing,
  normalCompressed,
  normalDirectX,
  normalFlat,
  normalInvalid,
  normalUnlabelled,
} from './normals.ts';
import { occlusionDuplicated, occlusionUnbound } from './occlusion.ts';
import { oneMaterial, originOffset, scaleImplausible, sceneInvalid } from './placement.ts';
import { albedoOutOfRange, specularTooHigh } from './reflectance.ts';
import { roughnessLow, roughnessMissing, roughnessWrongChannel } from './roughness.ts';
import type { Rule } from './rule.ts';
import { specGloss, unlit } from './shading-model.ts';
import { skyNoSun, skySun } from './sky.ts';

/** In the order of reports and repairs: causes before their effects. */
export const RULES: readonly Rule[] = [
  specGloss,
  unlit,
  roughnessWrongChannel,
  metallicDielectric,
  metalnessPartial,
  metalnessUnused,
  roughnessMissing,
  roughnessLow,
  specularTooHigh,
  albedoOutOfRange,
  alphaLost,
  opacitySeparate,
  foliageBlended,
  foliageSingleSided,
  alphaFringe,
  normalDirectX,
  normalInvalid,
  normalUnlabelled,
  normalFlat,
  normalCompressed,
  heightMissing,
  occlusionUnbound,
  occlusionDuplicated,
  uvSqueezed,
  texelDensityLow,
  oneMaterial,
  scaleImplausible,
  originOffset,
  sceneInvalid,
  ktx2Invalid,
  gpuMemory,
  downloadSize,
  triangles,
  skySun,
  skyNoSun,
];
