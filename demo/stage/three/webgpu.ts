import { FloatType, RenderTarget, WebGPURenderer } from 'three/webgpu';
import { Picture } from '../picture.ts';
import { finishWebGl, webGlDevice, webGpuDevice } from '../stage.ts';
import type { StageOptions, Target } from '../types.ts';
import { rendererOptions, ThreeStage } from './stage.ts';

interface Internals {
  backend: { device?: GPUDevice; gl: WebGL2RenderingContext };
  _nodes: { nodeFrame: { update(): void } };
}

export async function create(target: Target, canvas: HTMLCanvasElement, options: StageOptions): Promise<ThreeStage> {
  const forceWebGL = target === 'three-webgpu-gl';
  const renderer = await new WebGPURenderer({ canvas, forceWebGL, ...rendererOptions(options) }).init();
  const { backend, _nodes: nodes } = renderer as unknown as Internals;
  const { device, gl } = backend;
  if (!device && !forceWebGL) throw new Error('This browser has no WebGPU. Choose three-webgpu-gl or three-webgl.');
  const floatTarget = new RenderTarget(1, 1, { type: FloatType });
  return new ThreeStage(target, canvas, options, {
    renderer,
    device: device ? webGpuDevice(device) : webGlDevice(gl),
    loadLibrary: () => import('oldgrowth/three-webgpu'),
    // three counts frames by the display's refresh, and would skip shadow maps in a second frame before the next one.
    beginFrame: () => nodes.nodeFrame.update(),
    finish: async () => (device ? device.queue.onSubmittedWorkDone() : finishWebGl(gl)),
    async readFloat(width, height, render) {
      floatTarget.setSize(width, height);
      renderer.setRenderTarget(floatTarget);
      render();
      renderer.setRenderTarget(null);
      const data = (await renderer.readRenderTargetPixelsAsync(floatTarget, 0, 0, width, height)) as Float32Array;
      return device ? new Picture(data, width, height) : Picture.fromBottomUp(data, width, height);
    },
  });
}
