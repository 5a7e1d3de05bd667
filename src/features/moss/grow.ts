/** growMoss, for any engine. */
import { scaleOf } from '../../core/maths.ts';
import type { Point } from '../../core/part.ts';
import { inSlices, type Work } from '../../core/slices.ts';
import { eachItem } from '../../core/steps.ts';
import { foliageEffect } from '../../scene/effects/foliage.ts';
import type { SceneHost } from '../../scene/host.ts';
import { MaterialPatches } from '../../scene/patches.ts';
import { mergedPart } from '../../scene/placements.ts';
import { measurePart } from '../../scene/roles/classify.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import { wetEffect } from '../../scene/effects/wet.ts';
import { MossCapability } from './capability.ts';
import { mossEffect } from './effect.ts';
import { checkedMoss, DEFAULT_AMOUNTS, type GrowMossOptions, type GrowMossValues } from './options.ts';
import { RootMap } from './root-map.ts';
import { mossTile, type MossTile } from './tile.ts';
import type { Body } from './trees.ts';

type Substrate = 'tree' | 'rock' | 'ground';

interface Covered {
  surveyed: SurveyedMaterial;
  role: string;
  inverseLuminance: number;
  /** The shading struct `MossHabit`. */
  habit: object;
  tile: MossTile;
}

const DEFAULTS: Required<GrowMossValues> = {
  ...DEFAULT_AMOUNTS,
  lichen: 0.5,
  rainFrom: [-1, 0, 0.6],
  color: [0.094, 0.143, 0.026],
};
/** Ground faces up everywhere, so it needs less to be half covered. */
const VIGOR: Record<Substrate, number> = { tree: 2.25, rock: 1.8, ground: 1.1 };

const MOST_ASKED_WHICH_WAY_UP = 64;

const substrateOf = ({ role }: SurveyedMaterial): Substrate => (role === 'ground' || role === 'rock' ? role : 'tree');

/** The axis of a material's meshes that most often points up. Models are made with Y up or with Z up. */
function uprightOf({ placements }: SurveyedMaterial): Point {
  const rises = [0, 0, 0];
  for (const { transforms: m } of placements.slice(0, MOST_ASKED_WHICH_WAY_UP))
    for (let axis = 0; axis < 3; axis++) rises[axis] += m[4 * axis + 1] / scaleOf(m)[axis] || 0;
  const up = rises.map(Math.abs).indexOf(Math.max(...rises.map(Math.abs)));
  const sign = Math.sign(rises[up]) || 1;
  return [up === 0 ? sign : 0, up === 1 ? sign : 0, up === 2 ? sign : 0];
}

function inverseLuminanceOf({ made, look, placements }: SurveyedMaterial): number {
  const placement = placements.find(({ transforms }) => transforms.length);
  if (!placement || !look.image || made) return 0;
  return 1 / Math.max(measurePart(mergedPart(look, [placement])).luminance, 0.005) || 0;
}

export class Moss extends MossCapability<GrowMossOptions> {
  readonly #covered = new MaterialPatches<Covered>(this.host);
  readonly #roots = new RootMap(this.options.seed ?? 0);
  #values = { ...DEFAULTS, ...this.options };

