import { between, BOOLEAN, type Rule } from '../../core/options.ts';
import type { SceneFieldOptions } from '../../light/scene-field.ts';
import { checkedCall, QUALITY, type SceneOptions } from '../../scene/feature.ts';
import { SELECTOR, type Selector } from '../../scene/selector.ts';

export interface LightForestOptions extends SceneOptions, SceneFieldOptions {
  /** Brightens shade as an eye would. `false` gives physical values. Default true. */
  adaptation?: boolean;
  /** Stops added to the adapted shade, from −8 to 8. It is never darker than its physical value. Default 0. */
  shade?: number;
  /** `false` leaves the engine's fog and background alone. Default true. */
  fog?: boolean;
  /** Draws metallic or mirror-smooth bark and leaves as dielectrics. Default true. */
  repair?: boolean;
  /** Darkens stems where they meet the ground. By default on, unless SSAO or vertex colours do it already. */
  contact?: boolean;
  /** Short for `roles: { leaf }`. */
  leaves?: Selector;
}

export const SHADE: Rule = /* @__PURE__ */ between(-8, 8, 'stops');

export const checkedOptions = (options: LightForestOptions): LightForestOptions =>
  checkedCall('lightForest', options, {
    quality: QUALITY,
    adaptation: BOOLEAN,
    shade: SHADE,
    fog: BOOLEAN,
    repair: BOOLEAN,
    contact: BOOLEAN,
    leaves: SELECTOR,
    occluders: SELECTOR,
  });
