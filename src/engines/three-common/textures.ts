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
import { ANISOTROPY } from '../../core/texture.ts';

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
    texture.needsUpdate = true;
    return texture;
  },
  update(texture, { data }) {
    (texture as DataTexture).image.data = data;
    texture.needsUpdate = true;
  },
  dispose: (texture) => texture.dispose(),
});
