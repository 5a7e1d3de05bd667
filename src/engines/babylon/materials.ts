import type { Material } from '@babylonjs/core/Materials/material.js';
import type { LightBlock } from '@babylonjs/core/Materials/Node/Blocks/Dual/lightBlock.js';
import type { TextureBlock } from '@babylonjs/core/Materials/Node/Blocks/Dual/textureBlock.js';
import type { FragmentOutputBlock } from '@babylonjs/core/Materials/Node/Blocks/Fragment/fragmentOutputBlock.js';
import type { InputBlock } from '@babylonjs/core/Materials/Node/Blocks/Input/inputBlock.js';
import type { PBRMetallicRoughnessBlock } from '@babylonjs/core/Materials/Node/Blocks/PBR/pbrMetallicRoughnessBlock.js';
import type { NodeMaterial } from '@babylonjs/core/Materials/Node/nodeMaterial.js';
import type { OpenPBRMaterial } from '@babylonjs/core/Materials/PBR/openpbrMaterial.js';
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

export const isOpenPbr = (material: Material): material is OpenPBRMaterial =>
  'baseMetalness' in material && 'specularRoughness' in material;
export const isNode = (material: Material): material is NodeMaterial => 'attachedBlocks' in material;

export type LitBlock = LightBlock | PBRMetallicRoughnessBlock;

/** The block in which a node material meets the scene's lights. Babylon allows one of each class. */
function litBlocksOf({ attachedBlocks }: NodeMaterial): LitBlock[] {
  return attachedBlocks.filter((block) => 'worldNormal' in block && 'shadow' in block) as LitBlock[];
}

export const litBlockOf = (material: NodeMaterial): LitBlock => litBlocksOf(material)[0];

export const isPbrBlock = (block: LitBlock | undefined): block is PBRMetallicRoughnessBlock =>
  !!block && 'metallic' in block;

/** What a node material's colour is taken to be where its graph does not simply say: that of soil or of grass. */
export const UNKNOWN_ALBEDO = 0.2;

/** As StandardMaterial does, a LightBlock lights in gamma space, unless the graph converts its result. */
export function lightsInGammaSpace(material: Material): boolean {
  if (!isNode(material)) return isStandard(material);
  const converts = material.attachedBlocks.some(
    (block) => (block as FragmentOutputBlock).convertToGammaSpace && block.isFinalMerger,
  );
  return !isPbrBlock(litBlockOf(material)) && !converts;
}

function isUnlit(material: Material): boolean {
  if (isPbr(material) || isOpenPbr(material))
    return (material as unknown as { _unlit: boolean })._unlit || material._disableLighting;
  if (isNode(material)) return litBlocksOf(material).every((block) => isPbrBlock(block) && block.unlit);
  return !isStandard(material) || material.disableLighting;
}

export function refusal(material: Material): string | undefined {
  if (![isPbr, isOpenPbr, isStandard, isNode].some((is) => is(material)))
    return `${material.getClassName()} is not a PBR, standard or node material`;
  if (isNode(material) && litBlocksOf(material).length > 1) return 'it has both a light block and a PBR block';
  return isUnlit(material) ? 'it is unlit' : undefined;
}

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
  if (!value?.toLinearSpace) return { color: [UNKNOWN_ALBEDO, UNKNOWN_ALBEDO, UNKNOWN_ALBEDO] };
  return { color: rgb(lightsInGammaSpace(material) ? value.toLinearSpace() : value) };
}

function ownFacts(material: Material): Partial<MaterialFacts> {
  if (isPbr(material)) return pbrFacts(material);
  if (isOpenPbr(material)) return openPbrFacts(material);
  if (isNode(material)) return isUnlit(material) ? {} : nodeFacts(material);
  return isStandard(material) ? standardFacts(material) : {};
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
