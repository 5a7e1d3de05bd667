import { isTextureType, type ShaderCode } from './code.ts';
import type { Effect, EffectKind } from './effect.ts';
import type { Patcher } from './patcher.ts';
import { interpose } from '../core/interpose.ts';
import { MAX_TEXTURES, Patch } from './patch.ts';
import { remember } from '../core/remember.ts';

/** Where a material has too few texture units, effects give theirs up in this order. */
const DROP_ORDER: readonly EffectKind[] = ['moss', 'shadow', 'light', 'base'];

/** A patch takes more units than the first only while the second are left, for lamps' shadows and the user's own use. */
const [USUAL_TEXTURES, SPARE_TEXTURES] = [6, 4];

interface Attached {
  effects: Effect[];
  /** Kinds that were reduced or left out for want of texture units. */
  dropped: EffectKind[];
  restoreClone?: () => void;
}

const attached = new WeakMap<object, Attached>();

function usesTextures(effect: Effect | undefined): boolean {
  const parameters = Object.values(effect?.steps ?? {}).flatMap((steps) => steps.flatMap((step) => step.members));
  return parameters.some(([, type]) => isTextureType(type));
}

function fittingPatch(effects: readonly Effect[], room: number, dropped: EffectKind[]): Patch {
  const byKind = new Map(effects.map((effect) => [effect.kind, effect]));
  for (;;) {
    const patch = new Patch([...byKind.values()]);
    if (patch.textures.length <= room) return patch;
    const kind = DROP_ORDER.find((candidate) => usesTextures(byKind.get(candidate)));
    if (!kind) return patch;
    const { fallback } = byKind.get(kind)!;
    if (fallback) byKind.set(kind, fallback);
    else byKind.delete(kind);
    if (!dropped.includes(kind)) dropped.push(kind);
  }
}

function recompose<Material extends object>(patcher: Patcher<Material>, material: Material, state: Attached): void {
  const free = patcher.freeTextureUnits(material);
  const room = Math.max(0, Math.min(free, USUAL_TEXTURES), Math.min(free - SPARE_TEXTURES, MAX_TEXTURES));
  state.dropped = [];
  patcher.setPatch(material, state.effects.length ? fittingPatch(state.effects, room, state.dropped) : undefined);

  const inherent = state.effects.filter((effect) => effect.inherent);
  state.restoreClone?.();
  state.restoreClone = undefined;
  if (!inherent.length) return;
  state.restoreClone = interpose(material as { clone(...args: unknown[]): Material }, 'clone', (clone) => (...args) => {
    const copy = clone.apply(material, args);
    attachEffect(patcher, copy, ...inherent);
    return copy;
  });
}

/** Adds effects to a material's one patch. Returns the function that takes them off again. */
export function attachEffect<Material extends object>(
  patcher: Patcher<Material>,
  material: Material,
  ...effects: Effect[]
): () => void {
  const refusal = patcher.refusal(material);
  if (refusal) throw new Error(`oldgrowth cannot shade "${(material as { name?: string }).name}": ${refusal}.`);
  const state = remember(attached, material, () => ({ effects: [], dropped: [] }));
  state.effects.push(...effects);
  recompose(patcher, material, state);
  return () => {
    if (!effects.length) return;
    for (const effect of effects.splice(0)) state.effects.splice(state.effects.indexOf(effect), 1);
    recompose(patcher, material, state);
  };
}

export function effectsOn(material: object): readonly Effect[] {
  return attached.get(material)?.effects ?? [];
}

export function droppedEffects(material: object): readonly EffectKind[] {
  return attached.get(material)?.dropped ?? [];
}

const offsetsVertex = (step: ShaderCode): boolean => /\.offset=/.test(step.wgsl);
const effectMovesVertices = (effect: Effect): boolean => !!effect.steps.vertex?.some(offsetsVertex);

/** Whether one of a material's effects, such as wind, moves its vertices. */
export function effectsMoveVertices(material: object): boolean {
  return effectsOn(material).some(effectMovesVertices);
}

/** Resolves once every change so far to this patcher's materials will show in the next frame. */
export async function patchesSettled(patcher: Patcher): Promise<void> {
  await patcher.settled?.();
}