  static grow(host: SceneHost, options: GrowMossOptions): Promise<Moss> {
    const moss = new Moss(host, checkedMoss('growMoss', options));
    moss.undo.push(() => moss.#covered.dispose());
    return moss.begin();
  }

  /** The engine's materials that bear moss now. */
  get materials(): object[] {
    return [...this.#covered.notes.keys()];
  }

  /** Shows in the next frame. It costs nothing, so it may be animated. */
  set(values: GrowMossValues): void {
    this.#values = { ...this.#values, ...checkedMoss('moss.set', values) };
    for (const covered of this.#covered.notes.values()) Object.assign(covered.habit, this.#habitOf(covered));
  }

  protected suits(surveyed: SurveyedMaterial): boolean {
    const { role, material, placements } = surveyed;
    const natural = role === 'bark' || role === 'plant' || role === 'ground' || role === 'rock';
    return natural && !this.host.patcher.refusal(material) && !placements.every(({ animated }) => animated);
  }

  protected *cover(chosen: readonly SurveyedMaterial[]): Work {
    const bodies: Body[] = [];
    for (const surveyed of chosen) {
      const plant = surveyed.role === 'plant' ? surveyed.look : undefined;
      yield* eachItem(
        substrateOf(surveyed) === 'tree' ? surveyed.placements : [],
        ({ geometry, transforms, name, ...it }) => {
          if (!(it.fault || it.decoration || it.distant)) bodies.push({ geometry, transforms, name, plant });
        },
      );
    }
    const trees = yield* this.changedTrees(bodies);
    if (trees) this.#roots.setTrees(trees);
    yield* this.#drawRoots();
    const kept = new Set(chosen.map(({ material }) => material));
    for (const material of this.materials) if (!kept.has(material)) this.forget(material);
    for (const surveyed of chosen) {
      const old = this.#covered.notes.get(surveyed.material);
      if (old?.surveyed === surveyed && old.role === surveyed.role) continue;
      if (this.started && this.host.patcher.refusal(surveyed.material)) continue;
      this.#attach(surveyed);
      yield;
    }
    this.set({});
  }

  protected frame(): void {
    if (this.#aimRoots()) void inSlices(this.#roots.catchingUp());
  }

  /** The survey has drawn the roots already. */
  protected async catchUp(): Promise<void> {
    await Promise.all([...this.#covered.notes.values()].map(({ tile }) => tile.drawn));
  }

  protected override forget(material: object): void {
    this.#covered.delete(material);
  }

  #aimRoots(): boolean {
    return this.#roots.aim(this.context.viewers.all[0].eye, this.metresPerUnit);
  }

  /** A map that is under way may be for the trees as they were. */
  *#drawRoots(): Work {
    yield* this.#roots.catchingUp();
    this.#aimRoots();
    yield* this.#roots.catchingUp();
  }

  #attach(surveyed: SurveyedMaterial): void {
    const { material, role, look, made } = surveyed;
    const { tier } = this;
    const substrate = substrateOf(surveyed);
    const { seed = 0, mapping, uvMetres = [1, 1] } = this.options;
    const { species = substrate === 'tree' ? 'feather' : 'cushion' } = this.options;
    const inverseLuminance = inverseLuminanceOf(surveyed);
    const habit = this.#habitOf({ surveyed, inverseLuminance });
    const tile = mossTile(species, seed, tier === 'high' ? 2048 : 1024);
    if (this.started) tile.drawn.catch(reportError);
    const effect = mossEffect({
      habit,
      tier,
      tile,
      roots: substrate === 'tree' ? this.#roots : undefined,
      // Stone has no grain, so any way up will do.
      upright: substrate === 'tree' ? uprightOf(surveyed) : substrate === 'rock' ? [0, 1, 0] : undefined,
      uvMetres: mapping === 'uv' && !made ? uvMetres : undefined,
      leafy: role === 'plant',
      furrowed: made?.furrowed,
    });
    const effects = [effect, wetEffect, ...(role === 'plant' ? [foliageEffect(look)] : [])];
    this.#covered.set(material, { surveyed, role, inverseLuminance, habit, tile }, effects);
  }

  #habitOf({ surveyed, inverseLuminance }: Pick<Covered, 'surveyed' | 'inverseLuminance'>): object {
    const { age, climate, lichen, color, rainFrom } = this.#values;
    const substrate = substrateOf(surveyed);
    const level = Math.hypot(rainFrom[0], rainFrom[2]) || 1;
    return {
      // On the ground it is mixed with litter.
      color: substrate === 'ground' ? color.map((value) => 0.7 * value) : color,
      vigor: VIGOR[substrate] * Math.sqrt(age) * (0.55 + 0.75 * climate),
      // Stone stays damp all round.
      rainSide: substrate === 'rock' ? [0, 0, 0] : [rainFrom[0] / level, 0, rainFrom[2] / level],
      bandMetres: 1 + 6 * climate ** 1.5,
      shift: [0.618, 0.755, 0.57].map((step) => 100 * ((step * (this.options.seed ?? 0)) % 1)),
      aloft: 0.12 + 0.45 * climate ** 2,
      lichen: substrate === 'ground' ? 0 : 1.45 * (lichen * age) ** 0.3,
      patchMetres: substrate === 'ground' ? 2.4 : 1,
      inverseLuminance,
      metresPerUnit: this.metresPerUnit,
    };
  }
}
