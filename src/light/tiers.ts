import type { Tier } from '../core/tier.ts';

export interface FieldQuality {
  /** Cells along each side of every level. */
  columns: number;
  /** Width of the finest level's cells. Each further level's are at least twice as wide. */
  cellMetres: number;
  /** Layers of a level, at most. */
  layers: number;
  /** Sweeps within each of the sky's 32 patches. */
  raysPerPatch: number;
  /** Sweeps of scattered light in each of four rings. */
  scatterAzimuths: number;
}

export const FIELD_TIERS: Record<Tier, FieldQuality> = {
  low: { columns: 48, cellMetres: 0.6, layers: 18, raysPerPatch: 2, scatterAzimuths: 4 },
  medium: { columns: 68, cellMetres: 0.4, layers: 27, raysPerPatch: 3, scatterAzimuths: 5 },
  high: { columns: 112, cellMetres: 0.3, layers: 44, raysPerPatch: 6, scatterAzimuths: 8 },
};

export function qualityOf(tier: Tier = 'medium'): FieldQuality {
  if (!Object.hasOwn(FIELD_TIERS, tier))
    throw new Error(`oldgrowth: the tier must be low, medium or high, not ${tier}.`);
  return FIELD_TIERS[tier];
}
