import { wetSurface } from '../../generated/weather/wet.ts';
import type { Effect } from '../../patch/effect.ts';

/** Makes a material follow `weather.wetness`. It needs no texture, and changes nothing when dry. */
export const wetEffect: Effect = { kind: 'wet', steps: { surface: [wetSurface] } };
