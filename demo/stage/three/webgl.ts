import { FloatType, WebGLRenderer, WebGLRenderTarget } from 'three';
import { Picture } from '../picture.ts';
import { finishWebGl, webGlDevice } from '../stage.ts';
import type { StageOptions, Target } from '../types.ts';
import { rendererOptions, ThreeStage } from './stage.ts';

export async function create(target: Target, canvas: HTMLCanvasElement, options: StageOptions): Promise<ThreeStage> {
  const renderer = new WebGLRenderer({ canvas, alpha: true, ...rendererOptions(options) });
  const gl = renderer.getContext() as WebGL2RenderingContext;
  const floatTarget = new WebGLRenderTarget(1, 1, { type: FloatType });
  return new ThreeStage(target, canvas, options, {
    renderer,
    device: webGlDevice(gl),
    loadLibrary: () => import('oldgrowth/three'),
    finish: async () => finishWebGl(gl),
    async readFloat(width, height, render) {
      floatTarget.setSize(width, height);
      renderer.setRenderTarget(floatTarget);
      render();
      renderer.setRenderTarget(null);
      const data = new Float32Array(4 * width * height);
      renderer.readRenderTargetPixels(floatTarget, 0, 0, width, height, data);
      return Picture.fromBottomUp(data, width, height);
    },
  });
}
