import { code, screenCoordinate, texture as textureNode, uniform } from 'three/tsl';
import { NoBlending, NodeMaterial, QuadMesh, RenderTarget, type Node, type Renderer, type Texture } from 'three/webgpu';
import { probeColor, probePoint } from '../../generated/texture/probe.ts';
import { shaderText, type ShaderCode } from '../../patch/code.ts';
import type { Image } from '../../core/part.ts';
import { Snippet } from './snippet.ts';

/** The first of some shading functions, called with the pixel and `more`. The others are declared with it. */
export function fromPixel(renderer: Renderer, functions: ShaderCode[], ...more: Node[]): Node<'vec3'> {
  const wgsl = 'isWebGPUBackend' in renderer.backend;
  const call = new Snippet('vec3');
  call.use(code(shaderText(functions, wgsl ? 'wgsl' : 'glsl')), 'code');
  const pixel = wgsl ? call.use(screenCoordinate) : 'gl_FragCoord.xy';
  call.text = `${functions[0].name}(${[pixel, ...more.map((node) => call.use(node))]})`;
  return (call as unknown as Node<'vec3'>).toVar();
}

export const materialOf = (fragmentNode: Node): NodeMaterial =>
  Object.assign(new NodeMaterial(), { fragmentNode, blending: NoBlending, fog: false });

/** Draws a material over a whole target, and reads that back. */
export async function drawAndRead(
  renderer: Renderer,
  material: NodeMaterial,
  width: number,
  height: number,
): Promise<Uint8Array> {
  const target = new RenderTarget(width, height, { depthBuffer: false });
  const [previous, outputs] = [renderer.getRenderTarget(), renderer.getMRT()];
  renderer.setMRT(null).setRenderTarget(target);
  new QuadMesh(material).render(renderer);
  renderer.setMRT(outputs).setRenderTarget(previous);
  try {
    return (await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height)) as Uint8Array;
  } finally {
    target.dispose();
  }
}

export async function probeTexture(
  renderer: Renderer,
  texture: Texture,
  width: number,
  height: number,
  isColor: boolean,
): Promise<Image> {
  await renderer.init();
  const at = fromPixel(renderer, [probePoint, probeColor], uniform(width));
  // three's own read, since an unfiltered texture has no sampler to pass on.
  const call = new Snippet('vec4');
  call.text = `${probeColor.name}(${call.use(textureNode(texture, at.xy, at.z))},${call.use(uniform(+isColor))}>0.5)`;
  const material = materialOf(call);
  try {
    return { width, height, data: await drawAndRead(renderer, material, width, height) };
  } finally {
    material.dispose();
  }
}
