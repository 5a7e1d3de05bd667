/** Looks inside patched programs. Loads in the page. */
import { Outgoing, Surface } from '../../src/generated/stages.ts';
import { attachEffect, patchesSettled } from '../../src/patch/attach.ts';

/** Red and green are the lengths of a pixel's two steps. */
const PIXEL_SIZE = {
  name: 'og_pixelSize',
  glsl: 'og_Outgoing og_pixelSize(og_Surface a){return og_Outgoing(vec3(length(a.stepX),length(a.stepY),0.));}',
  wgsl: 'fn og_pixelSize(a:og_Surface)->og_Outgoing{return og_Outgoing(vec3f(length(a.stepX),length(a.stepY),0.));}',
  uses: [Surface, Outgoing],
  members: [['surface', Surface]],
  returns: Outgoing,
};

export async function patcherOf({ family, target, scene }) {
  if (family === 'babylon') return (await import('../../src/engines/babylon/host.ts')).hostOf(scene).patcher;
  if (target === 'three-webgl') return (await import('../../src/engines/three/patcher.ts')).patcher;
  return (await import('../../src/engines/three-webgpu/patcher.ts')).patcher;
}

export async function showPixelSize(stage, material) {
  const patcher = await patcherOf(stage);
  attachEffect(patcher, material, { kind: 'debug', steps: { outgoing: [PIXEL_SIZE] } });
  await patchesSettled(patcher);
}

/** The text of each fragment shader that WebGL is given during `run`. */
export async function fragmentShadersOf(run) {
  const gl = WebGL2RenderingContext.prototype;
  const { shaderSource } = gl;
  const texts = [];
  gl.shaderSource = function (shader, text) {
    if (this.getShaderParameter(shader, this.SHADER_TYPE) === this.FRAGMENT_SHADER) texts.push(text);
    shaderSource.call(this, shader, text);
  };
  await run().finally(() => (gl.shaderSource = shaderSource));
  return texts;
}
