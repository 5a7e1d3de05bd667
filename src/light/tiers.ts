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
  /** Rings of directions for scattered light, above the horizon. They hold 4, 8, 12 and so on. */
  scatterRings: number;
}

export const FIELD_TIERS: Record<Tier, FieldQuality> = {
  low: { columns: 48, cellMetres: 0.6, layers: 18, raysPerPatch: 2, scatterRings: 2 },
  medium: { columns: 68, cellMetres: 0.4, layers: 27, raysPerPatch: 3, scatterRings: 2 },
  high: { columns: 112, cellMetres: 0.3, layers: 44, raysPerPatch: 6, scatterRings: 3 },
};

export function qualityOf(tier: Tier = 'medium'): FieldQuality {
  if (!Object.hasOwn(FIELD_TIERS, tier))
    throw new Error(`oldgrowth: the tier must be low, medium or high, not ${tier}.`);
  return FIELD_TIERS[tier];
}

/** Columns that a live texture has beyond a level's own, along each side: about as many as a window moves at a time. */
export const spareColumns = (columns: number): number => Math.ceil(columns / 10) + 1;
