import type { Scene } from '@babylonjs/core/scene.js';
import { Loan } from '../../core/loan.ts';
import type { FogHost } from '../../features/forest/fog.ts';

const [LINEAR_FOG, GAMMA] = [3, 2.2];
const CHANNELS = ['r', 'g', 'b'] as const;

export function fogOf(scene: Scene, beforeClear: () => void): FogHost {
  const color = new Loan('fogColor', scene.fogColor.clone());
  // Its setter would tell the scene's observers.
  const clear = new Loan('_clearColor', scene.clearColor.clone());
  const recall = (): void => (color.recall(), clear.recall());
  /** Before a post-process, the clear colour is taken as linear. */
  const clearGamma = (): number => (scene.imageProcessingConfiguration.applyByPostProcess ? 1 : GAMMA);
  let isDrawing = false;
  const observers = [
    // It is also called for each camera, once that has its own fog.
    scene.onBeforeRenderTargetsRenderObservable.add(() => isDrawing || ((isDrawing = true), beforeClear())),
    scene.onAfterRenderObservable.add(() => (recall(), (isDrawing = false))),
  ];
  return {
    read(fog) {
      recall();
      if (!scene.fogEnabled || !scene.fogMode) return false;
      fog.power = scene.fogMode % LINEAR_FOG;
      // PBR materials raise the fog's transmittance to this power, and the others mix in gamma space.
      fog.density = scene.fogDensity * GAMMA ** (1 / fog.power);
      fog.start = scene.fogStart;
      fog.end = scene.fogEnd;
      for (let i = 0; i < 3; i++) {
        fog.color[i] = scene.fogColor[CHANNELS[i]] ** GAMMA;
        fog.background[i] = scene.clearColor[CHANNELS[i]] ** clearGamma();
      }
      return true;
    },
    tint(fog, background) {
      clear.value.a = scene.clearColor.a;
      for (let i = 0; i < 3; i++) {
        color.value[CHANNELS[i]] = scene.fogColor[CHANNELS[i]] * fog[i] ** (1 / GAMMA);
        clear.value[CHANNELS[i]] = scene.clearColor[CHANNELS[i]] * background[i] ** (1 / clearGamma());
      }
      color.lend(scene);
      clear.lend(scene);
    },
    dispose: () => (recall(), observers.forEach((observer) => observer.remove())),
  };
}
