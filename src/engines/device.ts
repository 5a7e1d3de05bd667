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

export function gpuNameOf(gpu: Gpu): string {
  if ('limits' in gpu)
    return [gpu.adapterInfo?.vendor, gpu.adapterInfo?.architecture, gpu.adapterInfo?.description].join(' ');
  return gpu.getParameter(gpu.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gpu.RENDERER) ?? '';
}
