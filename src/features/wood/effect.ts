import { barkMapping } from '../../generated/bark/mapping.ts';
import { generatedBark, stainedBark } from '../../generated/bark/bark.ts';
import { barkedFace, barkedSurface, logPoint } from '../../generated/wood/bark.ts';
import { woodVertex } from '../../generated/wood/board.ts';
import { woodAmbient, woodFace, woodLamp, woodSunlight, woodSurface } from '../../generated/wood/surface.ts';
import { attachEffect } from '../../patch/attach.ts';
import type { Effect } from '../../patch/effect.ts';
import type { Patcher } from '../../patch/patcher.ts';
import { remember } from '../../core/remember.ts';
import { wetEffect } from '../../scene/effects/wet.ts';
import { barkInputs, promisedBarkSet } from '../../textures/bark.ts';
import { boardAttributes, type Placing } from './boards.ts';
import { woodField } from './field.ts';
import { woodRecipe, type WoodOptions, type WoodRecipe } from './options.ts';
import { sawingOf, timberOf } from './timber.ts';

/** Materials that place boards alike share one function, and so a geometry's attributes. */
const placers = new Map<string, NonNullable<Effect['attributes']>>();

function placerOf({ cut, axis, log }: Placing): Effect['attributes'] {
  const placing = structuredClone({ cut: cut === 'log' ? cut : ('flat' as const), axis, log });
  return remember(
    placers,
    JSON.stringify(placing),
    () => (geometry, scale) => boardAttributes(geometry, scale, placing),
  );
}

function woodEffect(recipe: WoodRecipe): Effect {
  const bare: Effect = {
    kind: 'base',
    inherent: true,
    role: recipe.cut === 'log' ? 'bark' : 'wood',
    attributes: placerOf(recipe),
    steps: {
      vertex: [woodVertex],
      surface: [woodFace, woodSurface],
      sun: [woodSunlight],
      lamp: [woodLamp],
      ambient: [woodAmbient],
    },
    inputs: { sawing: sawingOf(recipe), timber: timberOf(recipe), field: woodField() },
  };
  if (!recipe.bark) return bare;
  const bark = barkInputs(promisedBarkSet(recipe.bark, 'medium'), 0, recipe.metresPerUnit);
  const surface = [woodFace, logPoint, barkMapping, generatedBark, stainedBark, barkedFace, barkedSurface];
  return {
    ...bare,
    steps: { ...bare.steps, surface },
    inputs: { ...bare.inputs, ...bark },
    furrowed: true,
    fallback: bare,
  };
}

/** `create` makes the engine's stock PBR material: white, not metal, with a roughness of 1. */
export function createWood<Material extends object>(
  patcher: Patcher<object>,
  options: WoodOptions | undefined,
  create: (name: string) => Material,
): Material {
  const recipe = woodRecipe(options);
  const material = create(recipe.name);
  attachEffect(patcher, material, woodEffect(recipe), { ...wetEffect, inherent: true });
  return material;
}
