export const TIERS = ['low', 'medium', 'high'] as const;
export type Tier = (typeof TIERS)[number];

const FAST_GPU = /\bRTX\b|Radeon (RX|Pro)|Arc\S* [AB]\d|Apple M\d+ (Pro|Max|Ultra)/i;
const SCANT_GIGABYTES = 2;

/** `low` on phones, tablets and machines short of memory, `high` on a recent discrete GPU, and `medium` otherwise. */
export function tierOfDevice(gpuName: () => string): Tier {
  const gigabytes = (globalThis.navigator as { deviceMemory?: number } | undefined)?.deviceMemory ?? Infinity;
  if (gigabytes <= SCANT_GIGABYTES || globalThis.matchMedia?.('(pointer: coarse)').matches) return 'low';
  return FAST_GPU.test(gpuName()) ? 'high' : 'medium';
}
