import type { Device } from '../../scene/device.ts';
import { deviceOf, type Gpu } from '../device.ts';

interface Backed {
  backend?: { device?: GPUDevice };
  getContext(): WebGL2RenderingContext;
}

export const gpuOf = (renderer: object): Gpu =>
  (renderer as Backed).backend?.device ?? (renderer as Backed).getContext();

export const readDevice = (renderer: object): Device => deviceOf(gpuOf(renderer));
