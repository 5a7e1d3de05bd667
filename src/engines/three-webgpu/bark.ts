import { MeshStandardNodeMaterial } from 'three/webgpu';
import type { BarkRequest } from '../../features/bark/material.ts';
import { createThreeBark, type ThreeBarkOptions } from '../three-common/bark.ts';
import { hostOf, patcher } from './patcher.ts';

/** A stock material whose bark follows the limbs of any mesh. Give a species, a packed set's URL, or options. */
export function barkMaterial(request?: BarkRequest<ThreeBarkOptions>): Promise<MeshStandardNodeMaterial> {
  return createThreeBark(patcher, request, hostOf, (name) => new MeshStandardNodeMaterial({ name }));
}
