import type { WebGLRenderer, Scene } from 'three';
import { Forest } from '../../features/forest/forest.ts';
import type { LightForestOptions } from '../../features/forest/options.ts';
import { withSky } from '../../scene/sky/follower.ts';
import { ThreeFog } from '../three-common/fog.ts';
import { hostForCall, type RendererOptions } from '../three-common/options.ts';
import { hostOf } from './patcher.ts';
import { skyReader } from './sky.ts';

/** Lights a scene as a forest, and keeps it so until `dispose`. Resolves with the final light in place. */
export async function lightForest(
  scene: Scene,
  options: LightForestOptions & RendererOptions<WebGLRenderer>,
): Promise<Forest> {
  const host = withSky(hostForCall('lightForest', 'three', hostOf, scene, options), skyReader);
  return Forest.light(host, options, () => new ThreeFog(host));
}
