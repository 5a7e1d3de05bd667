/** Sizes by which both the roles and the light solver know the land. */

/** A stooping person fits under this. */
export const HEADROOM_METRES = 1.5;
/** A roof has a few planes. Hills have more triangles than this, */
export const LEAST_ROLLING_TRIANGLES = 64;
/** and rise by more than this share of their width. */
export const LEAST_ROLLING_RELIEF = 1 / 200;
