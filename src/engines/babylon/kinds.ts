/** Tells Babylon's classes of material apart, and says which can be patched. */
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { LightBlock } from '@babylonjs/core/Materials/Node/Blocks/Dual/lightBlock.js';
import type { FragmentOutputBlock } from '@babylonjs/core/Materials/Node/Blocks/Fragment/fragmentOutputBlock.js';
import type { PBRMetallicRoughnessBlock } from '@babylonjs/core/Materials/Node/Blocks/PBR/pbrMetallicRoughnessBlock.js';
import type { NodeMaterial } from '@babylonjs/core/Materials/Node/nodeMaterial.js';
import type { OpenPBRMaterial } from '@babylonjs/core/Materials/PBR/openpbrMaterial.js';
import type { PBRBaseMaterial } from '@babylonjs/core/Materials/PBR/pbrBaseMaterial.js';
import type { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';

/** By shape and not by class, so that subclasses count and neither class is bundled for those who do not use it. */
export const isPbr = (material: Material): material is PBRBaseMaterial =>
  '_albedoColor' in material && 'subSurface' in material;
export const isStandard = (material: Material): material is StandardMaterial =>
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

/** As StandardMaterial does, a LightBlock lights in gamma space, unless the graph converts its result. */
export function lightsInGammaSpace(material: Material): boolean {
  if (!isNode(material)) return isStandard(material);
  const converts = material.attachedBlocks.some(
    (block) => (block as FragmentOutputBlock).convertToGammaSpace && block.isFinalMerger,
  );
  return !isPbrBlock(litBlockOf(material)) && !converts;
}

export function isUnlit(material: Material): boolean {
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
