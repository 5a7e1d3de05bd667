import { cloudAmbient, cloudSunlight } from '../generated/cloud.ts';
import type { Effect } from '../patch/effect.ts';

/** Moves light from the sun to the sky as `weather.overcast` rises. */
export const cloudEffect: Effect = { kind: 'cloud', steps: { sun: [cloudSunlight], ambient: [cloudAmbient] } };
