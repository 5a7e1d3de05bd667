import type { Camera, Scene } from 'three';
import type { AnyRenderer, ThreeHost } from './host.ts';

export interface RendererOptions<Renderer> {
  renderer: Renderer;
  /** Where the light should be finest from the start. Later, whichever camera draws the scene is followed. */
  camera?: Camera;
}

/** The host for a call on a scene, after checking that the call came through the right entry point. */
export function hostForCall<Renderer extends AnyRenderer, Host extends ThreeHost<Renderer>>(
  call: string,
  entry: 'three' | 'three-webgpu',
  hostOf: (scene: Scene, renderer: Renderer) => Host,
  scene: Scene,
  options: RendererOptions<Renderer> | undefined,
): Host {
  if (!scene?.isScene) throw new TypeError(`${call}: the first argument must be a three.js Scene.`);
  if (!options?.renderer) throw new TypeError(`${call}: pass the renderer, as ${call}(scene, { renderer }).`);
  const needed = 'isWebGLRenderer' in options.renderer ? 'three' : 'three-webgpu';
  if (needed !== entry) throw new TypeError(`${call}: for this renderer, import it from "oldgrowth/${needed}".`);
  const host = hostOf(scene, options.renderer);
  host.expectedCamera = options.camera ?? host.expectedCamera;
  return host;
}
