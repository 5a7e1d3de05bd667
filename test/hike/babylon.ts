// The hiking game, written with Babylon.js alone.
import * as B from '@babylonjs/core';
import * as world from './world.ts';

class DitheredFade extends B.MaterialPluginBase {
  constructor(material) {
    super(material, 'DitheredFade', 200, undefined, true, true);
  }
  isCompatible() {
    return true;
  }
  getAttributes(attributes) {
    attributes.push('fade');
  }
  getCustomCode(stage, language) {
    const wgsl = language === B.ShaderLanguage.WGSL;
    if (stage === 'vertex')
      return {
        CUSTOM_VERTEX_DEFINITIONS: wgsl
          ? 'attribute fade: f32;\nvarying vFade: f32;'
          : 'attribute float fade;\nvarying float vFade;',
        CUSTOM_VERTEX_MAIN_END: wgsl ? 'vertexOutputs.vFade = vertexInputs.fade;' : 'vFade = fade;',
      };
    return {
      CUSTOM_FRAGMENT_DEFINITIONS: wgsl ? 'varying vFade: f32;' : 'varying float vFade;',
      CUSTOM_FRAGMENT_MAIN_BEGIN: wgsl
        ? 'if (fract(dot(fragmentInputs.position.xy, vec2f(.7549, .5698))) > fragmentInputs.vFade) { discard; }'
        : 'if (fract(dot(gl_FragCoord.xy, vec2(.7549, .5698))) > vFade) discard;',
    };
  }
}

const SOIL_GLSL = (lookup) => ({
  vertexSource: `attribute vec3 position;
attribute vec3 normal;
uniform mat4 viewProjection;
varying vec3 place;
varying vec3 facing;
varying float depth;
void main() {
  place = position;
  facing = normal;
  gl_Position = viewProjection * vec4(position, 1.);
  depth = gl_Position.w;
}`,
  fragmentSource: world.soilGlsl(lookup?.glsl ?? world.OPEN_GLSL, ''),
});

const VARYINGS_WGSL = 'varying place: vec3f;\nvarying facing: vec3f;\nvarying depth: f32;';

const SOIL_WGSL = (lookup) => ({
  vertexSource: `attribute position: vec3f;
attribute normal: vec3f;
uniform viewProjection: mat4x4f;
${VARYINGS_WGSL}
@vertex
fn main(input: VertexInputs) -> FragmentInputs {
  vertexOutputs.place = vertexInputs.position;
  vertexOutputs.facing = vertexInputs.normal;
  vertexOutputs.position = uniforms.viewProjection * vec4f(vertexInputs.position, 1.);
  vertexOutputs.depth = vertexOutputs.position.w;
}`,
  fragmentSource: `${VARYINGS_WGSL}
${lookup?.wgsl ?? 'fn forestLight(place: vec3f, facing: vec3f, sky: vec3f) -> vec4f { return vec4f(sky, 1.); }'}
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
  let place = fragmentInputs.place;
  let facing = normalize(fragmentInputs.facing);
  let depth = fragmentInputs.depth;
  let light = forestLight(place, facing, vec3f(${world.SKY}));
  fragmentOutputs.color = vec4f(${world.soilColour('vec3f')}, 1.);
}`,
});

function soilOf(scene, lookup) {
  const wgsl = scene.getEngine().isWebGPU;
  const material = new B.ShaderMaterial('Land', scene, (wgsl ? SOIL_WGSL : SOIL_GLSL)(lookup), {
    attributes: ['position', 'normal'],
    uniforms: ['viewProjection', ...(lookup?.uniforms ?? [])],
    samplers: lookup?.samplers ?? [],
    shaderLanguage: wgsl ? B.ShaderLanguage.WGSL : B.ShaderLanguage.GLSL,
  });
  material.onBindObservable.add(() => lookup?.bind(material.getEffect()));
  return material;
}

