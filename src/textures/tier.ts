import type { Tier } from '../light/tiers.ts';
import { gpuName } from './passes.ts';

const FAST_GPU = /\bRTX\b|Radeon (RX|Pro)|Arc\S* [AB]\d|Apple M\d+ (Pro|Max|Ultra)/i;

/** `low` on phones, tablets and machines short of memory, `high` on a recent discrete GPU, and `medium` otherwise. */
export function automaticTier(): Tier {
  const gigabytes = (navigator as { deviceMemory?: number }).deviceMemory ?? Infinity;
  if (gigabytes <= 2 || globalThis.matchMedia?.('(pointer: coarse)').matches) return 'low';
  return FAST_GPU.test(gpuName()) ? 'high' : 'medium';
}
