/** Decides what casts. */
import type { SceneHost } from '../../scene/host.ts';
import { selects, type Selector } from '../../scene/selector.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import type { Geometry } from '../../core/part.ts';
import type { Role } from '../../scene/roles/classify.ts';
import { extent, Ground, isUsable } from './ground.ts';

/** A plant that stays within this of the ground, and of its own foot, is undergrowth. */
const SMALL_METRES = 2.5;
/** The tallest tree is 116 m, so a taller plant is in centimetres. */
const TALLEST_METRES = 150;

const isPlant = (role: Role): boolean => role === 'leaf' || role === 'bark' || role === 'plant';
const heightOf = (geometry: Geometry, m: Float32Array, at: number): number =>
  extent(geometry, m, at, 1, 1) - extent(geometry, m, at, 1, -1);

export class CasterPolicy {
  readonly ground: Ground = new Ground();
  metresPerUnit: number;
  materials: ReadonlyMap<object, SurveyedMaterial> = new Map();
  /** Counts surveys. */
  version = 0;
  readonly #host: SceneHost;
  readonly #options: { casters?: Selector; metresPerUnit?: number };
  #anyMarked = false;
  /** Crowns that cast although none is marked to. */
  #unmarkedCrowns = new Set<object>();

  constructor(host: SceneHost, options: { casters?: Selector; metresPerUnit?: number }) {
    this.#host = host;
    this.#options = options;
    this.metresPerUnit = options.metresPerUnit ?? 1;
  }

  read(materials: readonly SurveyedMaterial[], light: object | undefined): void {
    this.version++;
    this.materials = new Map(materials.map((surveyed) => [surveyed.material, surveyed]));
    this.ground.read(materials);
    const usable = (wanted: (role: Role) => boolean): SurveyedMaterial['placements'] =>
      materials.flatMap(({ role, placements }) => (wanted(role) ? placements.filter(isUsable) : []));
    const tallest = usable(isPlant).reduce((most, it) => Math.max(most, heightOf(it.geometry, it.transforms, 0)), 0);
    this.metresPerUnit = this.#options.metresPerUnit ?? (tallest > TALLEST_METRES ? 0.01 : 1);

    const marked = ({ mesh }: { mesh: object }): boolean => this.isMarked(mesh, light);
    const crowns = usable((role) => role === 'leaf').filter(
      (it) => !this.isSmall('leaf', it.geometry, it.transforms, 0),
    );
    this.#anyMarked = usable((role) => role !== 'sky').some(marked);
    this.#unmarkedCrowns = new Set(crowns.some(marked) ? [] : crowns.map(({ mesh }) => mesh));
  }

  /** By the engine's own means. */
  isMarked(mesh: object, light: object | undefined): boolean {
    return !!light && this.#host.castsShadow(mesh, light);
  }

  casts(mesh: object, { material, role, look }: SurveyedMaterial, marked: boolean): boolean {
    const { casters } = this.#options;
    const chosen = casters === undefined ? undefined : selects(casters, mesh, material);
    if (chosen !== undefined) return chosen;
    if (role === 'sky' || role === 'water' || role === 'glass' || look.opacity <= 0) return false;
    return marked || !this.#anyMarked || this.#unmarkedCrowns.has(mesh);
  }

  isSmall(role: Role, geometry: Geometry, m: Float32Array, at: number): boolean {
    const limit = SMALL_METRES / this.metresPerUnit;
    if (!isPlant(role) || heightOf(geometry, m, at) > limit) return false;
    const middle = (axis: number): number => (extent(geometry, m, at, axis, 1) + extent(geometry, m, at, axis, -1)) / 2;
    // A fallen trunk is low, but long.
    if (
      role === 'bark' &&
      Math.max(extent(geometry, m, at, 0, 1) - middle(0), extent(geometry, m, at, 2, 1) - middle(2)) > limit
    )
      return false;
    return extent(geometry, m, at, 1, 1) - this.ground.heightAt(middle(0), middle(2)) < limit;
  }
}
