import { downloadSize, gpuMemory, triangles } from './cost.ts';
import { alphaFringe, alphaLost, foliageBlended, foliageSingleSided, opacitySeparate } from './foliage.ts';
import { imageFormat, ktx2Invalid } from './formats.ts';
import { levelsStacked } from './levels.ts';
import { texelDensityLow, uvSqueezed } from './mapping.ts';
import { mapMismatch, mapUnknown } from './maps.ts';
import { metallicDielectric, metalnessPartial, metalnessUnused, metalTooDark } from './metal.ts';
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
import { albedoOutOfRange, albedoTooDark, grazingTooHigh, specularTooHigh } from './reflectance.ts';
import { roughnessLow, roughnessMissing, roughnessWrongChannel } from './roughness.ts';
import type { Rule } from './rule.ts';
import { specGloss, unlit } from './shading-model.ts';
import { skyNoSun, skySun } from './sky.ts';
import { translucencyUnbound } from './translucency.ts';
import { windInColors } from './wind.ts';

/** In the order of reports and repairs: causes before their effects. */
export const RULES: readonly Rule[] = [
  mapMismatch,
  mapUnknown,
  imageFormat,
  levelsStacked,
  specGloss,
  unlit,
  windInColors,
  roughnessWrongChannel,
  metallicDielectric,
  metalnessPartial,
  metalnessUnused,
  metalTooDark,
  roughnessMissing,
  roughnessLow,
  specularTooHigh,
  grazingTooHigh,
  albedoOutOfRange,
  albedoTooDark,
  alphaLost,
  opacitySeparate,
  foliageBlended,
  foliageSingleSided,
  alphaFringe,
  translucencyUnbound,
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
