import dracoBinary from '@babylonjs/core/assets/Draco/draco_decoder_gltf.wasm?url';
import dracoWrapper from '@babylonjs/core/assets/Draco/draco_wasm_wrapper_gltf.js?url';
import meshoptDecoder from '@babylonjs/core/assets/meshopt/meshopt_decoder.js?url';
import { LoadAssetContainerAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { DracoDecoder } from '@babylonjs/core/Meshes/Compression/dracoDecoder.js';
import { MeshoptCompression } from '@babylonjs/core/Meshes/Compression/meshoptCompression.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import '@babylonjs/loaders/glTF/2.0/index.js';
import { placementMatrix } from '../maths.ts';
import type { Model } from '../types.ts';
import { nativePlacement, toNative } from './content.ts';

// Babylon would fetch its decoders from a CDN.
const absolute = (url: string) => new URL(url, location.href).href;
DracoDecoder.DefaultConfiguration = { wasmUrl: absolute(dracoWrapper), wasmBinaryUrl: absolute(dracoBinary) };
MeshoptCompression.Configuration = { decoder: { url: absolute(meshoptDecoder) } };

const isBinary = (bytes: Uint8Array) => new TextDecoder().decode(bytes.subarray(0, 4)) === 'glTF';

/** Turns a mesh, with any instances of either kind, into thin instances at each place. */
function plantMesh(mesh: Mesh, places: Matrix[]): void {
  const world = mesh.computeWorldMatrix(true);
  const toLocal = Matrix.Invert(world);
  const copies = mesh.hasThinInstances
    ? mesh.thinInstanceGetWorldMatrices().map((thin) => thin.multiply(world))
    : [mesh, ...mesh.instances].map((copy) => copy.computeWorldMatrix(true));
  const matrices = copies.flatMap((copy) => places.flatMap((place) => [...copy.multiply(place).multiply(toLocal).m]));
  while (mesh.instances.length) mesh.instances[0].dispose(true);
  // Thin instances are stored in the geometry, which nodes may share.
  mesh.makeGeometryUnique();
  mesh.thinInstanceSetBuffer('matrix', Float32Array.from(matrices));
}

export async function addGltf(scene: Scene, source: string | Uint8Array): Promise<Model<AbstractMesh>> {
  const text = typeof source !== 'string' && !isBinary(source) && `data:${new TextDecoder().decode(source)}`;
  const container = await LoadAssetContainerAsync(text || source, scene, {
    pluginExtension: typeof source === 'string' ? undefined : text ? '.gltf' : '.glb',
    // The helper would draw the whole scene a second time for leaves with diffuse transmission.
    pluginOptions: { gltf: { dontUseTransmissionHelper: true } },
  });
  container.addAllToScene();
  const model: Model<AbstractMesh> = {
    meshes: container.meshes.filter((mesh) => mesh.getTotalVertices() > 0),
    bounds: boundsOf(container.meshes[0]),
    plant(placements) {
      const places = placements.map((placement) =>
        Matrix.FromArray(placementMatrix(nativePlacement(scene, placement))),
      );
      model.meshes = model.meshes.filter((mesh) => mesh instanceof Mesh);
      for (const mesh of model.meshes) plantMesh(mesh as Mesh, places);
    },
    remove: () => container.dispose(),
  };
  return model;
}

function boundsOf(root: AbstractMesh): Model<AbstractMesh>['bounds'] {
  const { min, max } = root.getHierarchyBoundingVectors();
  const [left, right] = [min, max]
    .map((corner) => toNative(root.getScene(), corner.asArray())[0])
    .sort((a, b) => a - b);
  return { min: [left, min.y, min.z], max: [right, max.y, max.z] };
}
