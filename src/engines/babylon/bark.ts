import { EngineStore } from '@babylonjs/core/Engines/engineStore.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { createBark, engineOptionsOf, type BarkRequest } from '../../bark/material.ts';
import type { PatchTexture } from '../../patch/effect.ts';
import { ANISOTROPY } from '../../patch/texture.ts';
import { tilingTexture } from '../../textures/generate.ts';
import { BASIS_FORMATS, transcode, wrapInKtx1 } from '../../textures/transcode.ts';
import { patcher } from './host.ts';

export interface BabylonBarkOptions {
  /** Default: the last one created. */
  scene?: Scene;
  /** The folder of `basis_transcoder.js` and `.wasm`, if your bundler does not copy them from Babylon's package. */
  transcoderPath?: string;
}

/** WebGL's linear and sRGB formats, best first. */
const COMPRESSED = [
  ['astc', 0x93b0, 0x93d0],
  ['bptc', 0x8e8c, 0x8e8d],
  ['etc2', 0x9278, 0x9279],
  ['s3tc', 0x83f3, 0x8c4f],
] as const;

/** Babylon's KTX2 loader fetches its decoder from a CDN, so this uses the transcoder that comes in its package. */
async function readKtx2(bytes: ArrayBuffer, isColor: boolean, scene: Scene, folder?: string): Promise<PatchTexture> {
  const [name, linear, srgb] = COMPRESSED.find(([cap]) => scene.getEngine().getCaps()[cap]) ?? [];
  const [script, wasm] = folder
    ? ['js', 'wasm'].map((extension) => `${folder.replace(/\/$/, '')}/basis_transcoder.${extension}`)
    : [
        new URL('@babylonjs/core/assets/Basis/basis_transcoder.js?url', import.meta.url),
        new URL('@babylonjs/core/assets/Basis/basis_transcoder.wasm', import.meta.url),
      ];
  const image = await transcode(bytes, BASIS_FORMATS[name ?? 'rgba'], script, wasm);
  if (!name) return tilingTexture(isColor ? 'srgba8' : 'rgba8', image.width, image.height, image.levels[0]);
  const buffer = new Uint8Array(await wrapInKtx1(image, isColor ? srgb! : linear!).arrayBuffer());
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
  return createBark(patcher, request, { owner: scene, read }, (name) =>
    Object.assign(new PBRMaterial(name, scene), { metallic: 0, roughness: 1 }),
  );
}
