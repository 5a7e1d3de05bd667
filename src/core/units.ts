/** The tallest tree is 116 m. */
export const TALLEST_PLANT_METRES = 150;

/** A scene whose plants are taller than any tree is in centimetres. */
export const guessMetresPerUnit = (plantHeightUnits: number): number =>
  plantHeightUnits > TALLEST_PLANT_METRES ? 0.01 : 1;
