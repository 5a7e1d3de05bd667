import { BOOLEAN } from '../../core/options.ts';
import type { SceneFieldOptions } from '../../light/scene-field.ts';
import { checkedCall, QUALITY, type SceneOptions } from '../../scene/feature.ts';
import { SELECTOR, type Selector } from '../../scene/selector.ts';

export interface LightForestOptions extends SceneOptions, SceneFieldOptions {
  /** Brightens shade as an eye would. `false` gives physical values. Default true. */
  adaptation?: boolean;
  /** Draws metallic or mirror-smooth bark and leaves as dielectrics. Default true. */
  repair?: boolean;
  /** Darkens stems where they meet the ground. By default on, unless SSAO or vertex colours do it already. */
  contact?: boolean;
  /** Short for `roles: { leaf }`. */
  leaves?: Selector;
}

export const checkedOptions = (options: LightForestOptions): LightForestOptions =>
  checkedCall('lightForest', options, {
    quality: QUALITY,
    adaptation: BOOLEAN,
    repair: BOOLEAN,
    contact: BOOLEAN,
    leaves: SELECTOR,
    occluders: SELECTOR,
  });
