/** Tells a shader which triangles are foliage, in a material that covers wood too. */
import type { Look } from '../../core/part.ts';
import { remember } from '../../core/remember.ts';
import { soon } from '../../core/slices.ts';
import { guessFoliage } from '../../generated/light/leaf.ts';
import type { Effect } from '../../patch/effect.ts';
import { findingFoliage } from '../roles/foliage.ts';

const effects = new WeakMap<Look, Effect>();

/** The same for every feature that asks, so that each geometry is parted once. */
export const foliageEffect = (look: Look): Effect =>
  remember(effects, look, () => ({
    kind: 'foliage',
    steps: {},
    foliage: (geometry) => soon(findingFoliage(geometry, look)),
    fallback: { kind: 'foliage', steps: { surface: [guessFoliage] } },
  }));
