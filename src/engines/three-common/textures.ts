import {
  Data3DTexture,
  DataTexture,
  HalfFloatType,
  LinearFilter,
  LinearMipmapLinearFilter,
  RepeatWrapping,
  SRGBColorSpace,
  type Texture,
} from 'three';
import { TextureCache } from '../../patch/bindings.ts';
import { ANISOTROPY, type TexelBox } from '../../core/texture.ts';
import { uploadBoxes } from '../device.ts';
import { gpuOf } from './device.ts';

interface Holder {
  properties?: { get(texture: Texture): { __webglTexture?: WebGLTexture } };
  backend?: { get(texture: Texture): { texture?: GPUTexture; textureGPU?: WebGLTexture } };
}

const renderers = new Set<WeakRef<Holder>>();

/** One texture serves every renderer, and so each must be known. */
export function uploadsTo(renderer: object): void {
  if (![...renderers].some((known) => known.deref() === renderer)) renderers.add(new WeakRef(renderer));
}

/** False if it was uploaded more often than it has copies that we know of: by another renderer, or to a lost context. */
function reachesEveryCopy(texture: Texture, boxes: readonly TexelBox[]): boolean {
  let copies = 0;
  for (const known of renderers) {
    const renderer = known.deref();
    if (!renderer) renderers.delete(known);
    const held = renderer?.backend?.get(texture);
    const copy = held?.texture ?? held?.textureGPU ?? renderer?.properties?.get(texture).__webglTexture;
    if (!copy) continue;
    copies++;
    uploadBoxes(gpuOf(renderer!), copy, boxes);
  }
  return copies >= texture.userData.uploads;
}

export const textures: TextureCache<Texture> = /* @__PURE__ */ new TextureCache<Texture>({
  create({ kind, format, wrap, mipmaps, data, width, height, depth }) {
    const texture =
      kind === '3d' ? new Data3DTexture(data, width, height, depth) : new DataTexture(data, width, height);
    if (format === 'rgba16f') texture.type = HalfFloatType;
    if (format === 'srgba8') texture.colorSpace = SRGBColorSpace;
    if (wrap === 'repeat') texture.wrapS = texture.wrapT = (texture as Data3DTexture).wrapR = RepeatWrapping;
    texture.magFilter = LinearFilter;
    texture.minFilter = mipmaps ? LinearMipmapLinearFilter : LinearFilter;
    texture.generateMipmaps = mipmaps;
    texture.anisotropy = mipmaps ? ANISOTROPY : 1;
    texture.userData.uploads = 0;
    texture.onUpdate = () => texture.userData.uploads++;
    texture.needsUpdate = true;
    return texture;
  },
  update(texture, { data }, boxes) {
    if (boxes && reachesEveryCopy(texture, boxes)) return;
    (texture as DataTexture).image.data = data;
    texture.userData.uploads = 0;
    texture.needsUpdate = true;
  },
  dispose: (texture) => texture.dispose(),
});
