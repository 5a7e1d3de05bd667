/** Changes to materials, textures and scan maps, for the rules' repairs. */
import type { Material, Texture } from '@gltf-transform/core';
import { decodeLosslessly, imageOf } from '../image/decode.ts';
import { encodeImage, renamedFor } from '../image/encode.ts';
import type { ImageSource, Texels } from '../image/file.ts';
import { readHeader } from '../image/header.ts';
import type { MaterialFacts } from '../model/facts.ts';
import { type Slot, transformOf } from '../model/sampling.ts';
import type { MapKind } from '../scan/kinds.ts';
import type { Scan } from '../scan/scan.ts';

/** It gets the texels at the depth of their file, so that none of it is lost. */
type Edit = (image: Texels) => Texels | Promise<Texels>;

const applyEdit = async (file: ImageSource, edit: Edit): ReturnType<typeof encodeImage> =>
  encodeImage(await edit(await decodeLosslessly(file)), await readHeader(file));

/** The material to change. Primitives that had none get one with glTF's defaults. */
export function ownMaterial(facts: MaterialFacts): Material {
  facts.material ??= facts.document.createMaterial();
  for (const { primitive } of facts.parts) primitive.setMaterial(facts.material);
  return facts.material;
}

/** Makes one slot read with the same coordinates, transform and sampler as another. */
export function copyMapping(from: Slot['info'], to: Slot['info']): void {
  to.copy(from);
  const transform = transformOf(from);
  if (transform) to.setExtension(transform.extensionName, transform.clone());
}

/** Editing KTX2 would mean compressing it a second time. */
export const isEditable = (slot: Slot): boolean => slot.texture.getMimeType() !== 'image/ktx2';

export function setTextureImage(texture: Texture, bytes: Uint8Array, format: string): Texture {
  return texture.setImage(bytes).setMimeType(`image/${format}`).setURI(renamedFor(texture.getURI(), format));
}

const copies = new WeakMap<Texture, Map<Edit, Texture>>();

/** The texture for a slot to use once `edit` is made: the same one, or a copy if anything else uses it too. */
export async function editedTexture({ texture }: Slot, edit: Edit): Promise<Texture> {
  const known = copies.get(texture) ?? new Map<Edit, Texture>();
  if (known.has(edit)) return known.get(edit)!;
  const { bytes, format } = await applyEdit(imageOf(texture), edit);
  // One edge is the root's.
  const shared = texture.getGraph().listParentEdges(texture).length > 2;
  const edited = setTextureImage(shared ? texture.clone() : texture, bytes, format);
  copies.set(texture, shared ? known.set(edit, edited) : new Map());
  return edited;
}

export async function editScanMap(scan: Scan, kind: MapKind, edit: Edit): Promise<void> {
  const map = scan.maps[kind]!;
  const { bytes, format } = await applyEdit(map, edit);
  const name = format === (await readHeader(map)).format ? map.name : renamedFor(map.name, format);
  scan.maps[kind] = { ...map, name, load: async () => bytes };
}
