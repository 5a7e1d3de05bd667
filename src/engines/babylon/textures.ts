import { Constants } from '@babylonjs/core/Engines/constants.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { RawTexture3D } from '@babylonjs/core/Materials/Textures/rawTexture3D.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { TextureCache } from '../../patch/bindings.ts';
import { ANISOTROPY } from '../../core/texture.ts';
import { uploadBoxes } from '../device.ts';
import { gpuOf } from './device.ts';

export function createTextureCache(scene: Scene): TextureCache<BaseTexture> {
  return new TextureCache<BaseTexture>({
    create({ kind, format, wrap, mipmaps, data, width, height, depth }) {
      const rgba = Constants.TEXTUREFORMAT_RGBA;
      const type = format === 'rgba16f' ? Constants.TEXTURETYPE_HALF_FLOAT : Constants.TEXTURETYPE_UNSIGNED_BYTE;
      const sampling = mipmaps ? Constants.TEXTURE_TRILINEAR_SAMPLINGMODE : Constants.TEXTURE_BILINEAR_SAMPLINGMODE;
      const texture =
        kind === '3d'
          ? new RawTexture3D(data, width, height, depth, rgba, scene, false, false, sampling, type)
          : new RawTexture(data, width, height, rgba, scene, mipmaps, false, sampling, type, 0, format === 'srgba8');
      const address = wrap === 'repeat' ? Constants.TEXTURE_WRAP_ADDRESSMODE : Constants.TEXTURE_CLAMP_ADDRESSMODE;
      texture.wrapU = texture.wrapV = texture.wrapR = address;
      texture.anisotropicFilteringLevel = mipmaps ? ANISOTROPY : 1;
      texture.name = 'oldgrowth';
      scene.resetCachedMaterial();
      return texture;
    },
    update(texture, { data }, boxes) {
      // After a lost context Babylon uploads the array that it was last given, which has the boxes too.
      if (boxes)
        return uploadBoxes(
          gpuOf(scene.getEngine()),
          texture.getInternalTexture()!._hardwareTexture!.underlyingResource,
          boxes,
        );
      (texture as RawTexture).update(data);
      // Uploading unbinds a texture that the next draw might have counted on.
      scene.resetCachedMaterial();
    },
    dispose: (texture) => texture.dispose(),
  });
}
