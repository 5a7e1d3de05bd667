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
 * Adds effects to a material's one patch. They show in the next frame, except within `deferPatches`. Returns the
 * function that takes them off again.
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

/** Whether one of a material's effects, such as bark, draws each instance in a way of its own. */
export function effectsTellInstancesApart(material: object): boolean {
  return touches(effectsOn(material), 'vertex', 'reads', 'Vertex.identity');
}

/** A material that `step` changes keeps its program until the next has compiled: see `patchesSettled`. */
export function deferPatches<Result>(patcher: Patcher, step: () => Result): Result {
  const queue = queueOf(patcher);
  queue.mayWait = true;
  try {
    return step();
  } finally {
    queue.mayWait = false;
  }
}

/** Deferred changes wait for those that `work` will make, so that all cost one compile. */
export function gatherPatches<Result>(patcher: Patcher, work: Promise<Result>): Promise<Result> {
  queueOf(patcher).holdFor(work);
  return work;
}

/** False while a change to the engine's lights would cost a compile of its own, beside one that is waiting. */
export const admitsLightChange = (patcher: Patcher): boolean => queueOf(patcher).admitsLightChange;

/** Resolves once every change so far to this patcher's materials will show in the next frame. */
export async function patchesSettled(patcher: Patcher): Promise<void> {
  await queueOf(patcher).flush();
  await patcher.prepareFrame?.();
  await vertexValuesArrived();
}
