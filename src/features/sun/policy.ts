/** Decides what casts. */
import { extent, middleOf, spanOf } from '../../core/bounds.ts';
import { isSameList } from '../../core/lists.ts';
import type { Geometry } from '../../core/part.ts';
import type { Work } from '../../core/slices.ts';
import { eachItem } from '../../core/steps.ts';
import { Ground } from '../../scene/ground.ts';
import type { SceneHost } from '../../scene/host.ts';
import { isUsable } from '../../scene/placements.ts';
import { isPlant, type Role } from '../../scene/roles/classify.ts';
import { selects, type Selector } from '../../scene/selector.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';

/** A plant that stays within this of the ground, and of its own foot, is undergrowth. */
const SMALL_METRES = 2.5;

export class CasterPolicy {
  ground: Ground = new Ground();
  materials: ReadonlyMap<object, SurveyedMaterial> = new Map();
  /** Goes up when a mesh that has been judged might now be judged otherwise. */
  version = 0;
  readonly #host: SceneHost;
  readonly #casters: Selector | undefined;
  #roles = new Map<SurveyedMaterial, Role>();
  #grounds: unknown[] = [];
  #anyMarked = false;
  #anyCrownMarked = false;

  constructor(host: SceneHost, casters: Selector | undefined) {
    this.#host = host;
    this.#casters = casters;
  }

  get metresPerUnit(): number {
    return this.#host.context.metresPerUnit;
  }

  *read(materials: readonly SurveyedMaterial[]): Work {
    this.ground = this.#host.context.survey!.ground;
    yield* this.ground.read(materials);
    let [anyMarked, anyCrownMarked] = [false, false];
    for (const { role, placements } of materials) {
      yield* eachItem(role === 'sky' ? [] : placements, (placement) => {
        // The marks that a feature puts on its own meshes say nothing of what the user wants.
        if (placement.declared || !isUsable(placement) || !this.isMarked(placement.mesh)) return;
        anyMarked = true;
        anyCrownMarked ||= this.#isCrown(role, placement.geometry, placement.transforms);
      });
    }
    const grounds = [anyMarked, anyCrownMarked, this.metresPerUnit, this.ground.version];
    const changed = materials.some((surveyed) => {
      const old = this.materials.get(surveyed.material);
      return old && this.#roles.get(surveyed) !== surveyed.role;
    });
    if (changed || !isSameList(grounds, this.#grounds)) this.version++;
    [this.#anyMarked, this.#anyCrownMarked, this.#grounds] = [anyMarked, anyCrownMarked, grounds];
    this.materials = new Map(materials.map((surveyed) => [surveyed.material, surveyed]));
    this.#roles = new Map(materials.map((surveyed) => [surveyed, surveyed.role]));
  }

  /** By the engine's own means. */
  isMarked(mesh: object): boolean {
    const { light } = this.#host.context.sun;
    return !!light && this.#host.castsShadow(mesh, light);
  }

  casts(
    mesh: object,
    { material, role, look }: SurveyedMaterial,
    geometry: Geometry,
    transforms: Float32Array,
  ): boolean {
    const chosen = this.#casters === undefined ? undefined : selects(this.#casters, mesh, material);
    if (chosen !== undefined) return chosen;
    if (role === 'sky' || role === 'water' || role === 'glass' || look.opacity <= 0) return false;
    if (!this.#anyMarked || this.#host.context.facts.meshes.has(mesh) || this.isMarked(mesh)) return true;
    return !this.#anyCrownMarked && this.#isCrown(role, geometry, transforms);
  }

  isSmall(role: Role, geometry: Geometry, m: Float32Array, at: number): boolean {
    const limit = SMALL_METRES / this.metresPerUnit;
    if (!isPlant(role) || spanOf(geometry, m, at, 1) > limit) return false;
    // A fallen trunk is low, but long.
    if (role === 'bark' && Math.max(spanOf(geometry, m, at, 0), spanOf(geometry, m, at, 2)) > 2 * limit) return false;
    const floor = this.ground.heightAt(middleOf(geometry, m, at, 0), middleOf(geometry, m, at, 2));
    return extent(geometry, m, at, 1, 1) - floor < limit;
  }

  #isCrown(role: Role, geometry: Geometry, transforms: Float32Array): boolean {
    return (
      (role === 'leaf' || role === 'plant') && transforms.length > 0 && !this.isSmall(role, geometry, transforms, 0)
    );
  }
}
