import { cloudAmbient, cloudSunlight } from '../../generated/weather/cloud.ts';
import type { Effect } from '../../patch/effect.ts';

/** Moves light from the sun to the sky as `weather.overcast` rises. */
export const cloudEffect: Effect = { kind: 'cloud', steps: { sun: [cloudSunlight], ambient: [cloudAmbient] } };
