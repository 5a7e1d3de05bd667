export type Tier = 'low' | 'medium' | 'high';

export interface FieldQuality {
  /** Cells along each side of every level. */
  columns: number;
  /** Cell of the level that holds whole trees about the focus. The level on the ground has cells half as wide. */
  cellMetres: number;
  /** Layers of the level on the ground. */
  nearLayers: number;
  /** Above this count, layers get thicker. */
  maxLayers: number;
  /** Sweeps within each of the sky's 32 patches. */
  raysPerPatch: number;
  /** Sweeps of scattered light in each of four rings. */
  scatterAzimuths: number;
}

export const FIELD_TIERS: Record<Tier, FieldQuality> = {
  low: { columns: 48, cellMetres: 1.5, nearLayers: 8, maxLayers: 20, raysPerPatch: 2, scatterAzimuths: 4 },
  medium: { columns: 80, cellMetres: 1, nearLayers: 12, maxLayers: 32, raysPerPatch: 3, scatterAzimuths: 6 },
  high: { columns: 128, cellMetres: 0.7, nearLayers: 16, maxLayers: 48, raysPerPatch: 4, scatterAzimuths: 8 },
};
