import type { Material } from '@babylonjs/core/Materials/material.js';
import type { PBRBaseMaterial } from '@babylonjs/core/Materials/PBR/pbrBaseMaterial.js';
import type { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Color3 } from '@babylonjs/core/Maths/math.color.js';
import type { MaterialFacts, TextureFacts } from '../../scene/host.ts';
import type { Rgb } from '../../core/part.ts';

/** By shape and not by class, so that subclasses count and neither class is bundled for those who do not use it. */
export const isPbr = (material: Material): material is PBRBaseMaterial =>
  '_albedoColor' in material && 'subSurface' in material;
const isStandard = (material: Material): material is StandardMaterial =>
  'specularPower' in material && 'useSpecularOverAlpha' in material;

const isUnlit = (material: Material): boolean =>
  isPbr(material)
    ? (material as unknown as { _unlit: boolean })._unlit || material._disableLighting
    : !isStandard(material) || material.disableLighting;

export function refusal(material: Material): string | undefined {
  if (!isPbr(material) && !isStandard(material)) return `${material.getClassName()} is not a PBR or standard material`;
  return isUnlit(material) ? 'it is unlit' : undefined;
}

/** Of WebGL2's 16, one goes to the BRDF table, one to the environment and two to the sun's shadow. */
export function freeTextureUnits(material: Material): number {
  return 12 - material.getActiveTextures().length;
}

export function colorMapOf(material: Material): BaseTexture | undefined {
  return (isPbr(material) ? material._albedoTexture : (material as StandardMaterial).diffuseTexture) ?? undefined;
}

const rgb = ({ r, g, b }: Color3): Rgb => [r, g, b];

function pbrFacts(material: PBRBaseMaterial): Partial<MaterialFacts> {
  const { subSurface, _metallicTexture: map } = material;
  const metallic = material.isMetallicWorkflow();
  const roughnessChannel = material._useRoughnessFromMetallicTextureAlpha ? 3 : 1;
  const hasRoughness = material._useRoughnessFromMetallicTextureAlpha || material._useRoughnessFromMetallicTextureGreen;
  return {
    color: rgb(material._albedoColor),
    alphaCutoff: material._alphaCutOff,
    metalness: metallic ? (material._metallic ?? 1) : 0,
    roughness: metallic ? (material._roughness ?? 1) : 1 - material._microSurface,
    metalnessMap: map ? [map, material._useMetallnessFromMetallicTextureBlue ? 2 : 0] : undefined,
    roughnessMap: map && hasRoughness ? [map, roughnessChannel] : undefined,
    refractive: subSurface.isRefractionEnabled && subSurface.refractionIntensity > 0,
    lightMapped: !!material._lightmapTexture,
    occlusionMap: material._ambientTexture ?? undefined,
    diffuseTransmission: subSurface.isTranslucencyEnabled
      ? {
          factor: subSurface.translucencyIntensity,
          color: rgb(subSurface.translucencyColor ?? subSurface.tintColor),
          colorMap: subSurface.translucencyColorTexture ?? undefined,
          native: true,
        }
      : undefined,
  };
}

function standardFacts(material: StandardMaterial): Partial<MaterialFacts> {
  return {
    color: rgb(material.diffuseColor.toLinearSpace()),
    alphaCutoff: material.alphaCutOff,
    refractive: !!material.refractionTexture,
    lightMapped: !!material.lightmapTexture,
    occlusionMap: material.ambientTexture ?? undefined,
  };
}

export function describeMaterial(material: Material): MaterialFacts {
  const colorMap = colorMapOf(material);
  const opacityMap = (material as PBRBaseMaterial)._opacityTexture;
  return {
    name: material.name,
    declaredRole: material.metadata?.gltf?.extras?.oldgrowth?.role,
    // A texture's name is often its whole URL.
    textureNames: colorMap && !colorMap.name.startsWith('data:') ? [colorMap.name.split('/').pop()!] : [],
    color: [1, 1, 1],
    opacity: material.alpha,
    alphaMode: material.needAlphaTesting() ? 'mask' : material.needAlphaBlending() ? 'blend' : 'opaque',
    alphaCutoff: 0.5,
    doubleSided: !material.backFaceCulling,
    metalness: 0,
    roughness: 1,
    refractive: false,
    unlit: isUnlit(material),
    lightMapped: false,
    colorMap,
    alphaMap: opacityMap ? [opacityMap, opacityMap.getAlphaFromRGB ? 1 : 3] : undefined,
    ...(isPbr(material) ? pbrFacts(material) : isStandard(material) && standardFacts(material)),
  };
}

export function describeTexture(texture: BaseTexture): TextureFacts | undefined {
  return texture.isReady() ? { ...texture.getSize(), anisotropy: texture.anisotropicFilteringLevel } : undefined;
}
