import type { Vec3 } from '../gpu.ts';

/** One material's moss. */
export interface MossHabit {
  /** The mean albedo of healthy moss. */
  color: Vec3;
  /** Scales all growth. 0 is none. */
  vigor: number;
  /** Level unit vector towards where the rain comes from. */
  rainSide: Vec3;
  /** Metres above the root by which growth has half died away. */
  bandMetres: number;
  /** Moves the patches, in metres. */
  shift: Vec3;
  /** The share of growth that is left far above the band. */
  aloft: number;
  lichen: number;
  /** 1 ÷ the mean luminance of the material's colour map, whose dark parts are crevices. 0 where it has none. */
  inverseLuminance: number;
  metresPerUnit: number;
  /** About the width of a large patch. */
  patchMetres: number;
}
