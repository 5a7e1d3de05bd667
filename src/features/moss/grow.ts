/** growMoss, for any engine. */
import { inSlices, type Work } from '../../core/slices.ts';
import { eachItem } from '../../core/steps.ts';
import { BarkSample } from '../../generated/bark/bark.ts';
import { effectsOn } from '../../patch/attach.ts';
import type { SceneHost } from '../../scene/host.ts';
import { MaterialPatches } from '../../scene/patches.ts';
import { mergedPart } from '../../scene/placements.ts';
import { measurePart } from '../../scene/roles/classify.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import { wetEffect } from '../../scene/wet.ts';
import { MossCapability } from './capability.ts';
import { mossEffect } from './effect.ts';
import { checkedMoss, DEFAULT_AMOUNTS, type GrowMossOptions, type GrowMossValues } from './options.ts';
import { RootMap } from './root-map.ts';
import { mossTile } from './tile.ts';
import type { Body } from './trees.ts';

type Substrate = 'tree' | 'rock' | 'ground';

interface Covered {
  surveyed: SurveyedMaterial;
  role: string;
  inverseLuminance: number;
  /** The shading struct `MossHabit`. */
  habit: object;
}

const DEFAULTS: Required<GrowMossValues> = {
  ...DEFAULT_AMOUNTS,
  lichen: 0.5,
  rainFrom: [-1, 0, 0.6],
  color: [0.094, 0.143, 0.026],
};
/** Ground faces up everywhere, so it needs less to be half covered. */
const VIGOR: Record<Substrate, number> = { tree: 2.25, rock: 1.8, ground: 1.1 };

const substrateOf = ({ role }: SurveyedMaterial): Substrate => (role === 'ground' || role === 'rock' ? role : 'tree');

const hasOwnBase = (material: object): boolean => effectsOn(material).some(({ kind }) => kind === 'base');

const isOwnBark = (material: object): boolean =>
  effectsOn(material).some(({ steps }) => steps.surface?.some(({ returns }) => returns === BarkSample));

function inverseLuminanceOf({ material, look, placements }: SurveyedMaterial): number {
  const placement = placements.find(({ transforms }) => transforms.length);
  if (!placement || !look.image || hasOwnBase(material)) return 0;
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
      const substrate = substrateOf(surveyed);
      const kind = { leafy: surveyed.role === 'plant', lump: substrate === 'rock' };
      yield* eachItem(substrate === 'ground' ? [] : surveyed.placements, ({ geometry, transforms, name, ...it }) => {
        if (!(it.fault || it.decoration || it.distant)) bodies.push({ geometry, transforms, name, ...kind });
      });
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
  protected async catchUp(): Promise<void> {}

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
    const { material, role } = surveyed;
    const { tier } = this;
    const substrate = substrateOf(surveyed);
    const { seed = 0, mapping, uvMetres = [1, 1] } = this.options;
    const { species = substrate === 'tree' ? 'feather' : 'cushion' } = this.options;
    const inverseLuminance = inverseLuminanceOf(surveyed);
    const habit = this.#habitOf({ surveyed, inverseLuminance });
    const effect = mossEffect({
      habit,
      tier,
      tile: mossTile(species, seed, tier === 'high' ? 2048 : 1024),
      roots: substrate === 'ground' ? undefined : this.#roots,
      uvMetres: mapping === 'uv' && !hasOwnBase(material) ? uvMetres : undefined,
      leafy: role === 'plant',
      furrowed: isOwnBark(material),
    });
    this.#covered.set(material, { surveyed, role, inverseLuminance, habit }, [effect, wetEffect]);
  }

  #habitOf({ surveyed, inverseLuminance }: Pick<Covered, 'surveyed' | 'inverseLuminance'>): object {
    const { age, climate, lichen, color, rainFrom } = this.#values;
    const substrate = substrateOf(surveyed);
    const level = Math.hypot(rainFrom[0], rainFrom[2]) || 1;
    return {
      // On the ground it is mixed with litter.
      color: substrate === 'ground' ? color.map((value) => 0.7 * value) : color,
      vigor: VIGOR[substrate] * Math.sqrt(age) * (0.55 + 0.75 * climate),
      rainSide: [rainFrom[0] / level, 0, rainFrom[2] / level],
      bandMetres: 1 + 6 * climate ** 1.5,
      shift: [0.618, 0.755, 0.57].map((step) => 100 * ((step * (this.options.seed ?? 0)) % 1)),
      // Stone stays damp all the way up.
      aloft: substrate === 'rock' ? 0.8 : 0.12 + 0.45 * climate ** 2,
      lichen: substrate === 'ground' ? 0 : 1.45 * (lichen * age) ** 0.3,
      patchMetres: substrate === 'ground' ? 2.4 : 1,
      inverseLuminance,
      metresPerUnit: this.metresPerUnit,
    };
  }
}
