import { attachEffect } from '../patch/attach.ts';
import type { Effect } from '../patch/effect.ts';
import type { SceneHost } from './host.ts';
import type { SurveyedMaterial } from './materials.ts';
import { isUsable } from './placements.ts';

/** The effects that one feature has on a scene's materials, each with a note of what they were made from. */
export class MaterialPatches<Note> {
  readonly notes: Map<object, Note> = new Map();
  readonly #host: SceneHost;
  readonly #detachers = new Map<object, () => void>();

  constructor(host: SceneHost) {
    this.#host = host;
  }

  set(material: object, note: Note, effects: readonly Effect[]): void {
    const detachOld = this.#detachers.get(material);
    this.#detachers.set(material, effects.length ? attachEffect(this.#host.patcher, material, ...effects) : () => {});
    this.notes.set(material, note);
    // After the new ones are on, so that the textures they share stay uploaded.
    detachOld?.();
  }

  delete(material: object): void {
    this.#detachers.get(material)?.();
    this.#detachers.delete(material);
    this.notes.delete(material);
  }

  dispose(): void {
    for (const material of this.notes.keys()) this.delete(material);
  }
}

/** Whether a material shades a part of the world with code that cannot be patched. It is then named, once a scene. */
export function reportIfUnpatchable(host: SceneHost, { material, look, role, placements }: SurveyedMaterial): boolean {
  const refusal = host.isCustom(material) && role !== 'sky' && host.patcher.refusal(material);
  if (!refusal || !placements.some(isUsable)) return false;
  host.context.warnOnce(
    material,
    `the material "${look.name}" keeps its own light and shadows, since ${refusal}. forestLookup gives a custom shader the forest's light.`,
  );
  return true;
}
