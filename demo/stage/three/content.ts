import * as THREE from 'three';
import { geometryArrays } from '../geometry.ts';
import { placementMatrix, triple } from '../maths.ts';
import { memoise } from '../stage.ts';
import type { Bitmap, Colour, MaterialDescription, MeshDescription, Placement, Veil } from '../types.ts';

export const colourOf = (colour: Colour): THREE.Color => new THREE.Color(...triple(colour));
export const matrixOf = (placement: Placement): THREE.Matrix4 =>
  new THREE.Matrix4().fromArray(placementMatrix(placement));

function createTexture({ data, width, height }: Bitmap, colorSpace: THREE.ColorSpace): THREE.Texture {
  return Object.assign(new THREE.DataTexture(Uint8Array.from(data), width, height), {
    colorSpace,
    wrapS: THREE.RepeatWrapping,
    wrapT: THREE.RepeatWrapping,
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearMipmapLinearFilter,
    generateMipmaps: true,
    anisotropy: 4,
    needsUpdate: true,
  });
}

export function instance(
  geometry: THREE.BufferGeometry,
  material: THREE.Material | THREE.Material[],
  matrices: THREE.Matrix4[],
): THREE.InstancedMesh {
  const mesh = new THREE.InstancedMesh(geometry, material, matrices.length);
  matrices.forEach((matrix, i) => mesh.setMatrixAt(i, matrix));
  return mesh;
}

export function createVeil(
  scene: THREE.Scene,
  name: string,
  vertexCount: number,
  indices: number[],
  opacity: number,
): Veil {
  const [positions, colours] = [3, 4].map((size) => new Float32Array(size * vertexCount));
  const [position, color] = [new THREE.BufferAttribute(positions, 3), new THREE.BufferAttribute(colours, 4)];
  const geometry = new THREE.BufferGeometry().setIndex(indices);
  geometry.setAttribute('position', position).setAttribute('color', color);
  const blended = { transparent: true, depthWrite: false, side: THREE.DoubleSide, forceSinglePass: true, fog: false };
  const material = new THREE.MeshBasicMaterial({ name, opacity, vertexColors: true, ...blended });
  const mesh = Object.assign(new THREE.Mesh(geometry, material), { name, frustumCulled: false });
  scene.add(mesh);
  return { positions, colours, show: (shown) => (mesh.visible = position.needsUpdate = color.needsUpdate = shown) };
}

/** Builds one stage's meshes, which share materials and textures. */
export function meshBuilder(): (description: MeshDescription) => THREE.Mesh {
  const colourTexture = memoise((bitmap: Bitmap) => createTexture(bitmap, THREE.SRGBColorSpace));
  const dataTexture = memoise((bitmap: Bitmap) => createTexture(bitmap, THREE.NoColorSpace));

  const materialOf = memoise((description: MaterialDescription): THREE.Material => {
    const { kind = 'pbr', metalness = 0, roughness = 1, specular = 1, map, normalMap, ormMap } = description;
    const unlit = {
      name: description.name ?? '',
      color: colourOf(description.colour ?? 1),
      map: map ? colourTexture(map) : null,
      alphaTest: description.alphaCutoff ?? 0,
      side: description.doubleSided ? THREE.DoubleSide : THREE.FrontSide,
    };
    if (kind === 'unlit') return new THREE.MeshBasicMaterial({ ...unlit, fog: false });
    // V runs down the map, so green is flipped, as three's glTF loader flips it.
    const lit = {
      ...unlit,
      normalMap: normalMap ? dataTexture(normalMap) : null,
      normalScale: new THREE.Vector2(1, -1),
    };
    if (kind === 'lambert') return new THREE.MeshLambertMaterial(lit);
    if (kind === 'phong') return new THREE.MeshPhongMaterial(lit);
    const orm = ormMap ? dataTexture(ormMap) : null;
    const standard = { ...lit, metalness, roughness, aoMap: orm, roughnessMap: orm, metalnessMap: orm };
    return specular === 1
      ? new THREE.MeshStandardMaterial(standard)
      : new THREE.MeshPhysicalMaterial({ ...standard, specularIntensity: specular });
  });

  const geometryOf = memoise((source: MeshDescription['geometry']) => {
    const { positions, normals, indices, uvs, colours } = geometryArrays(source);
    const geometry = new THREE.BufferGeometry().setIndex(new THREE.BufferAttribute(indices, 1));
    geometry.setAttribute('position', new THREE.BufferAttribute(positions, 3));
    geometry.setAttribute('normal', new THREE.BufferAttribute(normals, 3));
    if (uvs) geometry.setAttribute('uv', new THREE.BufferAttribute(uvs, 2));
    if (colours) geometry.setAttribute('color', new THREE.BufferAttribute(colours, 3));
    return geometry;
  });

  return (description) => {
    const { instances, name = '', castShadow = true, receiveShadow = true } = description;
    const geometry = geometryOf(description.geometry);
    const material = materialOf(description.material ?? {});
    material.vertexColors ||= geometry.hasAttribute('color');
    const mesh = instances ? instance(geometry, material, instances.map(matrixOf)) : new THREE.Mesh(geometry, material);
    mesh.position.set(...(description.position ?? [0, 0, 0]));
    mesh.rotation.set(...(description.rotation ?? [0, 0, 0]), 'YXZ');
    mesh.scale.set(...triple(description.scale ?? 1));
    return Object.assign(mesh, { name, castShadow, receiveShadow });
  };
}
