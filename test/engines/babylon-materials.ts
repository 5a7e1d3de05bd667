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

/** Three tiled layers mixed by a splat map, with a normal map and fog. `light` makes the fragment's colour of them. */
async function splatMaterial(scene, grey, light) {
  const material = new B.NodeMaterial('terrain', scene, { shaderLanguage: +scene.getEngine().isWebGPU });
  const attribute = (name) => input(name, (block) => block.setAsAttribute(name));
  const transform = (vector, matrix, complementW = 1) =>
    Object.assign(wired(new B.TransformBlock('transform'), { vector, transform: matrix }), { complementW }).output;
  const [world, view, uv] = [system('World'), system('View'), attribute('uv')];
  const worldPosition = transform(attribute('position'), world);
  const worldNormal = transform(attribute('normal'), world, 0);
  const read = (at, ...rgb) =>
    Object.assign(wired(new B.TextureBlock('map'), { uv: at }), {
      texture: B.RawTexture.CreateRGBATexture(new Uint8Array([...rgb, 255]), 1, 1, scene),
    });
  const tiled = wired(new B.ScaleBlock('tiled'), { input: uv, factor: input('tiles', 20) }).output;
  const layer = () => read(tiled, ...Array(3).fill(255 * grey)).rgb;
  const splat = read(uv, 128, 64, 0);
  const mixed = [splat.r, splat.g].reduce(
    (left, gradient) => wired(new B.LerpBlock('mix'), { left, right: layer(), gradient }).output,
    layer(),
  );
  const bumped = wired(new B.PerturbNormalBlock('bumps'), {
    worldPosition,
    worldNormal,
    uv: tiled,
    normalMapColor: read(tiled, 128, 128, 255).rgb,
    strength: input('strength', 1),
  }).output;
  const lit = light({ worldPosition, worldNormal, cameraPosition: system('CameraPosition'), view }, mixed, bumped);
  const rgb = wired(new B.FogBlock('fog'), { worldPosition, view, input: lit, fogColor: system('FogColor') }).output;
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
    splatMaterial(scene, ALBEDO, (geometry, baseColor, perturbedNormal) => {
      const block = wired(new B.PBRMetallicRoughnessBlock('pbr'), { ...geometry, baseColor, perturbedNormal });
      const reflection = new B.ReflectionBlock('reflection').reflection;
      return wired(block, { metallic: input('metallic', 0), roughness: input('roughness', 1), reflection }).lighting;
    }),
  lightBlock: (scene) =>
    splatMaterial(scene, ALBEDO ** (1 / 2.2), (geometry, right, worldNormal) => {
      const left = wired(new B.LightBlock('lights'), { ...geometry, worldNormal }).diffuseOutput;
      return wired(new B.MultiplyBlock('lit'), { left, right }).output;
    }),
};
