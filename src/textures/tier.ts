import { tierOfDevice, type Tier } from '../core/tier.ts';
import { gpuName } from './passes.ts';

/** For a material, which is made before it is in any scene. */
export const automaticTier = (): Tier => tierOfDevice(gpuName);
