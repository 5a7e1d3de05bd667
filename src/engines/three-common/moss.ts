import {
  BufferGeometry,
  DoubleSide,
  Float32BufferAttribute,
  InstancedBufferAttribute,
  InstancedMesh,
  MeshStandardMaterial,
  type Scene,
} from 'three';
import type { CreateCardDrawer } from '../../features/moss/hang.ts';
import type { DataTexture } from '../../core/texture.ts';
import { textures } from './textures.ts';

export function cardDrawer(scene: Scene): CreateCardDrawer {
  return (name, atlas, alphaTest) => {
    const held: DataTexture[] = [];
    const meshes: InstancedMesh[] = [];
    const material = new MeshStandardMaterial({
      name,
      map: textures.bind(held, 0, atlas),
      alphaTest,
      side: DoubleSide,
    });
    return {
      material,
      addMesh(meshName, { positions, normals, uvs, indices }, matrices) {
        const geometry = new BufferGeometry()
          .setAttribute('position', new Float32BufferAttribute(positions, 3))
          .setAttribute('normal', new Float32BufferAttribute(normals, 3))
          .setAttribute('uv', new Float32BufferAttribute(uvs, 2))
          .setIndex(indices);
        const mesh = new InstancedMesh(geometry, material, 0);
        mesh.instanceMatrix = new InstancedBufferAttribute(matrices, 16);
        // The matrices are in the world, wherever the scene itself has been put.
        Object.assign(mesh, {
          name: meshName,
          matrixWorldAutoUpdate: false,
          frustumCulled: false,
          receiveShadow: true,
          raycast() {},
        });
        scene.add(mesh);
        meshes.push(mesh);
        const show = (count: number): void => {
          Object.assign(mesh, { count, visible: count > 0 });
          mesh.instanceMatrix.needsUpdate = true;
        };
        return { mesh, show };
      },
      dispose() {
        for (const mesh of meshes) {
          mesh.removeFromParent().dispose();
          mesh.geometry.dispose();
        }
        material.dispose();
        textures.release(held);
      },
    };
  };
}
