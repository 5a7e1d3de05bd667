import { EngineStore } from '@babylonjs/core/Engines/engineStore.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { createWood } from '../../features/wood/effect.ts';
import type { WoodOptions } from '../../features/wood/options.ts';
import { hostOf } from './host.ts';

/** A stock material that cuts any mesh from a log. It needs no UVs. `scene` defaults to the last one created. */
export function woodMaterial(options?: WoodOptions & { scene?: Scene }): PBRMaterial {
  const scene = options?.scene ?? EngineStore.LastCreatedScene;
  if (!scene) throw new TypeError('woodMaterial: create a scene first.');
  return createWood(hostOf(scene).patcher, options, (name) =>
    Object.assign(new PBRMaterial(name, scene), { metallic: 0, roughness: 1 }),
  );
}
