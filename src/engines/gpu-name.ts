export function gpuNameOf(gpu: GPUDevice | WebGL2RenderingContext): string {
  if ('limits' in gpu)
    return [gpu.adapterInfo?.vendor, gpu.adapterInfo?.architecture, gpu.adapterInfo?.description].join(' ');
  return gpu.getParameter(gpu.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gpu.RENDERER) ?? '';
}
