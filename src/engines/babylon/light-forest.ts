import type { Scene } from '@babylonjs/core/scene.js';
import { Forest } from '../../features/forest/forest.ts';
import type { LightForestOptions } from '../../features/forest/options.ts';
import { withSky } from '../../scene/sky/follower.ts';
import { fogOf } from './fog.ts';
import { hostForCall } from './host.ts';
import { skyReader } from './sky.ts';

/** Lights a scene as a forest, and keeps it so until `dispose`. Resolves with the final light in place. */
export async function lightForest(scene: Scene, options: LightForestOptions = {}): Promise<Forest> {
  return Forest.light(withSky(hostForCall('lightForest', scene), skyReader), options, (beforeClear) =>
    fogOf(scene, beforeClear),
  );
}
