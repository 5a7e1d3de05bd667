import type { LiveFieldOptions } from '../../light/live.ts';
import type { FieldScene } from '../../light/scene.ts';
import { FIELD_TIERS, type Tier } from '../../light/tiers.ts';
import type { Selector } from '../../scene/selector.ts';

export interface LightForestOptions
  extends Omit<FieldScene, 'occluders'>, Pick<LiveFieldOptions, 'workerUrl' | 'signal' | 'onProgress' | 'baked'> {
  /** How fine the light field is. Default `medium`. */
  quality?: Tier;
  /** Brightens shade as an eye would. `false` gives physical values. Default true. */
  adaptation?: boolean;
  /** Draws metallic or mirror-smooth bark and leaves as dielectrics. Default true. */
  repair?: boolean;
  /** Darkens stems where they meet the ground. By default on, unless SSAO or vertex colours do it already. */
  contact?: boolean;
  /** Leaves that were not recognised. A function may also answer `false` for what is no leaf. */
  leaves?: Selector;
  /** All that blocks light, in place of the default choice. */
  occluders?: Selector;
}

export function checkOptions(options: LightForestOptions): void {
  const { quality = 'medium' } = options;
  if (!Object.hasOwn(FIELD_TIERS, quality)) {
    throw new RangeError(`lightForest: quality must be "low", "medium" or "high", not "${quality}".`);
  }
  for (const name of ['adaptation', 'repair', 'contact'] as const) {
    if (typeof (options[name] ?? true) !== 'boolean')
      throw new TypeError(`lightForest: ${name} must be true or false.`);
  }
  options.signal?.throwIfAborted();
}
