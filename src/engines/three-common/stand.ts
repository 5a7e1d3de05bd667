/** A stand's meshes, as far as three's two renderers draw them alike. */
import * as THREE from 'three';
import { remember } from '../../core/remember.ts';
import type { DrawnMesh, MeshRequest, StandEngine } from '../../features/stand/engine.ts';
import type { Shape } from '../../features/stand/shape.ts';
import { floats, readGeometry } from './geometry.ts';
import type { AnyRenderer, ThreeHost } from './host.ts';
import { litKind } from './materials.ts';

type Engine = StandEngine<THREE.Mesh, THREE.Material>;

const NOT_COPIED = /^(og[A-Z]|skin)/;
const geometries = new WeakMap<Shape, THREE.BufferGeometry>();

function createGeometry({ attributes, indices, simplified }: Shape): THREE.BufferGeometry {
  const geometry = new THREE.BufferGeometry().setIndex(new THREE.BufferAttribute(indices, 1));
  for (const [name, { size, values }] of Object.entries(attributes))
    geometry.setAttribute(name, new THREE.BufferAttribute(values, size));
  geometry.boundingSphere = new THREE.Sphere();
  if (simplified) readGeometry(geometry).simplified = simplified;
  return geometry;
}

/** three has no mesh that only casts, so this one draws no instances for anything but a shadow map. */
function castOnly(mesh: THREE.InstancedMesh): void {
  // WebGPURenderer draws a shadow map in the middle of the first draw that reads it, which may be this mesh's own.
  const counts: number[] = [];
  mesh.castShadow = true;
  mesh.onBeforeRender = (_renderer, scene) => {
    counts.push(mesh.count);
    mesh.count = scene.overrideMaterial && 'isShadowPassMaterial' in scene.overrideMaterial ? counts[0] : 0;
  };
  mesh.onAfterRender = () => void (mesh.count = counts.pop()!);
}

function addMesh(scene: THREE.Scene, { name, shape, material, like, pass, order }: MeshRequest): DrawnMesh {
  const mesh = new THREE.InstancedMesh(remember(geometries, shape, createGeometry), material as THREE.Material, 0);
  // Its matrices are in the world, wherever the scene itself has been put. It is drawn before the user's own meshes.
  Object.assign(mesh, {
    name,
    matrixAutoUpdate: false,
    matrixWorldAutoUpdate: false,
    frustumCulled: false,
    receiveShadow: true,
    renderOrder: order - 1,
    boundingSphere: new THREE.Sphere(),
    raycast() {},
  });
  if (like) mesh.layers.mask = (like as THREE.Mesh).layers.mask;
  if (pass === 'shadow') castOnly(mesh);
  scene.add(mesh);
  return {
    mesh,
    show(matrices, count, anchor) {
      if (mesh.instanceMatrix.array !== matrices) {
        mesh.dispose();
        mesh.instanceMatrix = new THREE.InstancedBufferAttribute(matrices, 16);
      }
      mesh.count = count;
      mesh.visible = count > 0;
      mesh.matrixWorld.setPosition(anchor[0], anchor[1], anchor[2]);
      mesh.instanceMatrix.clearUpdateRanges();
      if (count) mesh.instanceMatrix.addUpdateRange(0, 16 * count);
      mesh.instanceMatrix.needsUpdate = true;
    },
    dispose() {
      mesh.removeFromParent().dispose();
      mesh.geometry.dispose();
    },
  };
}

function impostorMaterial(name: string, like: THREE.Material): ReturnType<Engine['impostorMaterial']> {
  const map = Object.assign(new THREE.DataTexture(new Uint8Array(4).fill(255)), { needsUpdate: true });
  const {
    specularIntensity,
    envMap = null,
    envMapIntensity = 1,
    fog = true,
  } = like as Partial<THREE.MeshPhysicalMaterial>;
  const shared = { name, map, alphaTest: 0.5, side: THREE.DoubleSide, envMap, fog };
  const material =
    litKind(like) !== 'Standard'
      ? new THREE.MeshLambertMaterial(shared)
      : (specularIntensity ?? 1) === 1
        ? new THREE.MeshStandardMaterial({ ...shared, envMapIntensity })
        : new THREE.MeshPhysicalMaterial({ ...shared, envMapIntensity, specularIntensity });
  return { material, dispose: () => (material.dispose(), map.dispose()) };
}

export function threeStandEngine(host: ThreeHost<AnyRenderer>, swayInShadows: Engine['swayInShadows']): Engine {
  return {
    host,
    swayInShadows,
    impostorMaterial,
    addMesh: (request) => addMesh(host.scene, request),
    readNode(node: THREE.Object3D) {
      if (!node?.isObject3D) return undefined;
      node.updateWorldMatrix(true, true);
      const meshes = (node.getObjectsByProperty('isMesh', true) as THREE.Mesh[]).filter(
        (mesh) => !('isLOD' in (mesh.parent ?? {})) || (mesh.parent as THREE.LOD).levels[0].object === mesh,
      );
      return {
        origin: node.getWorldPosition(new THREE.Vector3()).toArray(),
        drawables: meshes.flatMap((mesh) =>
          [mesh.material].flat().map((material): [THREE.Mesh, THREE.Material] => [mesh, material]),
        ),
      };
    },
    readAttributes: ({ geometry }) =>
      Object.fromEntries(
        Object.entries(geometry.attributes)
          .filter(([name, attribute]) => !NOT_COPIED.test(name) && !('isInstancedBufferAttribute' in attribute))
          .map(([name, attribute]) => [
            name,
            { size: attribute.itemSize, values: floats(attribute, attribute.itemSize) },
          ]),
      ),
    hide(mesh) {
      const { visible } = mesh;
      mesh.visible = false;
      return () => void (mesh.visible = visible);
    },
  };
}