function materialOf(scene, { name = 'Material', color = [1, 1, 1], metalness = 0, roughness = 0.9, map }) {
  const material = new B.PBRMaterial(name, scene);
  Object.assign(material, { albedoColor: new B.Color3(...color), metallic: metalness, roughness });
  if (!map) return material;
  const albedoTexture = B.RawTexture.CreateRGBATexture(map.data, map.width, map.height, scene);
  albedoTexture.hasAlpha = true;
  const cutOut = { transparencyMode: B.Material.MATERIAL_ALPHATEST, backFaceCulling: false, twoSidedLighting: true };
  return Object.assign(material, { albedoTexture }, cutOut);
}

function meshOf(scene, { positions, indices, uvs }, material) {
  const mesh = Object.assign(new B.Mesh('mesh', scene), { material, receiveShadows: true });
  // The world's triangles wind the other way from Babylon's.
  const data = Object.assign(new B.VertexData(), { positions, indices: Array.from(indices).toReversed(), uvs });
  B.VertexData.ComputeNormals(positions, data.indices, (data.normals = []));
  data.applyToMesh(mesh, true);
  return mesh;
}

function addPlayer(scene) {
  const player = B.MeshBuilder.CreateCapsule('Armature', { height: 1.8, radius: 0.3, tessellation: 6 }, scene);
  const each = (values) => Array.from({ length: player.getTotalVertices() }, () => values).flat();
  player.setVerticesData('matricesIndices', each([0, 0, 0, 0]));
  player.setVerticesData('matricesWeights', each([1, 0, 0, 0]));
  player.skeleton = new B.Skeleton('rig', 'rig', scene);
  player.material = materialOf(scene, { color: [0.1, 0.15, 0.5] });
  return [player, new B.Bone('hips', player.skeleton)];
}

