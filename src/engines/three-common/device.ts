import type { Device } from '../../scene/device.ts';
import { deviceOf } from '../gpu-limits.ts';

interface Backed {
  backend?: { device?: GPUDevice };
  getContext(): WebGL2RenderingContext;
}

export function readDevice(renderer: object): Device {
  return deviceOf((renderer as Backed).backend?.device ?? (renderer as Backed).getContext());
}
