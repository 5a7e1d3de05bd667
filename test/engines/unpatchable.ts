/** A game's own material on each engine, which draws what the sun's own shadow map says. Loads in the page. */

async function babylonReader({ scene, sun }) {
  const { ShaderMaterial } = await import('@babylonjs/core');
  const sources = {
    vertexSource: `attribute vec3 position;uniform mat4 world,viewProjection,toLight;varying vec4 fromLight;
      void main(){vec4 place=world*vec4(position,1.);fromLight=toLight*place;gl_Position=viewProjection*place;}`,
    fragmentSource: `uniform highp sampler2DShadow map;uniform float mapped;varying vec4 fromLight;
      void main(){gl_FragColor=vec4(vec3(mix(1.,texture(map,fromLight.xyz*.5+.499),mapped)),1.);}`,
  };
  const uniforms = ['world', 'viewProjection', 'toLight', 'mapped'];
  const material = new ShaderMaterial('', scene, sources, { attributes: ['position'], uniforms, samplers: ['map'] });
  material.onBindObservable.add(() => {
    const generator = sun.getShadowGenerator();
    const effect = material.getEffect().setMatrix('toLight', generator.getTransformMatrix());
    effect.setFloat('mapped', +sun.shadowEnabled).setDepthStencilTexture('map', generator.getShadowMap());
  });
  return material;
}

async function webGlReader() {
  const { ShaderLib, ShaderMaterial, UniformsUtils } = await import('three');
  const { uniforms, vertexShader, fragmentShader } = ShaderLib.shadow;
  return new ShaderMaterial({
    lights: true,
    uniforms: UniformsUtils.clone(uniforms),
    vertexShader,
    fragmentShader: fragmentShader.replace(/gl_FragColor = .*/, 'gl_FragColor = vec4(vec3(getShadowMask()), 1.);'),
  });
}

/** A bare node material with a lighting model of the game's choice. */
async function nodeReader() {
  const { NodeMaterial, PhongLightingModel, TSL } = await import('three/webgpu');
  return Object.assign(new NodeMaterial(), {
    lights: true,
    colorNode: TSL.vec3(1),
    setupLightingModel: () => new PhongLightingModel(false),
  });
}

export const shadowReader = (stage) =>
  stage.family === 'babylon' ? babylonReader(stage) : stage.target === 'three-webgl' ? webGlReader() : nodeReader();
