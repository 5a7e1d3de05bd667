/** The colours that plants have. All take linear RGB. */

/** Yellow-green leaves have as much red as green. Yellow and gold have a tenth more. */
const LEAST_GREEN_OVER_RED = 0.95;
/** Olive has more red still. It is darker than straw or brass, and has less blue than any bark of its hue. */
const [LEAST_OLIVE_GREEN_OVER_RED, LEAST_OLIVE_GREEN_OVER_BLUE, MOST_OLIVE_RED] = [0.8, 2.5, 0.5];
/** Teal crowns have nearly as much blue as green. Grey and cyan have more. */
const LEAST_GREEN_OVER_BLUE = 1.15;
/** Under this, a warm colour is a grey. */
const LEAST_RED_OVER_BLUE = 1.25;
/** How far green lies from blue towards red. Redwood has a tenth; red paint, pink and wine have none. */
const LEAST_BROWN_HUE = 0.06;

export const isGreen = (r: number, g: number, b: number): boolean =>
  (g > LEAST_GREEN_OVER_RED * r && g > LEAST_GREEN_OVER_BLUE * b) ||
  (g > LEAST_OLIVE_GREEN_OVER_RED * r && g > LEAST_OLIVE_GREEN_OVER_BLUE * b && r < MOST_OLIVE_RED);

/** From red-brown to straw, however bright. */
export const isBrown = (r: number, g: number, b: number): boolean =>
  !isGreen(r, g, b) && r > LEAST_RED_OVER_BLUE * b && g - b > LEAST_BROWN_HUE * (r - b);

export const luminanceOf = (r: number, g: number, b: number): number => 0.2126 * r + 0.7152 * g + 0.0722 * b;

/** 0 for a grey, and 1 for a pure hue. */
export const saturationOf = (r: number, g: number, b: number): number => 1 - Math.min(r, g, b) / Math.max(r, g, b) || 0;

/** Bark is darker than this in its brightest channel, unless it is pale. */
const LEAST_VIVID_CHANNEL = 0.35;
/** Orange and yellow leaves have almost no blue. Even a cartoon's bark has a fifth as much as red. */
const LEAST_AUTUMN_SATURATION = 0.88;
/** Pink blossom is paler than autumn leaves, but no bark has its hue. */
const LEAST_BLOSSOM_SATURATION = 0.3;

/** Autumn leaves or blossom, if it is not green. */
export const isVivid = (r: number, g: number, b: number): boolean =>
  Math.max(r, g, b) > LEAST_VIVID_CHANNEL &&
  saturationOf(r, g, b) > (isBrown(r, g, b) ? LEAST_AUTUMN_SATURATION : LEAST_BLOSSOM_SATURATION);
