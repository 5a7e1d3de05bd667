/** The effects that lightForest gives a material. */
import { adaptSunlight } from '../../generated/light/eye.ts';
import * as code from '../../generated/light/forest.ts';
import { deepenAlbedo, holdToStock } from '../../generated/light/paint.ts';
import type { SceneField } from '../../light/scene-field.ts';
import type { Effect } from '../../patch/effect.ts';
import { cloudEffect } from '../../scene/effects/cloud.ts';
import type { ReadLook } from '../../scene/looks.ts';
import type { SceneContext } from '../../scene/context.ts';
import { wetEffect } from '../../scene/effects/wet.ts';
import type { Rgb } from '../../core/part.ts';
import type { Role } from '../../scene/roles/classify.ts';
import { foliageEffect } from '../../scene/effects/foliage.ts';
import { alphaMips, facingEffect, leafEffect, readingAtVertices } from '../../scene/effects/leaf.ts';
import type { Adaptation } from './adaptation.ts';
import type { MaterialPlan } from './plan.ts';

export const DEBUG_VIEWS = [
  'sky',
  'scattered',
  'sun',
  'contact',
  'occlusion',
  'adaptation',
  'transmission',
  'role',
] as const;
export type DebugView = (typeof DEBUG_VIEWS)[number];

/** From here on a reflection is too wide to tell one part of the sky from another. */
const MATTE_ROUGHNESS = 0.7;

const ROLE_COLORS: Partial<Record<Role, Rgb>> = {
  leaf: [0, 1, 0],
  plant: [1, 1, 0],
  bark: [1, 0, 0],
  ground: [0, 0, 1],
};

/** What all the materials of one forest read. */
export interface SharedInputs {
  readonly field: SceneField;
  readonly context: SceneContext;
  readonly eye: Adaptation;
  contact: boolean;
  crownsCast: boolean;
  debug: DebugView | undefined;
}

function shadowMapEffect(shared: SharedInputs): Effect {
  const { sun, view } = shared.context;
  const inputs = {
    box: sun.shadowMatrix,
    eyePosition: view.eye,
    get shadowDistance() {
      return sun.shadowDistance;
    },
    get crownsCast() {
      return shared.crownsCast;
    },
  };
  return { kind: 'shadow-map', steps: { sun: [code.fadeShadowMap] }, inputs };
}

export const hasContact = (shared: SharedInputs, plan?: MaterialPlan): boolean =>
  shared.contact && !!plan && plan.role !== 'ground' && !plan.darkensRoot;

function lightEffect(shared: SharedInputs, read?: ReadLook, plan?: MaterialPlan): Effect {
  const material = {
    get contact() {
      return hasContact(shared, plan);
    },
    rootBend: !!plan?.thin && !plan.tagged,
    lightMapped: !!read?.facts.lightMapped,
  };
  const leaf = plan?.leaf;
  const isMatte = Math.max(read?.look.roughness ?? 0, plan?.repairs.roughness ?? 0) >= MATTE_ROUGHNESS;
  return {
    kind: 'light',
    steps: {
      surface: [
        leaf && plan.thin ? code.readLeafField : code.readField,
        code.shelterSurface,
        ...(leaf ? [code.bendAtRoot] : []),
      ],
      sun: [code.forestSunlight, adaptSunlight],
      ambient: [
        code.ownSky,
        code.frontTerms,
        ...(isMatte ? [] : [code.glossyTerms]),
        ...(leaf ? [code.forestBehind] : []),
        code.forestAmbient,
        ...(plan?.heldToStock ? [holdToStock] : []),
      ],
    },
    inputs: shared.field.inputs({ eye: leaf && plan.thin ? shared.eye.onLeaves : shared.eye, material }),
  };
}

/** With no plan yet, a material is lit as a plain solid. */
export function forestEffects(shared: SharedInputs, read?: ReadLook, plan?: MaterialPlan): Effect[] {
  const light = lightEffect(shared, read, plan);
  const effects = [cloudEffect, shadowMapEffect(shared), plan?.fine ? readingAtVertices(light) : light, wetEffect];
  const { metalness = -1, roughness = -1 } = plan?.repairs ?? {};
  if (metalness >= 0 || roughness >= 0) {
    const { deepening } = plan!;
    const surface = [code.repairSurface, ...(deepening ? [deepenAlbedo] : [])];
    effects.push({ kind: 'repair', steps: { surface }, inputs: { metalness, roughness, deepening } });
  }
  if (read && plan?.leaf) {
    const mips = read.alphaLevels && alphaMips(read.alphaLevels, read.look.alphaCutoff);
    effects.push(leafEffect(plan.leaf, shared.context.sun, mips));
    if (plan.thin && !plan.tagged) effects.push(facingEffect);
    if (plan.role === 'plant') effects.push(foliageEffect(read.look));
  }
  if (shared.debug) {
    const inputs = {
      view: DEBUG_VIEWS.indexOf(shared.debug),
      roleColor: (plan && ROLE_COLORS[plan.role]) ?? [0.5, 0.5, 0.5],
    };
    effects.push({ kind: 'debug', steps: { outgoing: [code.showTerm] }, inputs });
  }
  return effects;
}
