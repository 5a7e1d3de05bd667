import { type Accessor, type Primitive, type Texture, TextureInfo } from '@gltf-transform/core';
import type { Transform } from '@gltf-transform/extensions';
import type { Image } from '../../core/part.ts';

/** A texture as one slot of a material uses it. */
export interface Slot {
  texture: Texture;
  info: TextureInfo;
}

export const slotOf = (texture?: Texture | null, info?: TextureInfo | null): Slot | undefined =>
  texture && info ? { texture, info } : undefined;

/** The first `size` components of each element, with quantisation undone. */
export function readFloats(accessor: Accessor, size: number): Float32Array {
  const array = accessor.getArray()!;
  if (array instanceof Float32Array && accessor.getElementSize() === size) return array;
  const floats = new Float32Array(accessor.getCount() * size);
  const element: number[] = [];
  for (let i = 0; i < accessor.getCount(); i++) {
    accessor.getElement(i, element);
    for (let c = 0; c < size; c++) floats[i * size + c] = element[c] ?? 1;
  }
  return floats;
}

export const transformOf = (info?: TextureInfo): Transform | undefined =>
  info?.getExtension<Transform>('KHR_texture_transform') ?? undefined;

/** The coordinates with which a primitive reads a slot, after the slot's transform. */
export function readUvs(primitive: Primitive, info?: TextureInfo): Float32Array | undefined {
  const transform = transformOf(info);
  const accessor = primitive.getAttribute(`TEXCOORD_${transform?.getTexCoord() ?? info?.getTexCoord() ?? 0}`);
  const uvs = accessor ? readFloats(accessor, 2) : undefined;
  if (!uvs || !transform) return uvs;
  const [cos, sin] = [Math.cos(transform.getRotation()), Math.sin(transform.getRotation())];
  const [scale, offset] = [transform.getScale(), transform.getOffset()];
  const moved = new Float32Array(uvs.length);
  for (let i = 0; i < uvs.length; i += 2) {
    const [u, v] = [uvs[i] * scale[0], uvs[i + 1] * scale[1]];
    moved[i] = cos * u + sin * v + offset[0];
    moved[i + 1] = cos * v - sin * u + offset[1];
  }
  return moved;
}

function wrap(coordinate: number, size: number, mode?: number): number {
  const texel = Math.floor(coordinate * size) || 0;
  if (mode === TextureInfo.WrapMode.CLAMP_TO_EDGE) return Math.min(size - 1, Math.max(0, texel));
  const twice = ((texel % (2 * size)) + 2 * size) % (2 * size) || 0;
  return mode === TextureInfo.WrapMode.MIRRORED_REPEAT && twice >= size ? 2 * size - 1 - twice : twice % size;
}

/** The offset in `image.data` of the texel under a point. */
export const texelOffset = (image: Image, u: number, v: number, wrapS?: number, wrapT?: number): number =>
  4 * (wrap(v, image.height, wrapT) * image.width + wrap(u, image.width, wrapS));

export function texelOffsets(image: Image, uvs: Float32Array, info?: TextureInfo): Uint32Array {
  const [wrapS, wrapT] = [info?.getWrapS(), info?.getWrapT()];
  return new Uint32Array(uvs.length / 2).map((_, i) => texelOffset(image, uvs[2 * i], uvs[2 * i + 1], wrapS, wrapT));
}
