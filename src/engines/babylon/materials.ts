import type { Material } from '@babylonjs/core/Materials/material.js';
import type { TextureBlock } from '@babylonjs/core/Materials/Node/Blocks/Dual/textureBlock.js';
import type { InputBlock } from '@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js';
import type { NodeMaterial } from '@babylonjs/core/Materials/Node/nodeMaterial.js';
import type { OpenPBRMaterial } from '@babylonjs/core/Materials/PBR/openpbrMaterial.js';
import type { PBRBaseMaterial } from '@babylonjs/core/Materials/PBR/pbrBaseMaterial.js';
import type { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Color3 } from '@babylonjs/core/Maths/math.color.js';
import type { MaterialFacts, TextureFacts } from '../../scene/host.ts';
import type { Rgb } from '../../core/part.ts';
import { isNode, isOpenPbr, isPbr, isPbrBlock, isStandard, isUnlit, lightsInGammaSpace, litBlockOf } from './kinds.ts';

type ColorSource = { name: string } & Partial<Pick<InputBlock, 'value'> & Pick<TextureBlock, 'texture'>>;

/** The block that gives a node material's lit block its colour. */
function colorSourceOf(material: NodeMaterial): ColorSource | undefined {
  const block = litBlockOf(material);
  return (block && (isPbrBlock(block) ? block.baseColor : block.diffuseColor).sourceBlock) ?? undefined;
}

export function colorMapOf(material: Material): BaseTexture | undefined {
  if (isNode(material)) return colorSourceOf(material)?.texture ?? undefined;
  if (isOpenPbr(material)) return material.baseColorTexture ?? undefined;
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

function openPbrFacts(material: OpenPBRMaterial): Partial<MaterialFacts> {
  const {
    baseMetalnessTexture: metalness,
    specularRoughnessTexture: roughness,
    geometryOpacityTexture: opacity,
  } = material;
  return {
    color: rgb(material.baseColor),
    opacity: material.geometryOpacity,
    alphaCutoff: material.alphaCutOff,
    metalness: material.baseMetalness,
    roughness: material.specularRoughness,
    alphaMap: opacity ? [opacity, 0] : undefined,
    metalnessMap: metalness ? [metalness, material._useMetallicFromMetallicTextureBlue ? 2 : 0] : undefined,
    roughnessMap: roughness ? [roughness, material._useRoughnessFromMetallicTextureGreen ? 1 : 0] : undefined,
    refractive: material.transmissionWeight > 0,
    occlusionMap: material.ambientOcclusionTexture ?? undefined,
  };
}

function nodeFacts(material: NodeMaterial): Partial<MaterialFacts> {
  const { value, texture } = colorSourceOf(material) ?? {};
  if (texture) return {};
  if (!value?.toLinearSpace) return { colorUnknown: true };
  return { color: rgb(lightsInGammaSpace(material) ? value.toLinearSpace() : value) };
}

function ownFacts(material: Material): Partial<MaterialFacts> {
  if (isPbr(material)) return pbrFacts(material);
  if (isOpenPbr(material)) return openPbrFacts(material);
  if (isNode(material)) return isUnlit(material) ? { colorUnknown: true } : nodeFacts(material);
  return isStandard(material) ? standardFacts(material) : { colorUnknown: true };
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
    ...ownFacts(material),
  };
}

export function describeTexture(texture: BaseTexture): TextureFacts | undefined {
  return texture.isReady() ? { ...texture.getSize(), anisotropy: texture.anisotropicFilteringLevel } : undefined;
}
