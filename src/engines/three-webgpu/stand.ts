import * as tsl from 'three/tsl';
import type { NodeBuilder, Renderer, Scene } from 'three/webgpu';
import type { Effect } from '../../patch/effect.ts';
import { Patch } from '../../patch/patch.ts';
import type { PlantForestOptions } from '../../features/stand/options.ts';
import { Stand } from '../../features/stand/stand.ts';
import type { ThreeHost } from '../three-common/host.ts';
import { hostForCall, type RendererOptions } from '../three-common/options.ts';
import { threeStandEngine } from '../three-common/stand.ts';
import { hostOf } from './patcher.ts';
import { StageBuilder, type Binder, type Loose } from './stages.ts';

export type * from '../../features/stand/public.ts';

/** Shadow maps take only a position node from a material, so the vertex stage is given to them as one. */
function swayInShadows(host: ThreeHost<Renderer>, material: Loose, effect: Effect): () => void {
  const patch = new Patch([effect]);
  const binder = { bind: () => (patch.update(host.context), patch) } as unknown as Binder;
  const before = material.castShadowPositionNode;
  const node = (tsl as Loose).Fn((builder: NodeBuilder) => {
    const own = before ?? material.positionNode;
    if (own) tsl.positionLocal.assign(own);
    // softSun's copy of the material runs the whole patch itself.
    if ('isShadowPassMaterial' in builder.material!) new StageBuilder(patch, builder, binder, material).vertex();
    return tsl.positionLocal;
  })();
  Object.assign(material, { castShadowPositionNode: node, needsUpdate: true });
  return () => {
    Object.assign(material, { castShadowPositionNode: before, needsUpdate: true });
    if (before === undefined) delete material.castShadowPositionNode;
  };
}

/** Draws a forest of any size about the camera, until `dispose`. */
export async function plantForest(
  scene: Scene,
  options: PlantForestOptions & RendererOptions<Renderer>,
): Promise<Stand> {
  const host = hostForCall('plantForest', 'three-webgpu', hostOf, scene, options);
  await host.renderer.init();
  return Stand.plant(
    threeStandEngine(host, (material, effect) => swayInShadows(host, material, effect)),
    options,
  );
}
