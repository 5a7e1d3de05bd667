/** What the wood functions take and give, and the field that they share. */
import { log2, max, sampleLevel, type Texture2D, type Vec2, type Vec3, type Vec4 } from '../gpu.ts';

/** A species under a finish, as src/features/wood/timber.ts works it out. Lengths are metres; a `Tint` multiplies colour. */
export interface Timber {
  early: Vec3;
  ringWidth: number;
  late: Vec3;
  unevenness: number;
  sapTint: Vec3;
  sapwood: number;
  poreTint: Vec3;
  /** The side of one texel of the field, where it draws pores. */
  poreTexel: number;
  rayTint: Vec3;
  rays: number;
  knotTint: Vec3;
  knots: number;
  /** Where the finish has worn off. */
  bareTint: Vec3;
  wear: number;
  /** Stops of red, green and blue that a streak of colour adds. */
  streak: Vec3;
  waviness: number;
  /** Where in the year latewood starts, and where it is complete. */
  lateRamp: Vec2;
  /** The size of the field, round and along the trunk, where it draws rays. */
  rayTile: Vec2;
  poreBand: number;
  /** Scattered pores at the start and at the end of the year. */
  scatter: Vec2;
  flames: number;
  fibres: number;
  curl: number;
  roughness: number;
  /** 1 where the finish leaves the pores open, 0 where it fills them level. */
  openness: number;
  /** Metres by which latewood stands proud. */
  ridges: number;
  endDarkening: number;
  sawMarks: number;
  checks: number;
  lustre: number;
}

/** One pixel's patch of a cut face. */
export interface WoodPatch {
  /** In log space, with its changes to the next pixel each way. */
  position: Vec3;
  stepX: Vec3;
  stepY: Vec3;
  /** `varyingA.w`. */
  log: number;
  /** Metres to the nearest edge of the board. */
  edge: number;
}

export interface WoodCut {
  albedo: Vec3;
  roughness: number;
  /** The gradient of the surface's height, in log space. */
  slope: Vec3;
  lustre: number;
  /** The way the cells run, in log space. */
  fibre: Vec3;
}

export const FIELD_SIZE = 1024;
/** Texels between rows of large pores. */
export const PORE_ROW = 16;

/**
 * The field holds large pores in red, scattered pores in green, rays in blue and noise in alpha. This reads it at the
 * level where a texel covers the pixel, whose size in `uv` is `span`, and so fades each layer to its own mean.
 */
export function readWoodField(field: Texture2D, uv: Vec2, span: Vec2): Vec4 {
  return sampleLevel(field, uv, log2(max(max(span.x, span.y) * FIELD_SIZE, 1)));
}
