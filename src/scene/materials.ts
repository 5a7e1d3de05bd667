/** Keeps each of a scene's materials read, with its role. */
import { radiusOf } from '../core/bounds.ts';
import { isSameList } from '../core/lists.ts';
import type { Geometry, Look } from '../core/part.ts';
import { remember } from '../core/remember.ts';
import { breathe, type Work } from '../core/slices.ts';
import { eachItem } from '../core/steps.ts';
import { GIVEN_ROLES } from './facts.ts';
import type { SceneHost } from './host.ts';
import { LookReader, type ReadLook } from './looks.ts';
import { groupByGeometry, mergedPart, type Placement } from './placements.ts';
import { classifyInSteps, isRole, measurePart, type Classification, type PartMeasure } from './roles/classify.ts';
import { selects } from './selector.ts';

/** A material that no mesh uses keeps its patch this long, so that the next bullet need not compile it again. */
const LINGER_MS = 3000;
/** A material is judged by this many of its geometries, the largest. */
const MOST_MEASURED = 32;
const UNMEASURED: Classification = { role: 'other', reason: 'it has no triangles', thin: false };

/** The same object for as long as a material is in the scene and its textures have loaded. */
export interface SurveyedMaterial extends ReadLook, Classification {
  readonly material: object;
  placements: Placement[];
}

interface Measured {
  first: Placement;
  measure: PartMeasure;
}

export class MaterialBook {
  readonly surveyed: Map<object, SurveyedMaterial> = new Map();
  readonly #host: SceneHost;
  readonly #looks: LookReader;
  readonly #uses = new Map<object, number>();
  readonly #unusedSinceMs = new Map<object, number>();
  readonly #measured = new WeakMap<Look, Map<Geometry, Measured>>();
  readonly #guesses = new WeakMap<Look, Classification>();
  #measures: PartMeasure[] = [];
  #loading: object[] = [];

  constructor(host: SceneHost) {
    this.#host = host;
    this.#looks = new LookReader(host);
  }

  get all(): Iterable<object> {
    return this.#uses.keys();
  }

  /** A texture has loaded, or a material has gone unused for long enough. */
  get isOutdated(): boolean {
    const [oldestMs = Infinity] = this.#unusedSinceMs.values();
    return performance.now() - oldestMs > 2 * LINGER_MS || this.#loading.some(this.#hasLoaded);
  }

  /** True if the material is new. */
  count(material: object, change: number): boolean {
    const before = this.#uses.get(material);
    this.#uses.set(material, (before ?? 0) + change);
    if (before === -change) this.#unusedSinceMs.set(material, performance.now());
    else if (!before) this.#unusedSinceMs.delete(material);
    return before === undefined;
  }

