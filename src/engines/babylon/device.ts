import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { Device } from '../../scene/device.ts';
import { deviceOf } from '../gpu-limits.ts';

export function readDevice(engine: AbstractEngine): Device {
  const { _device, _gl } = engine as unknown as { _device?: GPUDevice; _gl: WebGL2RenderingContext };
  return deviceOf(_device ?? _gl);
}
