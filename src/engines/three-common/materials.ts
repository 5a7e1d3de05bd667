import { DoubleSide, type Material, type MeshPhongMaterial, type MeshPhysicalMaterial, type Texture } from 'three';
import type { MaterialFacts, TextureFacts } from '../../scene/host.ts';
import type { Rgb } from '../../core/part.ts';

const LIT = ['Standard', 'Lambert', 'Phong', 'Toon'] as const;
export type LitKind = (typeof LIT)[number];

export function litKind(material: Material): LitKind | undefined {
  return LIT.find((kind) => `isMesh${kind}Material` in material || `isMesh${kind}NodeMaterial` in material);
}

export function refusal(material: Material): string | undefined {
  return litKind(material) ? undefined : `${material.type} is not one of three's lit materials`;
}

interface DiffuseTransmissionJson {
  diffuseTransmissionFactor?: number;
  diffuseTransmissionColorFactor?: Rgb;
  diffuseTransmissionColorTexture?: unknown;
}

export function describeMaterial(material: Material): MaterialFacts {
  const lit = material as Partial<MeshPhysicalMaterial & Pick<MeshPhongMaterial, 'shininess'>>;
  const { map, alphaMap, metalnessMap, roughnessMap } = lit;
  // GLTFLoader keeps this extension's JSON, but does not load its textures. The colour one is all but always the map.
  const json: DiffuseTransmissionJson | undefined =
    material.userData.gltfExtensions?.KHR_materials_diffuse_transmission;
  const cutOut = material.alphaTest > 0 || material.alphaHash || material.alphaToCoverage;
  return {
    name: material.name,
    declaredRole: material.userData.oldgrowth?.role,
    textureNames: map?.name ? [map.name] : [],
    color: (lit.color?.toArray() ?? [1, 1, 1]) as unknown as Rgb,
    colorUnknown:
      !lit.color || (!!(material as { colorNode?: unknown }).colorNode && !map && lit.color.getHex() === 0xffffff),
    opacity: material.opacity,
    alphaMode: cutOut ? 'mask' : material.transparent ? 'blend' : 'opaque',
    alphaCutoff: material.alphaTest || 0.5,
    doubleSided: material.side === DoubleSide,
    metalness: lit.metalness ?? 0,
    roughness: lit.roughness ?? 1,
    refractive: (lit.transmission ?? 0) > 0,
    unlit: !litKind(material),
    lightMapped: !!lit.lightMap,
    occlusionMap: lit.aoMap ?? undefined,
    colorMap: map ?? undefined,
    alphaMap: alphaMap ? [alphaMap, 1] : undefined,
    metalnessMap: metalnessMap ? [metalnessMap, 2] : undefined,
    roughnessMap: roughnessMap ? [roughnessMap, 1] : undefined,
    diffuseTransmission: json && {
      factor: json.diffuseTransmissionFactor ?? 0,
      color: json.diffuseTransmissionColorFactor ?? [1, 1, 1],
      colorMap: (json.diffuseTransmissionColorTexture && map) || undefined,
      native: false,
    },
  };
}

export function describeTexture({
  image,
  version,
  isRenderTargetTexture,
  anisotropy,
}: Texture): TextureFacts | undefined {
  const { width, height, complete } = (image ?? {}) as Partial<HTMLImageElement>;
  const loaded = width && height && complete !== false && (version || isRenderTargetTexture);
  return loaded ? { width, height, anisotropy } : undefined;
}
