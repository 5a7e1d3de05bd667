import type { Scene, WebGLRenderer } from 'three';
import { Moss } from '../../features/moss/grow.ts';
import { HangingMoss } from '../../features/moss/hang.ts';
import type { GrowMossOptions, HangMossOptions } from '../../features/moss/options.ts';
import { cardDrawer } from '../three-common/moss.ts';
import { hostForCall, type RendererOptions } from '../three-common/options.ts';
import { hostOf } from './patcher.ts';

export type * from '../../features/moss/public.ts';

/** Puts moss and lichen on a scene's bark, rocks and ground, until `dispose`. */
export async function growMoss(scene: Scene, options: GrowMossOptions & RendererOptions<WebGLRenderer>): Promise<Moss> {
  return Moss.grow(hostForCall('growMoss', 'three', hostOf, scene, options), options);
}

/** Hangs sleeves, beards and ferns on the limbs of the trees near the camera, until `dispose`. */
export async function hangMoss(
  scene: Scene,
  options: HangMossOptions & RendererOptions<WebGLRenderer>,
): Promise<HangingMoss> {
  return HangingMoss.hang(hostForCall('hangMoss', 'three', hostOf, scene, options), options, cardDrawer(scene));
}
