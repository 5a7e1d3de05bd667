import { EngineStore } from '@babylonjs/core/Engines/engineStore.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { createBark, engineOptionsOf, type BarkRequest } from '../../features/bark/material.ts';
import type { PatchTexture } from '../../patch/effect.ts';
import { ANISOTROPY } from '../../core/texture.ts';
import { tilingTexture } from '../../textures/generate.ts';
import { wrapInKtx1 } from '../../textures/transcode.ts';
import { hostOf } from './host.ts';
import { transcodeLocally } from './ktx2.ts';

export interface BabylonBarkOptions {
  /** Default: the last one created. */
  scene?: Scene;
  /** The folder of `basis_transcoder.js` and `.wasm`, if your bundler does not copy them from Babylon's package. */
  transcoderPath?: string;
}

async function readKtx2(bytes: ArrayBuffer, isColor: boolean, scene: Scene, folder?: string): Promise<PatchTexture> {
  const { image, linear, srgb } = await transcodeLocally(bytes, scene.getEngine().getCaps(), folder);
  if (!linear) return tilingTexture(isColor ? 'srgba8' : 'rgba8', image.width, image.height, image.levels[0]);
  const buffer = new Uint8Array(await wrapInKtx1(image, isColor ? srgb! : linear).arrayBuffer());
  return new Promise((resolve, reject) => {
    const native = new Texture(`data:oldgrowth-${scene.getUniqueId()}`, scene, {
      buffer,
      forcedExtension: '.ktx',
      invertY: false,
      noMipmap: image.levels.length < 2,
      onLoad: () => resolve({ kind: 'engine', native }),
      onError: (message) => reject(new Error(message)),
    });
    native.anisotropicFilteringLevel = ANISOTROPY;
  });
}

/** A stock material whose bark follows the limbs of any mesh. Give a species, a packed set's URL, or options. */
export async function barkMaterial(request?: BarkRequest<BabylonBarkOptions>): Promise<PBRMaterial> {
  const { scene = EngineStore.LastCreatedScene, transcoderPath } = engineOptionsOf(request);
  if (!scene) throw new TypeError('barkMaterial: create a scene first.');
  const read = (bytes: ArrayBuffer, isColor: boolean) => readKtx2(bytes, isColor, scene, transcoderPath);
  return createBark(
    hostOf(scene).patcher,
    request,
    { owner: scene, read },
    {
      create: (name): PBRMaterial => Object.assign(new PBRMaterial(name, scene), { metallic: 0, roughness: 1 }),
      copy: (material) => material.clone(material.name),
      host: () => hostOf(scene),
    },
  );
}
