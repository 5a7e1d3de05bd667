import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import type { Engine } from '@babylonjs/core/Engines/engine.js';
import type { RenderTargetWrapper } from '@babylonjs/core/Engines/renderTargetWrapper.js';
import { EffectRenderer, EffectWrapper } from '@babylonjs/core/Materials/effectRenderer.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { probeColor, probePoint } from '../../generated/texture/probe.ts';
import { shaderText } from '../../patch/code.ts';
import type { Image } from '../../core/part.ts';

const fragmentShader = (wgsl: boolean): string =>
  wgsl
    ? `varying vUV: vec2f;\nuniform size: vec3f;\nvar map: texture_2d<f32>;\nvar mapSampler: sampler;\n${shaderText([probePoint, probeColor], 'wgsl')}
@fragment
fn main(input: FragmentInputs)->FragmentOutputs{
let at=${probePoint.name}(input.vUV*uniforms.size.xy,uniforms.size.x);
fragmentOutputs.color=${probeColor.name}(textureSampleLevel(map,mapSampler,at.xy,at.z),uniforms.size.z>0.5);
}`
    : `varying vec2 vUV;\nuniform vec3 size;\nuniform sampler2D map;\n${shaderText([probePoint, probeColor], 'glsl')}
void main(void){
vec3 at=${probePoint.name}(vUV*size.xy,size.x);
gl_FragColor=${probeColor.name}(textureLod(map,at.xy,at.z),size.z>0.5);
}`;

/** On WebGL a texture's own `readPixels` holds the page until the GPU has finished all that it has been given. */
async function readBack(engine: AbstractEngine, target: RenderTargetWrapper): Promise<Uint8Array> {
  const { width, height } = target;
  if (engine.isWebGPU) return (await engine._readTexturePixels(target.texture!, width, height)) as Uint8Array;
  const webGl = engine as Engine;
  const data = new Uint8Array(4 * width * height);
  webGl.bindFramebuffer(target);
  const reading = webGl._readPixelsAsync(0, 0, width, height, webGl._gl.RGBA, webGl._gl.UNSIGNED_BYTE, data);
  webGl.unBindFramebuffer(target);
  await reading;
  return data;
}

export async function probeTexture(
  scene: Scene,
  texture: BaseTexture,
  width: number,
  height: number,
  isColor: boolean,
): Promise<Image> {
  const engine = scene.getEngine();
  const wrapper = new EffectWrapper({
    engine,
    name: 'oldgrowthProbe',
    fragmentShader: fragmentShader(engine.isWebGPU),
    shaderLanguage: Number(engine.isWebGPU),
    uniformNames: ['size'],
    samplerNames: ['map'],
  });
  const renderer = new EffectRenderer(engine);
  // A RenderTargetTexture would search all the scene's meshes as it is made, and again as it is disposed.
  const target = engine.createRenderTargetTexture({ width, height }, { generateDepthBuffer: false });
  try {
    await wrapper.effect.whenCompiledAsync();
    // `gammaSpace` is false for linear data, and for a texture that the GPU decodes.
    const encode = isColor && !texture.gammaSpace;
    wrapper.onApplyObservable.add(() =>
      wrapper.effect.setFloat3('size', width, height, +encode).setTexture('map', texture),
    );
    engine.setAlphaMode(0);
    renderer.render(wrapper, target);
    return { width, height, data: await readBack(engine, target) };
  } finally {
    for (const resource of [wrapper, renderer, target]) resource.dispose();
  }
}
