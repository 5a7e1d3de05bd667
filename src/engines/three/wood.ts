import { MeshStandardMaterial } from 'three';
import { createWood } from '../../features/wood/effect.ts';
import type { WoodOptions } from '../../features/wood/options.ts';
import { patcher } from './patcher.ts';

/** A stock material that cuts any mesh from a log. It needs no UVs. */
export function woodMaterial(options?: WoodOptions): MeshStandardMaterial {
  return createWood(patcher, options, (name) => new MeshStandardMaterial({ name }));
}