export async function start(canvas, target, levels = world.defaultLevels()) {
  const engine = target.endsWith('webgpu') ? await B.WebGPUEngine.CreateAsync(canvas) : new B.Engine(canvas);
  const oldgrowth = await import('oldgrowth/babylon');
  const scene = new B.Scene(engine);
  scene.clearColor = new B.Color4(...world.SKY, 1);
  Object.assign(scene, { fogMode: B.Scene.FOGMODE_EXP2, fogDensity: world.FOG_DENSITY });
  scene.fogColor = new B.Color3(...world.SKY);
  const camera = Object.assign(new B.FreeCamera('eye', B.Vector3.Zero(), scene), { minZ: 0.2, maxZ: 200 });
  const minimap = new B.FreeCamera('minimap', B.Vector3.Zero(), scene);
  Object.assign(minimap, { mode: 1, orthoLeft: -30, orthoRight: 30, orthoTop: 30, orthoBottom: -30 });
  minimap.rotation.x = Math.PI / 2;
  minimap.viewport = new B.Viewport(0.85, 0.75, 0.15, 0.25);
  scene.activeCameras = [camera, minimap];
  const effects = new B.DefaultRenderingPipeline('effects', true, scene, [camera]);
  effects.fxaaEnabled = effects.imageProcessing.toneMappingEnabled = true;

  const sky = new B.HemisphericLight('sky', B.Vector3.Up(), scene);
  Object.assign(sky, { diffuse: new B.Color3(...world.SKY), groundColor: new B.Color3(0.1, 0.1, 0.06) });
  const sun = new B.DirectionalLight('sun', new B.Vector3(...world.TO_SUN).negate().normalize(), scene);
  sun.intensity = world.SUN;
  const cascades = new B.CascadedShadowGenerator(256, sun);
  Object.assign(cascades, { numCascades: 2, shadowMaxZ: world.SHADOW_METRES, bias: 0.005 });

  const soil = soilOf(scene);
  const tiles = Array.from({ length: 9 }, () => {
    const positions = world.writeTile(new Float32Array(3 * (world.TILE_STEPS + 1) ** 2), [0, 0]);
    const mesh = Object.assign(meshOf(scene, { positions, indices: world.TILE_INDICES }, soil), {
      receiveShadows: false,
    });
    return { mesh, positions, middle: '' };
  });
  const rings = levels.map((parts, ring) =>
    parts.map((part) => {
      const mesh = meshOf(scene, part, materialOf(scene, part));
      const [matrices, fades] = [16, 1].map((size) => new Float32Array(size * world.MOST_IN_A_RING));
      new DitheredFade(mesh.material);
      mesh.thinInstanceSetBuffer('matrix', matrices, 16, false);
      mesh.thinInstanceSetBuffer('fade', fades, 1, false);
      if (ring < 2) cascades.addShadowCaster(mesh);
      return { mesh, matrices, fades };
    }),
  );
  const car = new B.TransformNode('Car', scene);
  for (const { size, at, drives, ...look } of world.PROPS) {
    const box = B.MeshBuilder.CreateBox(look.name, { width: size[0], height: size[1], depth: size[2] }, scene);
    Object.assign(box, { material: materialOf(scene, look), parent: drives ? car : null, receiveShadows: true });
    box.position.set(...at);
    cascades.addShadowCaster(box);
  }
  const [player, hips] = addPlayer(scene);
  cascades.addShadowCaster(player);
  const brass = materialOf(scene, { color: [0.9, 0.7, 0.3], metalness: 1 });
  const bullets = [];
  const round = () => Object.assign(B.MeshBuilder.CreateBox('bullet', { size: 0.08 }, scene), { material: brass });
  // On WebGPU Babylon itself keeps a bind group for every mesh that it has ever drawn, so there they are instances.
  const mould = engine.isWebGPU && Object.assign(round(), { isVisible: false });

  function walkTo(x) {
    player.position.set(...world.playerAt(x));
    camera.position.set(...world.eyeAt(x));
    camera.setTarget(player.position.add(new B.Vector3(6, 1.5, -1)));
    minimap.position.set(x, 60, 0);
    tiles.forEach((tile, slot) => {
      const middle = world.tileMiddle(slot, x, 0);
      if (tile.middle === (tile.middle = `${middle}`)) return;
      const normals = [];
      B.VertexData.ComputeNormals(world.writeTile(tile.positions, middle), tile.mesh.getIndices(), normals);
      tile.mesh.updateVerticesData('position', tile.positions, true);
      tile.mesh.updateVerticesData('normal', normals);
    });
    world.ringsAbout(x, 0).forEach((filled, ring) => {
      for (const { mesh, matrices, fades } of rings[ring]) {
        matrices.set(filled.matrices);
        fades.set(filled.fades);
        mesh.thinInstanceCount = filled.fades.length;
        for (const name of ['matrix', 'fade']) mesh.thinInstanceBufferUpdated(name);
        mesh.thinInstanceRefreshBoundingInfo();
      }
    });
  }

  function render() {
    const seconds = performance.now() / 1000;
    car.position.set(...world.carAt(seconds));
    hips.setRotation(new B.Vector3(0, 0.3 * Math.sin(seconds), 0));
    bullets.unshift(mould ? mould.createInstance('bullet') : round());
    bullets.splice(world.BULLET_FRAMES)[0]?.dispose();
    bullets.forEach((bullet, age) => bullet.position.set(...world.bulletAt(player.position.x, age)));
    engine.beginFrame();
    scene.render();
    engine.endFrame();
  }

  return {
    walkTo,
    render,
    lightLand(forest) {
      const material = soilOf(scene, oldgrowth.forestLookup(forest));
      for (const { mesh } of tiles) mesh.material = material;
    },
    ready: () => scene.whenReadyAsync(true),
    finish: () => engine._device?.queue.onSubmittedWorkDone() ?? engine.readPixels(0, 0, 1, 1),
    call: (name, options) => oldgrowth[name](scene, options),
    dispose: () => engine.dispose(),
  };
}
