import { code, screenCoordinate, texture as textureNode, uniform } from 'three/tsl';
import { NoBlending, NodeMaterial, QuadMesh, RenderTarget, type Node, type Renderer, type Texture } from 'three/webgpu';
import { probeColor, probePoint } from '../../generated/texture/probe.ts';
import { shaderText } from '../../patch/code.ts';
import type { Image } from '../../core/part.ts';
import { Snippet } from './snippet.ts';

export async function probeTexture(
  renderer: Renderer,
  texture: Texture,
  width: number,
  height: number,
  isColor: boolean,
): Promise<Image> {
  await renderer.init();
  const wgsl = 'isWebGPUBackend' in renderer.backend;
  const point = new Snippet('vec3');
  point.use(code(shaderText([probePoint, probeColor], wgsl ? 'wgsl' : 'glsl')), 'code');
  point.text = `${probePoint.name}(${wgsl ? point.use(screenCoordinate) : 'gl_FragCoord.xy'},${point.use(uniform(width))})`;
  const at = (point as unknown as Node<'vec3'>).toVar();
  // three's own read, since an unfiltered texture has no sampler to pass on.
  const call = new Snippet('vec4');
  call.text = `${probeColor.name}(${call.use(textureNode(texture, at.xy, at.z))},${call.use(uniform(+isColor))}>0.5)`;
  const material = Object.assign(new NodeMaterial(), { fragmentNode: call, blending: NoBlending, fog: false });

  const target = new RenderTarget(width, height, { depthBuffer: false });
  const [previous, outputs] = [renderer.getRenderTarget(), renderer.getMRT()];
  renderer.setMRT(null).setRenderTarget(target);
  new QuadMesh(material).render(renderer);
  renderer.setMRT(outputs).setRenderTarget(previous);
  try {
    return {
      width,
      height,
      data: (await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height)) as Uint8Array,
    };
  } finally {
    material.dispose();
    target.dispose();
  }
}
