import { NoColorSpace, RepeatWrapping, Scene, SRGBColorSpace, type CompressedTexture, type Material } from 'three';
import { createBark, engineOptionsOf, type BarkRequest } from '../../features/bark/material.ts';
import { effectsOn } from '../../patch/attach.ts';
import type { EngineTexture } from '../../patch/effect.ts';
import type { Patcher } from '../../patch/patcher.ts';
import { ANISOTROPY } from '../../core/texture.ts';
import type { SceneHost } from '../../scene/host.ts';
import type { AnyRenderer } from './host.ts';

export interface ThreeBarkOptions {
  /** Needed for KTX2, to choose a format that the GPU has, and for `over`, to read its textures. */
  renderer?: AnyRenderer;
  /** The folder of `basis_transcoder.js` and `.wasm`, where three's KTX2Loader does not find them by itself. */
  transcoderPath?: string;
}

/** One loader at a time: three warns of more, and each has its own workers. */
let queue: Promise<unknown> = /* @__PURE__ */ Promise.resolve();

async function readKtx2(bytes: ArrayBuffer, isColor: boolean, options: ThreeBarkOptions): Promise<EngineTexture> {
  const { renderer, transcoderPath } = options;
  if (!renderer) throw new Error('KTX2 needs the renderer, as barkMaterial({ url, renderer }).');
  await (renderer as { init?(): Promise<unknown> }).init?.();
  const { KTX2Loader } = await import('three/addons/loaders/KTX2Loader.js');
  const loader = new KTX2Loader().detectSupport(renderer as never);
  if (transcoderPath) loader.setTranscoderPath(transcoderPath.replace(/\/?$/, '/'));
  const parsing = new Promise<CompressedTexture>((resolve, reject) => loader.parse(bytes, resolve, reject));
  const native = await parsing.finally(() => loader.dispose());
  native.wrapS = native.wrapT = RepeatWrapping;
  native.anisotropy = ANISOTROPY;
  native.colorSpace = isColor ? SRGBColorSpace : NoColorSpace;
  return { kind: 'engine', native };
}

export async function createThreeBark<Made extends Material>(
  patcher: Patcher<Material>,
  request: BarkRequest<ThreeBarkOptions> | undefined,
  hostOf: (scene: Scene, renderer: never) => SceneHost,
  create: (name: string) => Made,
): Promise<Made> {
  const options = engineOptionsOf(request);
  const read = (bytes: ArrayBuffer, isColor: boolean): Promise<EngineTexture> => {
    const turn = () => readKtx2(bytes, isColor, options);
    return (queue = queue.then(turn, turn));
  };
  const host = (): SceneHost => {
    if (!options.renderer)
      throw new TypeError('barkMaterial: over needs the renderer, as barkMaterial({ over, renderer }).');
    return hostOf(new Scene(), options.renderer as never);
  };
  const maker = { create, copy: (original: Made) => original.clone(), host };
  const material = await createBark(patcher, request, { owner: options.renderer ?? patcher, read }, maker);
  const inputs = effectsOn(material).flatMap((effect) => Object.values(effect.inputs ?? {}));
  // three uploads a texture again if another material still draws with it.
  material.addEventListener('dispose', () => inputs.forEach((input) => input?.native?.dispose()));
  return material;
}
