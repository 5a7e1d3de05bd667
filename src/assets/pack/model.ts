import { isDeepStrictEqual } from 'node:util';
import { type Document, Material, type Texture } from '@gltf-transform/core';
import { KHRTextureBasisu } from '@gltf-transform/extensions';
import { copyChannel } from '../image/alpha.ts';
import { setTextureImage } from '../fix/edit.ts';
import type { Change } from '../fix/repair.ts';
import { imageOf } from '../image/decode.ts';
import { readHeader } from '../image/header.ts';
import { colorOf, isColorTexture } from '../model/parts.ts';
import { transformOf } from '../model/sampling.ts';
import { ktx2Fault } from '../rules/formats.ts';
import { retagged } from './compress.ts';
import type { MapUse } from './mips.ts';
import { atTier, loadMap, type MapJob, packedSize, type Packer } from './packer.ts';
import { resampled } from './result.ts';

const slotsOf = (texture: Texture): string[] =>
  texture
    .getGraph()
    .listParentEdges(texture)
    .map((edge) => edge.getName())
    .filter((name) => name !== 'textures');

const materialsOf = (texture: Texture): Material[] =>
  texture.listParents().filter((parent) => parent instanceof Material);

function useOf(texture: Texture, materials: Material[]): MapUse {
  if (!isColorTexture(texture))
    return { kind: slotsOf(texture).every((slot) => /normal/i.test(slot)) ? 'normal' : 'data' };
  const users = materials.filter((material) => colorOf(material).slot?.texture === texture);
  const masked = users.filter((material) => material.getAlphaMode() === 'MASK');
  const blended = users.some((material) => material.getAlphaMode() === 'BLEND');
  // Gloss, sheen roughness and specular weight lie in the alpha of a colour map.
  const holdsData = slotsOf(texture).some((slot) =>
    /gloss|sheenRoughness|specularTexture|TransmissionTexture/i.test(slot),
  );
  const cutoff = blended || !masked.length ? undefined : masked[0].getAlphaCutoff() / colorOf(masked[0]).factor[3];
  return { kind: 'color', transparent: blended || masked.length > 0, cutoff, keepsAlpha: holdsData };
}

/** The occlusion map that can move into the red channel of a metallic-roughness map, if there is one. */
function looseOcclusion(texture: Texture): Texture | undefined {
  const materials = materialsOf(texture);
  const occlusion = materials[0]?.getOcclusionTexture();
  const fits = (material: Material): boolean => {
    const [finish, own] = [material.getMetallicRoughnessTextureInfo(), material.getOcclusionTextureInfo()].map(
      (info) => {
        const transform = transformOf(info ?? undefined);
        return [
          info?.getTexCoord(),
          transform?.getTexCoord(),
          transform?.getOffset(),
          transform?.getRotation(),
          transform?.getScale(),
        ];
      },
    );
    return material.getOcclusionTexture() === occlusion && isDeepStrictEqual(finish, own);
  };
  const redIsFree = slotsOf(texture).every((slot) => slot === 'metallicRoughnessTexture');
  return occlusion && redIsFree && materials.every(fits) ? occlusion : undefined;
}

export interface PackedTextures {
  changes: Change[];
  /** The longest side of any packed map. */
  longest: number;
  /** Gives the document's textures their KTX2 images, at no more than `side` texels. */
  apply(side: number): void;
}

/** Encodes every texture that a material uses, at no more than `side` texels. */
export async function packTextures(document: Document, packer: Packer, side: number): Promise<PackedTextures> {
  const root = document.getRoot();
  const changes: Change[] = [];
  const merged = new Map(root.listTextures().map((texture) => [texture, looseOcclusion(texture)]));
  for (const [texture, occlusion] of merged)
    for (const material of occlusion ? materialsOf(texture) : []) material.setOcclusionTexture(texture);

  const jobs = new Map<Texture, MapJob>();
  for (const [texture, occlusion] of merged) {
    if (!slotsOf(texture).length) continue;
    const [file, occlusionFile] = [imageOf(texture), occlusion && imageOf(occlusion)];
    const header = await readHeader(file);
    const use = useOf(texture, root.listMaterials());
    const occlusionHeader = occlusionFile && (await readHeader(occlusionFile));
    const size = packedSize(occlusionHeader && occlusionHeader.width > header.width ? occlusionHeader : header, side);
    const sound = header.ktx2 && !ktx2Fault(header, use.kind === 'color');
    // Compressing again would only lose quality.
    if (sound && !occlusion && Math.max(header.width, header.height) <= side) {
      if (!header.ktx2!.rightPrimaries) texture.setImage(retagged(file.bytes));
      continue;
    }
    changes.push(...resampled(file.name, header, size));
    jobs.set(texture, {
      ...use,
      ...size,
      inputs: [file, occlusionFile],
      async load() {
        const loaded = await loadMap(file, size, use);
        if (occlusionFile) copyChannel((await loadMap(occlusionFile, size, use)).image, 0, loaded.image, 0);
        return loaded;
      },
    });
  }
  const encoded = await packer.pack([...jobs.values()]);
  for (const occlusion of merged.values())
    if (occlusion && !occlusion.isDisposed() && !slotsOf(occlusion).length) occlusion.dispose();

  return {
    changes,
    longest: Math.max(0, ...[...jobs.values()].flatMap(({ width, height }) => [width, height])),
    apply(tier) {
      [...jobs].forEach(([texture, job], i) => setTextureImage(texture, atTier(encoded[i], job, tier).bytes, 'ktx2'));
      if (!jobs.size) return;
      document.createExtension(KHRTextureBasisu).setRequired(true);
      for (const extension of root.listExtensionsUsed()) {
        const format = /^EXT_texture_(webp|avif)$/.exec(extension.extensionName)?.[1];
        if (format && !root.listTextures().some((texture) => texture.getMimeType() === `image/${format}`))
          extension.dispose();
      }
    },
  };
}
