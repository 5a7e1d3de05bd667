import { Composition } from './composition.ts';
import { touches, type Effect, type EffectKind } from './effect.ts';
import type { Patcher } from './patcher.ts';
import { interpose } from '../core/interpose.ts';
import { PatchQueue } from './queue.ts';
import { remember } from '../core/remember.ts';
import { RoomsInUse } from './room.ts';
import { vertexValuesArrived } from './vertex-values.ts';

interface Attached {
  effects: Effect[];
  rooms: RoomsInUse;
  composition?: Composition;
  restoreClone?: () => void;
}

const attached = new WeakMap<object, Attached>();
const queues = new WeakMap<Patcher, PatchQueue<object>>();

const queueOf = (patcher: Patcher): PatchQueue<object> => remember(queues, patcher, () => new PatchQueue(patcher));

function recompose<Material extends object>(patcher: Patcher<Material>, material: Material, state: Attached): void {
  state.composition = state.effects.length ? new Composition(state.effects, state.rooms) : undefined;
  queueOf(patcher).change(material, state.composition);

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

/**
 * Adds effects to a material's one patch. A material that is being drawn keeps its program until the next is ready:
 * see `patchesSettled`. Returns the function that takes them off again, which shows in the next frame.
 */
export function attachEffect<Material extends object>(
  patcher: Patcher<Material>,
  material: Material,
  ...effects: Effect[]
): () => void {
  const refusal = patcher.refusal(material);
  if (refusal) throw new Error(`oldgrowth cannot shade "${(material as { name?: string }).name}": ${refusal}.`);
  const state = remember(attached, material, () => ({ effects: [], rooms: new RoomsInUse() }));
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

/** Kinds that are reduced or left out for want of room, on any mesh that the material was last drawn or compiled for. */
export function droppedEffects(material: object): readonly EffectKind[] {
  return attached.get(material)?.composition?.dropped ?? [];
}

/** Whether one of a material's effects, such as wind, moves its vertices. */
export function effectsMoveVertices(material: object): boolean {
  return touches(effectsOn(material), 'vertex', 'writes', 'Vertex.offset');
}

/** Resolves once every change so far to this patcher's materials will show in the next frame. */
export async function patchesSettled(patcher: Patcher): Promise<void> {
  await queueOf(patcher).flush();
  await patcher.prepareFrame?.();
  await vertexValuesArrived();
}
