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
    ? `varying vUV: vec2f;\nuniform how: vec3f;\nvar map: texture_2d<f32>;\nvar mapSampler: sampler;\n${shaderText([probePoint, probeColor], 'wgsl')}
@fragment
fn main(input: FragmentInputs)->FragmentOutputs{
let at=${probePoint.name}(input.vUV*uniforms.how.xy,uniforms.how.x);
fragmentOutputs.color=${probeColor.name}(textureSampleLevel(map,mapSampler,at.xy,at.z),uniforms.how.z>0.5);
}`
    : `varying vec2 vUV;\nuniform vec3 how;\nuniform sampler2D map;\n${shaderText([probePoint, probeColor], 'glsl')}
void main(void){
vec3 at=${probePoint.name}(vUV*how.xy,how.x);
gl_FragColor=${probeColor.name}(textureLod(map,at.xy,at.z),how.z>0.5);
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

/** Draws a shader, whose uniforms are the texture `map` and the vector `how`, over a whole target, and reads that back. */
export async function drawAndRead(
  scene: Scene,
  shader: (wgsl: boolean) => string,
  map: BaseTexture,
  how: number[],
  width: number,
  height: number,
): Promise<Uint8Array> {
  const engine = scene.getEngine();
  const wrapper = new EffectWrapper({
    engine,
    // Babylon knows a program by its name.
    name: `oldgrowthProbe${+map.isCube}`,
    fragmentShader: shader(engine.isWebGPU),
    shaderLanguage: Number(engine.isWebGPU),
    uniformNames: ['how'],
    samplerNames: ['map'],
  });
  const renderer = new EffectRenderer(engine);
  // A RenderTargetTexture would search all the scene's meshes as it is made, and again as it is disposed.
  const target = engine.createRenderTargetTexture({ width, height }, { generateDepthBuffer: false });
  try {
    await wrapper.effect.whenCompiledAsync();
    wrapper.onApplyObservable.add(() => wrapper.effect.setFloat3('how', how[0], how[1], how[2]).setTexture('map', map));
    engine.setAlphaMode(0);
    renderer.render(wrapper, target);
    return await readBack(engine, target);
  } finally {
    for (const resource of [wrapper, renderer, target]) resource.dispose();
  }
}

export async function probeTexture(
  scene: Scene,
  texture: BaseTexture,
  width: number,
  height: number,
  isColor: boolean,
): Promise<Image> {
  // `gammaSpace` is false for linear data, and for a texture that the GPU decodes.
  const how = [width, height, +(isColor && !texture.gammaSpace)];
  return { width, height, data: await drawAndRead(scene, fragmentShader, texture, how, width, height) };
}
