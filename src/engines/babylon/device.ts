import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { Device } from '../../scene/device.ts';
import { deviceOf, type Gpu } from '../device.ts';

export function gpuOf(engine: AbstractEngine): Gpu {
  const { _device, _gl } = engine as unknown as { _device?: GPUDevice; _gl: WebGL2RenderingContext };
  return _device ?? _gl;
}

export const readDevice = (engine: AbstractEngine): Device => deviceOf(gpuOf(engine));
