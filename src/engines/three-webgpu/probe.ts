import { code, screenCoordinate, texture as textureNode, uniform } from 'three/tsl';
import { NoBlending, NodeMaterial, QuadMesh, RenderTarget, type Renderer, type Texture } from 'three/webgpu';
import { probeTexture as probe } from '../../generated/probe.ts';
import { shaderText } from '../../patch/code.ts';
import type { Image } from '../../tree/part.ts';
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
  const call = new Snippet('vec4');
  const map = textureNode(texture);
  call.use(code(shaderText([probe], wgsl ? 'wgsl' : 'glsl')), 'code');
  const parameters = [
    call.use(map, 'property'),
    ...(wgsl ? [call.use(map, 'sampler'), call.use(screenCoordinate)] : ['gl_FragCoord.xy']),
    call.use(uniform(width)),
    `${call.use(uniform(+isColor))}>0.5`,
  ];
  call.text = `${probe.name}(${parameters.join(',')})`;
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
