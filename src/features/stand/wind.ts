/** Keeps the wind on a stand's materials, and on the moss that hangs from its trees. */
import { attachEffect, effectsTellInstancesApart } from '../../patch/attach.ts';
import type { Work } from '../../core/slices.ts';
import { remember } from '../../core/remember.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import { carriedEffect, plantedEffect, type Wind } from './effects.ts';
import type { StandEngine } from './engine.ts';
import type { Kind } from './kind.ts';
import type { Surroundings } from './surroundings.ts';

export class StandWind {
  readonly values: Wind;
  readonly #engine: StandEngine;
  readonly #materials = new Map<object, { flutter: number; casters: object[] }>();
  readonly #hanging = new Map<object, () => void>();
  #undo: (() => void)[] = [];
  #blowing: boolean | undefined;

  /** `shown` gives the surroundings of the viewer that is being drawn. */
  constructor(engine: StandEngine, kinds: readonly Kind[], shown: () => Surroundings) {
    this.#engine = engine;
    this.values = {
      eye: engine.host.context.view.eye,
      strength: 0,
      get ground() {
        return shown().groundPlane;
      },
      get range() {
        return shown().windMetres || 1;
      },
    };
    for (const [{ material, role, thin }, casters] of kinds.flatMap(({ swaying }) => [...swaying])) {
      if (engine.host.patcher.refusal(material)) continue;
      remember(this.#materials, material, () => ({ flutter: +(role === 'leaf' && thin), casters: [] })).casters.push(
        ...casters,
      );
    }
  }

  /** In still air no vertex moves, so that shadow maps need not be drawn again. */
  set(strength: number): void {
    this.values.strength = strength;
    if (this.#blowing === strength > 0) return;
    this.#blowing = strength > 0;
    const before = this.#undo;
    this.#undo = [];
    for (const [material, { flutter, casters }] of this.#materials) {
      const wind = strength ? this.values : undefined;
      const identified = effectsTellInstancesApart(material);
      if (wind || identified)
        this.#undo.push(attachEffect(this.#engine.host.patcher, material, plantedEffect(wind, flutter, identified)));
      if (wind) this.#undo.push(this.#engine.swayInShadows(material, plantedEffect(wind, flutter, false), casters));
    }
    for (const undo of before) undo();
  }

  *surveyed(materials: readonly SurveyedMaterial[]): Work {
    for (const { material } of materials) {
      yield;
      if (this.#engine.host.context.facts.materials.get(material)?.hangs)
        remember(this.#hanging, material, () =>
          attachEffect(this.#engine.host.patcher, material, carriedEffect(this.values)),
        );
    }
  }

  forget(material: object): void {
    this.#hanging.get(material)?.();
    this.#hanging.delete(material);
  }

  dispose(): void {
    for (const undo of this.#undo.splice(0)) undo();
    for (const material of this.#hanging.keys()) this.forget(material);
  }
}
