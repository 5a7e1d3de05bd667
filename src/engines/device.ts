import type { TexelBox } from '../core/texture.ts';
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

/** Writes into a 3D texture of half floats. It leaves WebGL's state as it found it, since engines cache that. */
export function uploadBoxes(gpu: Gpu, texture: GPUTexture | WebGLTexture, boxes: readonly TexelBox[]): void {
  if ('limits' in gpu) {
    for (const { x, y, z, width, height, depth, data } of boxes)
      gpu.queue.writeTexture(
        { texture: texture as GPUTexture, origin: [x, y, z] },
        data as Uint16Array<ArrayBuffer>,
        { bytesPerRow: 8 * width, rowsPerImage: height },
        [width, height, depth],
      );
    return;
  }
  const bound = gpu.getParameter(gpu.TEXTURE_BINDING_3D);
  // WebGL refuses a 3D upload while either is on.
  const flags = [gpu.UNPACK_FLIP_Y_WEBGL, gpu.UNPACK_PREMULTIPLY_ALPHA_WEBGL].filter((flag) => gpu.getParameter(flag));
  for (const flag of flags) gpu.pixelStorei(flag, false);
  gpu.bindTexture(gpu.TEXTURE_3D, texture);
  for (const { x, y, z, width, height, depth, data } of boxes)
    gpu.texSubImage3D(gpu.TEXTURE_3D, 0, x, y, z, width, height, depth, gpu.RGBA, gpu.HALF_FLOAT, data);
  gpu.bindTexture(gpu.TEXTURE_3D, bound);
  for (const flag of flags) gpu.pixelStorei(flag, true);
}
