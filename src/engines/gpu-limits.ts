import type { Device } from '../scene/device.ts';

export type Gpu = GPUDevice | WebGL2RenderingContext;

export function deviceOf(gpu: Gpu): Device {
  if ('limits' in gpu)
    return { maxTextureSize: gpu.limits.maxTextureDimension2D, maxTexture3dSize: gpu.limits.maxTextureDimension3D };
  return {
    maxTextureSize: gpu.getParameter(gpu.MAX_TEXTURE_SIZE),
    maxTexture3dSize: gpu.getParameter(gpu.MAX_3D_TEXTURE_SIZE),
  };
}
