import type { Renderer, Scene } from 'three/webgpu';
import { Forest } from '../../features/forest/forest.ts';
import type { LightForestOptions } from '../../features/forest/options.ts';
import { withSky } from '../../scene/sky/follower.ts';
import { hostForCall, type RendererOptions } from '../three-common/options.ts';
import { NodeFog } from './fog.ts';
import { hostOf } from './patcher.ts';
import { skyReader } from './sky.ts';

/** Lights a scene as a forest, and keeps it so until `dispose`. Resolves with the final light in place. */
export async function lightForest(
  scene: Scene,
  options: LightForestOptions & RendererOptions<Renderer>,
): Promise<Forest> {
  const host = withSky(hostForCall('lightForest', 'three-webgpu', hostOf, scene, options), skyReader);
  return Forest.light(host, options, () => new NodeFog(host));
}
