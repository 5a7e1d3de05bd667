/** What softSun asks of a mesh or a light, on either of three's renderers. */
import type * as THREE from 'three';
import type { SunEngine } from '../../features/sun/engine.ts';
import { hashInput } from '../pose.ts';
import { isShown, versionOf } from './geometry.ts';
import type { AnyRenderer, ThreeHost } from './host.ts';
import { ThreeMaps, type MapRenderer } from './shadow-maps.ts';

/** A shader material moves vertices by what its vertex shader reads. Of any other that does, nothing is known. */
function hashShaping(hash: number, material: THREE.Material, isDisplaced: boolean): number {
  if (!isDisplaced) return hash;
  if (!('isShaderMaterial' in material)) return NaN;
  const { uniforms, vertexShader } = material as THREE.ShaderMaterial;
  for (const name in uniforms) if (vertexShader.includes(name)) hash = hashInput(hash, uniforms[name].value);
  return hash;
}

/** `movesVertices` says whether a material's own code does. */
export function threeSunEngine(
  host: ThreeHost<AnyRenderer>,
  createRenderer: () => MapRenderer,
  movesVertices: (material: THREE.Material, mesh: THREE.Mesh) => boolean,
): SunEngine<THREE.Mesh> {
  const displaces = (material: THREE.Material, mesh: THREE.Mesh): boolean =>
    !!(material as THREE.MeshStandardMaterial).displacementMap || movesVertices(material, mesh);
  return {
    host,
    createMaps: (size, tiles) => new ThreeMaps(host, createRenderer(), size, tiles),
    isShown,
    poseOf(mesh) {
      const { geometry, material, skeleton, morphTargetInfluences, morphTexture } = mesh as THREE.SkinnedMesh &
        THREE.InstancedMesh;
      let hash = hashInput(hashInput(0, morphTargetInfluences), morphTexture);
      for (const bone of skeleton?.bones ?? []) hash = hashInput(hash, bone.matrixWorld.elements);
      if ('isInstancedBufferGeometry' in geometry) {
        hash = hashInput(hash, (geometry as THREE.InstancedBufferGeometry).instanceCount);
        for (const name in geometry.attributes) hash = hashInput(hash, versionOf(geometry.attributes[name]));
      }
      if (!Array.isArray(material)) return hashShaping(hash, material, displaces(material, mesh));
      for (const each of material) if (each) hash = hashShaping(hash, each, displaces(each, mesh));
      return hash;
    },
    readsOwnShadow: (mesh, material) =>
      mesh.receiveShadow && ('isShadowMaterial' in material || !!(material as THREE.ShaderMaterial).lights),
    deforms(mesh) {
      const { geometry, material } = mesh;
      if ('isSkinnedMesh' in mesh || 'isInstancedBufferGeometry' in geometry || geometry.morphAttributes.position)
        return true;
      if (!Array.isArray(material)) return displaces(material, mesh);
      for (let i = 0; i < material.length; i++) if (material[i] && displaces(material[i], mesh)) return true;
      return false;
    },
    setOwnShadow(light: THREE.Light, on) {
      const was = light.castShadow;
      light.castShadow = on;
      return was;
    },
  };
}
