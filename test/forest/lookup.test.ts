import { expect, test } from 'vitest';
import { onStage, TARGETS } from '../support/index.ts';

test.each(TARGETS)('a custom shader reads the light that stock materials get: %s', async (target) => {
  const { drawn, sampled } = await onStage({ target, width: 8, height: 8 }, async (stage) => {
    const { addGround, canopy, lookAt } = await load('/test/forest/scenes.ts');
    const ground = addGround(stage, { kind: 'unlit', colour: 0 });
    const options = { adaptation: false, quality: 'low', canopy: canopy(1.83), groundHeight: 0 };
    const forest = await stage.call('lightForest', options);
    const lookup = (await stage.oldgrowth).forestLookup(forest);
    const light = 'vec4(forestLight(vec3(0.),vec3(0.,1.,0.),vec3(2.)).rgb,1.)';

    if (stage.family === 'babylon') {
      const { ShaderMaterial } = await load('@babylonjs/core');
      const wgsl = stage.target === 'babylon-webgpu';
      const glslSources = {
        vertexSource:
          'attribute vec3 position;\nuniform mat4 viewProjection;\nvoid main(){gl_Position=viewProjection*vec4(position,1.);}',
        fragmentSource: `${lookup.glsl}void main(){gl_FragColor=${light};}`,
      };
      const wgslSources = {
        vertexSource: `attribute position: vec3f;\nuniform viewProjection: mat4x4f;\n@vertex\nfn main(input: VertexInputs)->FragmentInputs{\nvertexOutputs.position=uniforms.viewProjection*vec4(input.position,1.);\n}`,
        fragmentSource: `${lookup.wgsl}@fragment\nfn main(input: FragmentInputs)->FragmentOutputs{\nfragmentOutputs.color=${light};\n}`,
      };
      ground.material = new ShaderMaterial('custom', stage.scene, wgsl ? wgslSources : glslSources, {
        attributes: ['position'],
        uniforms: ['viewProjection', ...lookup.uniforms],
        samplers: lookup.samplers,
        shaderLanguage: +wgsl,
      });
      ground.material.backFaceCulling = false;
      ground.material.onBindObservable.add(() => lookup.bind(ground.material.getEffect()));
    } else if (stage.target === 'three-webgl') {
      const { ShaderMaterial } = await load('three');
      const fragmentShader = `${lookup.glsl}void main(){gl_FragColor=${light};}`;
      ground.material = new ShaderMaterial({ uniforms: { ...lookup.uniforms }, fragmentShader });
    } else {
      const { MeshBasicNodeMaterial } = await load('three/webgpu');
      const { vec3 } = await load('three/tsl');
      ground.material = new MeshBasicNodeMaterial({ colorNode: lookup.light(vec3(2)).rgb });
    }
    return { drawn: await lookAt(stage, [0, 0, 0]), sampled: forest.field.sample([0, 0, 0]).sky };
  });
  expect(sampled).toBeCloseTo(0.25, 1);
  expect(drawn).toBeCloseTo(2 * sampled, 2);
});
