/** What real materials measure. Values outside these are almost always an authoring mistake. */

export interface ValueRange {
  readonly min: number;
  readonly max: number;
}

/** All linear. Judge a colour by its `luminance`: a real leaf's blue alone is darker than any of these. */
export const VALUE_RANGES: Readonly<
  Record<'dielectricAlbedo' | 'metalF0' | 'dielectricF0' | 'partialMetalness' | 'roughness', ValueRange>
> = {
  /** sRGB 30 to 240: soot to fresh snow. */
  dielectricAlbedo: { min: 0.013, max: 0.871 },
  /** From sRGB 180. */
  metalF0: { min: 0.456, max: 1 },
  /** Water to dense glass. Only gems and semiconductors reflect more. */
  dielectricF0: { min: 0.02, max: 0.08 },
  /** Neither metal nor non-metal, which is real only on the border between the two. */
  partialMetalness: { min: 0.1, max: 0.9 },
  /** Only a true mirror is smoother. */
  roughness: { min: 0.05, max: 1 },
};

export function inRange(value: number, range: ValueRange): boolean {
  return value >= range.min && value <= range.max;
}
