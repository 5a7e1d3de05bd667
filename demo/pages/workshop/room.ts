import type { WoodOptions } from '../../../src/features/wood/options.ts';
import { smoothstep } from '../../../src/shading/gpu.ts';
import type { MeshDescription, Stage, Vec3 } from '../../stage/index.ts';

/** Towards the middle of the window. */
export const TO_WINDOW: Vec3 = [0.76, 0.56, 0.3];

/** A dim room with one bright window. A plain grey dome would hide how roughness follows the grain. */
export function roomLight([x, y, z]: Vec3): Vec3 {
  const aside = Math.abs(Math.atan2(x * TO_WINDOW[2] - z * TO_WINDOW[0], x * TO_WINDOW[0] + z * TO_WINDOW[2]));
  const pane = (1 - smoothstep(0.38, 0.46, aside)) * (1 - smoothstep(0.2, 0.27, Math.abs(y - 0.5)));
  const wall = 0.3 + 0.14 * y;
  return [wall + 4.6 * pane, 0.97 * wall + 4.9 * pane, 0.93 * wall + 5.3 * pane];
}

type Wooden = { material: unknown };

/** The same calls on every engine. Babylon's materials belong to a scene, and three ignores the option. */
export async function joiner(stage: Stage) {
  const { woodMaterial } = (await stage.oldgrowth) as unknown as { woodMaterial(options: object): { dispose(): void } };
  return {
    wood: (options: WoodOptions = {}) => woodMaterial({ ...options, scene: stage.scene }),
    add: (description: MeshDescription, material: object) =>
      Object.assign(stage.add(description) as Wooden, { material }),
  };
}