  /** Returns the materials that it has forgotten. */
  forgetUnused(atOnce: boolean): object[] {
    const gone = [...this.#unusedSinceMs]
      .filter(([, sinceMs]) => atOnce || performance.now() - sinceMs > LINGER_MS)
      .map(([material]) => material);
    for (const material of gone)
      for (const map of [this.#uses, this.#unusedSinceMs, this.surveyed]) map.delete(material);
    return gone;
  }

  /** Reads those of these that are new, and all whose textures have since loaded. True if there were any. */
  async read(materials: Iterable<object>, isPatient: () => boolean): Promise<boolean> {
    const reads: Promise<void>[] = [];
    for (const material of new Set([...materials, ...this.surveyed.keys()])) {
      const known = this.surveyed.get(material);
      if (!this.#uses.has(material) || (known && !known.waitingFor.some(this.#hasLoaded))) continue;
      await breathe();
      reads.push(this.#readOne(material, isPatient));
      reads.at(-1)!.catch(() => {});
    }
    await Promise.all(reads);
    this.#loading = [...this.surveyed.values()].flatMap(({ waitingFor }) => waitingFor);
    return reads.length > 0;
  }

  /** Gives each material its placements and its role. */
  *classify(placements: Iterable<Placement>): Work<SurveyedMaterial[]> {
    const byMaterial = new Map<object, Placement[]>();
    let count = 0;
    for (const placement of placements) {
      remember(byMaterial, placement.material, () => []).push(placement);
      if (++count % 1024 === 0) yield;
    }
    const all = [...this.surveyed.values()];
    const measures: PartMeasure[] = [];
    for (const { material, look } of all)
      if (!this.#host.context.facts.materials.has(material))
        yield* this.#measure(look, byMaterial.get(material), measures);
    // Roles depend on neighbours, so all are judged again when any part has changed.
    if (!isSameList(measures, this.#measures))
      for (const [look, guess] of yield* classifyInSteps((this.#measures = measures))) this.#guesses.set(look, guess);
    for (const surveyed of all) {
      const own = byMaterial.get(surveyed.material) ?? [];
      Object.assign(surveyed, yield* this.#roleOf(surveyed, own), { placements: own });
    }
    return all;
  }

  readonly #hasLoaded = (texture: object): boolean => !!this.#host.describeTexture(texture);

  async #readOne(material: object, isPatient: () => boolean): Promise<void> {
    const read = await this.#looks.readWhenLoaded(material, isPatient);
    this.surveyed.set(material, { ...UNMEASURED, ...read, material, placements: [] });
  }

  *#measure(look: Look, placements: Placement[] = [], measures: PartMeasure[]): Work {
    const usable = placements.filter(({ fault, transforms }) => !fault && transforms.length);
    // A hidden template often lies at the origin at the wrong size, so shown meshes speak first.
    const shownFirst = [...usable.filter(({ visible }) => visible), ...usable.filter(({ visible }) => !visible)];
    yield;
    const groups = [...groupByGeometry(shownFirst).values()];
    yield;
    const sizes = new Map<Placement[], number>();
    yield* eachItem(groups, (group) => sizes.set(group, radiusOf(group[0].geometry, group[0].transforms, 0)));
    const least = Float64Array.from(sizes.values()).sort().at(-MOST_MEASURED) ?? 0;
    const before = this.#measured.get(look);
    const now = new Map<Geometry, Measured>();
    for (const group of groups.filter((group) => sizes.get(group)! >= least).slice(0, MOST_MEASURED)) {
      const [first] = group;
      const old = before?.get(first.geometry);
      // Refilling a mesh's instances changes where its first one is, but not what it is.
      const holds = old && (old.first === first || (old.first.mesh === first.mesh && first.transforms.length > 16));
      now.set(first.geometry, holds ? old : { first, measure: measurePart(mergedPart(look, group)) });
      measures.push(now.get(first.geometry)!.measure);
      yield;
    }
    this.#measured.set(look, now);
  }

  /** What a feature or the user has said goes before the evidence. */
  *#roleOf({ material, look }: SurveyedMaterial, placements: readonly Placement[]): Work<Classification> {
    const { facts } = this.#host.context;
    const own = facts.materials.get(material);
    if (own) return { role: own.role, reason: own.reason, thin: own.thin };
    let guess = this.#guesses.get(look) ?? UNMEASURED;
    if (look.diffuseTransmission)
      guess =
        guess.role === 'leaf' || guess.role === 'plant' || isRole(look.declaredRole)
          ? { ...guess, thin: true }
          : { role: 'leaf', reason: 'its diffuse transmission', thin: true };
    for (const { option, selectors } of facts.roles.all.toReversed()) {
      const reason = `the option "${option}"`;
      for (const role of GIVEN_ROLES) {
        const selector = selectors[role];
        if (selector === undefined) continue;
        const answers = new Set<boolean | undefined>();
        yield* eachItem(placements, ({ mesh }) => answers.add(selects(selector, mesh, material)));
        if (answers.has(true)) return { role, reason, thin: role === 'leaf' && (guess.thin || look.doubleSided) };
        if (guess.role === role && typeof selector === 'function' && answers.has(false))
          guess = { role: 'other', reason, thin: false };
      }
    }
    return guess;
  }
}
