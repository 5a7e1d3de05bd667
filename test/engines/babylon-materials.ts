/** Babylon's other lit materials, grey and without highlights, built as a game would. */
import * as B from '@babylonjs/core';

export const ALBEDO = 0.2;

function input(name, setUp) {
  const block = new B.InputBlock(name);
  if (typeof setUp === 'function') setUp(block);
  else block.value = setUp;
  return block.output;
}

const system = (name) => input(name, (block) => block.setAsSystemValue(B.NodeMaterialSystemValues[name]));

function wired(block, inputs) {
  for (const [name, from] of Object.entries(inputs)) from.connectTo(block[name]);
  return block;
}

/** Two colours mixed by a splat map, as a terrain's are. `light` makes the fragment's colour of them. */
async function splatMaterial(scene, colour, light) {
  const material = new B.NodeMaterial('terrain', scene, { shaderLanguage: +scene.getEngine().isWebGPU });
  const attribute = (name) => input(name, (block) => block.setAsAttribute(name));
  const transform = (vector, matrix, complementW = 1) =>
    Object.assign(wired(new B.TransformBlock('transform'), { vector, transform: matrix }), { complementW }).output;
  const world = system('World');
  const worldPosition = transform(attribute('position'), world);
  const worldNormal = transform(attribute('normal'), world, 0);
  const splat = wired(new B.TextureBlock('splat'), { uv: attribute('uv') });
  splat.texture = B.RawTexture.CreateRGBATexture(new Uint8Array([128, 0, 0, 255]), 1, 1, scene);
  const mixed = wired(new B.LerpBlock('mix'), {
    left: input('soil', colour),
    right: input('grass', colour),
    gradient: splat.r,
  });
  const rgb = light(
    { worldPosition, worldNormal, cameraPosition: system('CameraPosition'), view: system('View') },
    mixed.output,
  );
  material.addOutputNode(
    wired(new B.VertexOutputBlock('vertex'), { vector: transform(worldPosition, system('ViewProjection')) }),
  );
  material.addOutputNode(wired(new B.FragmentOutputBlock('fragment'), { rgb }));
  await new Promise((resolve) => (material.onBuildObservable.addOnce(resolve), material.build()));
  return material;
}

const grey = new B.Color3(ALBEDO, ALBEDO, ALBEDO);

export const MATERIALS = {
  pbr: (scene) => Object.assign(new B.PBRMaterial('pbr', scene), { albedoColor: grey, metallic: 0, roughness: 1 }),
  openPbr(scene) {
    // Babylon would fetch this noise from its own site.
    B.OpenPBRMaterial._noiseTextures[scene.uniqueId] ??= B.RawTexture.CreateRGBATexture(new Uint8Array(4), 1, 1, scene);
    return Object.assign(new B.OpenPBRMaterial('open', scene), { baseColor: grey, specularRoughness: 1 });
  },
  pbrBlock: (scene) =>
    splatMaterial(scene, grey, (geometry, baseColor) => {
      const block = wired(new B.PBRMetallicRoughnessBlock('pbr'), { ...geometry, baseColor });
      const reflection = new B.ReflectionBlock('reflection').reflection;
      return wired(block, { metallic: input('metallic', 0), roughness: input('roughness', 1), reflection }).lighting;
    }),
  lightBlock: (scene) =>
    splatMaterial(scene, grey.toGammaSpace(), (geometry, right) => {
      const left = wired(new B.LightBlock('lights'), geometry).diffuseOutput;
      return wired(new B.MultiplyBlock('lit'), { left, right }).output;
    }),
};
