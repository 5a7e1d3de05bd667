import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import type { GltfOptions, Model } from '../types.ts';
import { instance, matrixOf } from './content.ts';
import type { ThreeRenderer } from './stage.ts';

const NO_GLOSS = 'has specular-glossiness materials, which three cannot read. Convert it with "npx oldgrowth fix"';

function worldMatrices(mesh: THREE.Mesh): THREE.Matrix4[] {
  if (!(mesh instanceof THREE.InstancedMesh)) return [mesh.matrixWorld];
  return Array.from({ length: mesh.count }, (_, i) =>
    new THREE.Matrix4().fromArray(mesh.instanceMatrix.array, 16 * i).premultiply(mesh.matrixWorld),
  );
}

export async function addGltf(
  scene: THREE.Scene,
  renderer: ThreeRenderer,
  source: string | Uint8Array,
  { castShadow = true, receiveShadow = true }: GltfOptions,
): Promise<Model<THREE.Mesh>> {
  const draco = new DRACOLoader();
  const ktx2 = new KTX2Loader().detectSupport(renderer);
  const loader = new GLTFLoader().setDRACOLoader(draco).setKTX2Loader(ktx2).setMeshoptDecoder(MeshoptDecoder);
  const loading = typeof source === 'string' ? loader.loadAsync(source) : loader.parseAsync(source.slice().buffer, '');
  const gltf = await loading.finally(() => [draco, ktx2].forEach((decoder) => decoder.dispose()));

  const root = new THREE.Group().add(gltf.scene);
  const meshes = root.getObjectsByProperty('isMesh', true) as THREE.Mesh[];
  for (const mesh of meshes) Object.assign(mesh, { castShadow, receiveShadow });
  root.updateMatrixWorld();
  const { min, max } = new THREE.Box3().setFromObject(root);
  scene.add(root);
  return {
    meshes,
    bounds: { min: min.toArray(), max: max.toArray() },
    problem: gltf.parser.json.extensionsUsed?.includes('KHR_materials_pbrSpecularGlossiness') ? NO_GLOSS : undefined,
    plant(placements) {
      const places = placements.map(matrixOf);
      meshes.forEach((mesh, i) => {
        const matrices = worldMatrices(mesh).flatMap((own) => places.map((place) => place.clone().multiply(own)));
        meshes[i] = instance(mesh.geometry, mesh.material, matrices);
        Object.assign(meshes[i], { name: mesh.name, castShadow, receiveShadow });
      });
      root.clear().add(...meshes);
    },
    remove() {
      root.removeFromParent();
      for (const mesh of meshes) mesh.geometry.dispose();
    },
  };
}
