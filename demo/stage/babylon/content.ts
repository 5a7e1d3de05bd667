import { Constants } from '@babylonjs/core/Engines/constants.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { geometryArrays } from '../geometry.ts';
import { placementMatrix, triple } from '../maths.ts';
import { memoise } from '../stage.ts';
import type { Bitmap, Colour, MaterialDescription, MeshDescription, Placement, Vec3, Veil } from '../types.ts';

export const colourOf = (colour: Colour): Color3 => new Color3(...triple(colour));

export const toNative = (scene: Scene, [x, y, z]: Vec3): Vec3 => [scene.useRightHandedSystem ? x : -x, y, z];

/** In a mirror, turns about the other two axes change direction. */
export function nativePlacement(scene: Scene, placement: Placement): Required<Placement> {
  const { position = [0, 0, 0], rotation: [pitch, yaw, roll] = [0, 0, 0], scale = 1 } = placement;
  const sign = scene.useRightHandedSystem ? 1 : -1;
  return { position: toNative(scene, position), rotation: [pitch, sign * yaw, sign * roll], scale };
}

function materialBuilder(scene: Scene): (description: MaterialDescription) => Material {
  const textureOf = memoise(({ data, width, height }: Bitmap) => {
    const texture = RawTexture.CreateRGBATexture(Uint8Array.from(data), width, height, scene);
    texture.wrapU = texture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
    return texture;
  });

  function pbr({ kind, colour = 1, metalness = 0, roughness = 1, specular = 1, map, ormMap }: MaterialDescription) {
    const material = new PBRMaterial('', scene);
    material.albedoColor = colourOf(colour);
    material.ambientColor = Color3.White();
    material.metallic = metalness;
    material.roughness = roughness;
    material.metallicF0Factor = specular;
    material.unlit = kind === 'unlit';
    material.fogEnabled = kind !== 'unlit';
    if (map) material.albedoTexture = textureOf(map);
    if (ormMap) {
      material.metallicTexture = textureOf(ormMap);
      material.useRoughnessFromMetallicTextureAlpha = false;
      material.useRoughnessFromMetallicTextureGreen = true;
      material.useMetallnessFromMetallicTextureBlue = true;
      material.useAmbientOcclusionFromMetallicTextureRed = true;
    }
    return material;
  }

  function standard({ kind, colour = 1, map }: MaterialDescription) {
    const material = new StandardMaterial('', scene);
    material.diffuseColor = colourOf(colour).toGammaSpace();
    material.ambientColor = material.diffuseColor.clone();
    material.specularColor = colourOf(kind === 'phong' ? 0.2 : 0);
    if (map) material.diffuseTexture = textureOf(map);
    return material;
  }

  return memoise((description) => {
    const { kind, name = '', map, normalMap, alphaCutoff, doubleSided = false } = description;
    const material = kind === 'lambert' || kind === 'phong' ? standard(description) : pbr(description);
    material.name = name;
    material.backFaceCulling = !doubleSided;
    material.twoSidedLighting = doubleSided;
    if (normalMap) {
      material.bumpTexture = textureOf(normalMap);
      material.invertNormalMapX = !scene.useRightHandedSystem;
      material.invertNormalMapY = scene.useRightHandedSystem;
    }
    if (map && alphaCutoff) {
      textureOf(map).hasAlpha = true;
      material.transparencyMode = Material.MATERIAL_ALPHATEST;
      material.alphaCutOff = alphaCutoff;
    }
    return material;
  });
}

export function createVeil(scene: Scene, name: string, vertexCount: number, indices: number[]): Veil {
  const [positions, colours] = [3, 4].map((size) => new Float32Array(size * vertexCount));
  const material = Object.assign(new PBRMaterial(name, scene), {
    unlit: true,
    fogEnabled: false,
    backFaceCulling: false,
    transparencyMode: Material.MATERIAL_ALPHABLEND,
  });
  const mesh = new Mesh(name, scene);
  Object.assign(new VertexData(), { positions, indices, colors: colours }).applyToMesh(mesh, true);
  Object.assign(mesh, { material, hasVertexAlpha: true, alwaysSelectAsActiveMesh: true });
  const show = (shown: boolean): void => {
    mesh.isVisible = shown;
    if (shown) mesh.updateVerticesData('position', positions).updateVerticesData('color', colours);
  };
  return { positions, colours, show };
}

/** Builds one stage's meshes, which share materials and textures. */
export function meshBuilder(scene: Scene): (description: MeshDescription) => Mesh {
  const materialOf = materialBuilder(scene);
  return (description) => {
    const { positions, normals, indices, uvs, colours } = geometryArrays(description.geometry);
    if (!scene.useRightHandedSystem) {
      for (const values of [positions, normals]) for (let i = 0; i < values.length; i += 3) values[i] *= -1;
    }
    const colors =
      colours &&
      Float32Array.from({ length: (colours.length / 3) * 4 }, (_, i) => (i % 4 === 3 ? 1 : colours[i - (i >> 2)]));
    const mesh = new Mesh(description.name ?? '', scene);
    Object.assign(new VertexData(), { positions, normals, indices, uvs, colors }).applyToMesh(mesh);
    mesh.sideOrientation = Material.CounterClockWiseSideOrientation;
    mesh.material = materialOf(description.material ?? {});
    const { position, rotation, scale } = nativePlacement(scene, description);
    mesh.position.set(...position);
    mesh.rotation.set(...rotation);
    mesh.scaling.set(...triple(scale));
    const matrices = description.instances?.flatMap((placement) => placementMatrix(nativePlacement(scene, placement)));
    if (matrices) mesh.thinInstanceSetBuffer('matrix', Float32Array.from(matrices));
    return mesh;
  };
}
