/** Stock materials that leave little of the device, built with each engine's own API. */
import { droppedEffects } from '../../src/patch/attach.ts';
import { mossShare, RED_BARK } from '../moss/scenes.ts';

const texel = (...data) => ({ width: 1, height: 1, data });
const WHITE = [255, 255, 255, 255];

/** A red trunk that fills the middle of the picture, with vertex colours and `maps`. */
export async function addTrunk(stage, maps, position = [0, 0, 0]) {
  const { geometryArrays } = await load('/demo/stage/geometry.ts');
  const geometry = geometryArrays({ shape: 'cylinder', radius: 0.5, height: 8 });
  geometry.colours = geometry.positions.map(() => 1);
  const all = { map: texel(...WHITE), normalMap: texel(128, 128, 255, 255), ormMap: texel(255, 255, 0, 255) };
  const material = { ...RED_BARK, ...Object.fromEntries(Object.entries(all).slice(0, maps)) };
  stage.setCamera({ eye: [0, 1.5, 3], target: [0, 1.5, 0], fov: 0.9 });
  return stage.add({ name: 'trunk', geometry, material, position });
}

/** Each takes one texture, or two on Babylon if its shadow hardens near the caster. They are too dim to see. */
export async function addShadowedSpots(stage, caster, count, hardening = true) {
  for (let i = 0; i < count; i++) {
    if (stage.family === 'babylon') {
      const { ShadowGenerator, SpotLight, Vector3 } = await load('@babylonjs/core');
      const light = new SpotLight('spot', new Vector3(i, 3, 4), new Vector3(0, -1, -2), 1, 1, stage.scene);
      light.intensity = 0.001;
      const generator = new ShadowGenerator(16, light).addShadowCaster(caster);
      Object.assign(generator, { useContactHardeningShadow: hardening, filteringQuality: ShadowGenerator.QUALITY_LOW });
      caster.material.maxSimultaneousLights = 8;
    } else {
      const { SpotLight } = await load('three');
      const light = Object.assign(new SpotLight(0xffffff, 0.001), { castShadow: true });
      light.position.set(i, 3, 4);
      light.shadow.mapSize.set(16, 16);
      stage.scene.add(light);
    }
  }
}

/** Makes a three material pass `count` more vectors to its fragment shader, as a game's own shader code would. */
export async function addVaryings(stage, { material }, count) {
  const names = Array.from({ length: count }, (_, i) => `vOwn${i}`);
  if (stage.target === 'three-webgl') {
    const declared = names.map((name) => `varying vec4 ${name};\n`).join('');
    material.customProgramCacheKey = () => declared;
    material.onBeforeCompile = (shader) => {
      const written = names.map((name) => `${name}=vec4(position,1.);`).join('');
      shader.vertexShader = declared + shader.vertexShader.replace('#include <fog_vertex>', `$&\n${written}`);
      shader.fragmentShader = declared + shader.fragmentShader;
    };
  } else {
    const { positionLocal, varying, vec3 } = await load('three/tsl');
    material.emissiveNode = names
      .reduce((sum, name, i) => sum.add(varying(positionLocal.add(i), name)), vec3(0))
      .mul(1e-9);
  }
  material.needsUpdate = true;
}

/** More maps that change nothing. */
export function addMaps(stage, { material }, count) {
  const names =
    stage.family === 'babylon'
      ? ['emissiveTexture', 'ambientTexture', 'microSurfaceTexture', 'metallicReflectanceTexture']
      : ['emissiveMap', 'alphaMap'];
  for (const name of names.slice(0, count)) {
    material[name] = stage.family === 'babylon' ? material.albedoTexture : material.map.clone();
  }
  material.needsUpdate = true;
}

/** Runs `run` on a stage whose device allows the least that its API does, as many phones' do. */
export async function onLeastDevice(target, compatibility, run) {
  const { createStage } = await load('/demo/stage/index.ts');
  const gl = WebGL2RenderingContext.prototype;
  const { getParameter, linkProgram } = gl;
  const { requestAdapter } = GPU.prototype;
  const { requestDevice } = GPUAdapter.prototype;
  const least = {
    [gl.MAX_TEXTURE_IMAGE_UNITS]: 16,
    [gl.MAX_VERTEX_TEXTURE_IMAGE_UNITS]: 16,
    [gl.MAX_VARYING_VECTORS]: 15,
  };
  const programs = [];
  gl.getParameter = function (name) {
    return least[name] ?? getParameter.call(this, name);
  };
  gl.linkProgram = function (program) {
    linkProgram.call(this, program);
    programs.push(samplersOf(this, program));
  };
  if (compatibility) {
    GPU.prototype.requestAdapter = () => requestAdapter.call(navigator.gpu, { featureLevel: 'compatibility' });
    GPUAdapter.prototype.requestDevice = function ({ requiredFeatures = [] } = {}) {
      return requestDevice.call(this, {
        requiredFeatures: [...requiredFeatures].filter((name) => name !== 'core-features-and-limits'),
      });
    };
  }
  try {
    const stage = await createStage(target, { width: 32, height: 32 });
    const result = await run(stage);
    await stage.finish();
    stage.dispose();
    // A software driver links more than it is made to admit to, so the limit is checked here.
    return { ...result, mostSamplers: Math.max(0, ...programs) };
  } finally {
    Object.assign(gl, { getParameter, linkProgram });
    GPU.prototype.requestAdapter = requestAdapter;
    GPUAdapter.prototype.requestDevice = requestDevice;
  }
}

/** The texture units that the linker gives a program's fragment shader. */
function samplersOf(gl, program) {
  const types = Object.keys(WebGL2RenderingContext)
    .filter((name) => /SAMPLER_(2D|3D|CUBE)/.test(name))
    .map((name) => gl[name]);
  const source = gl
    .getAttachedShaders(program)
    .map((shader) => gl.getShaderSource(shader))
    .find((text) => !text.includes('gl_Position'));
  return Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, i) =>
    gl.getActiveUniform(program, i),
  )
    .filter(({ type, name }) => types.includes(type) && new RegExp(`\\b${name.replace('[0]', '')}\\b`).test(source))
    .reduce((sum, { size }) => sum + size, 0);
}

export async function look(stage, { material }) {
  const picture = await stage.read();
  const [red, green, , drawn] = picture.mean();
  return { red, green, drawn, moss: mossShare(picture), dropped: droppedEffects(material) };
}
