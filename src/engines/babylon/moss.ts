import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { Moss } from '../../features/moss/grow.ts';
import { HangingMoss, type CreateCardDrawer } from '../../features/moss/hang.ts';
import type { GrowMossOptions, HangMossOptions } from '../../features/moss/options.ts';
import type { DataTexture } from '../../core/texture.ts';
import { hostForCall, type BabylonHost } from './host.ts';
import { refilled } from './refilled.ts';

export type * from '../../features/moss/public.ts';

function cardDrawer({ scene, textures }: BabylonHost): CreateCardDrawer {
  return (name, atlas, alphaCutOff) => {
    const held: DataTexture[] = [];
    const meshes: Mesh[] = [];
    const material = Object.assign(new PBRMaterial(name, scene), {
      albedoTexture: Object.assign(textures.bind(held, 0, atlas), { hasAlpha: true }),
      transparencyMode: PBRMaterial.MATERIAL_ALPHATEST,
      alphaCutOff,
      metallic: 0,
      roughness: 1,
      backFaceCulling: false,
    });
    material.ambientColor.set(1, 1, 1);
    return {
      material,
      addMesh(meshName, shape, matrices) {
        const mesh = new Mesh(meshName, scene);
        Object.assign(new VertexData(), shape).applyToMesh(mesh);
        const fill = refilled(mesh, material);
        fill(matrices, 0);
        meshes.push(mesh);
        return { mesh, show: (count) => fill(matrices, count) };
      },
      dispose() {
        for (const mesh of meshes) mesh.dispose();
        material.dispose();
        textures.release(held);
      },
    };
  };
}

/** Puts moss and lichen on a scene's bark, rocks and ground, until `dispose`. */
export async function growMoss(scene: Scene, options: GrowMossOptions = {}): Promise<Moss> {
  return Moss.grow(hostForCall('growMoss', scene), options);
}

/** Hangs sleeves, beards and ferns on the limbs of the trees near the camera, until `dispose`. */
export async function hangMoss(scene: Scene, options: HangMossOptions = {}): Promise<HangingMoss> {
  const host = hostForCall('hangMoss', scene);
  return HangingMoss.hang(host, options, cardDrawer(host));
}
