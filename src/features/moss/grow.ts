/** growMoss, for any engine. */
import { BarkSample } from '../../generated/bark/bark.ts';
import { attachEffect, effectsOn } from '../../patch/attach.ts';
import type { SceneHost } from '../../scene/host.ts';
import { mergePlacements, type SurveyedMaterial } from '../../scene/survey.ts';
import { automaticTier } from '../../textures/tier.ts';
import { wetEffect } from '../../scene/wet.ts';
import { mossTile } from './tile.ts';
import { measurePart } from '../../scene/roles/classify.ts';
import { MossCapability } from './capability.ts';
import { mossEffect } from './effect.ts';
import { checked, DEFAULT_AMOUNTS, type GrowMossOptions, type GrowMossValues } from './options.ts';
import { RootMap } from './root-map.ts';

type Substrate = 'tree' | 'rock' | 'ground';

interface Covered {
  surveyed: SurveyedMaterial;
  role: string;
  inverseLuminance: number;
  /** The shading struct `MossHabit`. */
  habit: object;
  detach(): void;
}

const DEFAULTS: Required<GrowMossValues> = {
  ...DEFAULT_AMOUNTS,
  lichen: 0.5,
  rainFrom: [-1, 0, 0.6],
  color: [0.094, 0.143, 0.026],
};
/** Ground faces up everywhere, so it needs less to be half covered. */
const VIGOR: Record<Substrate, number> = { tree: 2.25, rock: 1.8, ground: 1.1 };
const ROCK = /(^|[^a-z])(rock(?!et|ing)|stone|boulder|cliff|granite|fels|stein|roche|roca|pedra)|камень|скал|岩/;

function isRock({ look, placements }: SurveyedMaterial): boolean {
  const names = [look.name, ...look.textureNames, placements[0]?.name].join(' ');
  return ROCK.test(names.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').toLowerCase());
}

function substrateOf(surveyed: SurveyedMaterial): Substrate {
  if (surveyed.role === 'ground') return 'ground';
  return surveyed.role !== 'bark' && isRock(surveyed) ? 'rock' : 'tree';
}

const hasOwnBase = (material: object): boolean => effectsOn(material).some(({ kind }) => kind === 'base');

const isOwnBark = (material: object): boolean =>
  effectsOn(material).some(({ steps }) => steps.surface?.some(({ returns }) => returns === BarkSample));

function inverseLuminanceOf({ material, look, placements }: SurveyedMaterial): number {
  const [part] = mergePlacements(look, placements.filter(({ transforms }) => transforms.length).slice(0, 1));
  return part && look.image && !hasOwnBase(material) ? 1 / Math.max(measurePart(part).luminance, 0.005) || 0 : 0;
}

export class Moss extends MossCapability<GrowMossOptions> {
  readonly #covered = new Map<object, Covered>();
  readonly #roots = new RootMap(this.options.seed ?? 0);
  #values = { ...DEFAULTS, ...this.options };

  static grow(host: SceneHost, options: GrowMossOptions): Promise<Moss> {
    return new Moss(host, checked('growMoss', options)).start();
  }

  /** The engine's materials that bear moss now. */
  get materials(): object[] {
    return [...this.#covered.keys()];
  }

  /** Shows in the next frame. It costs nothing, so it may be animated. */
  set(values: GrowMossValues): void {
    this.#values = { ...this.#values, ...checked('moss.set', values) };
    for (const covered of this.#covered.values()) Object.assign(covered.habit, this.#habitOf(covered));
  }

  protected suits(surveyed: SurveyedMaterial): boolean {
    const { role, material, placements } = surveyed;
    const natural = role === 'bark' || role === 'plant' || role === 'ground' || (role !== 'leaf' && isRock(surveyed));
    return natural && !this.host.patcher.refusal(material) && !placements.every(({ animated }) => animated);
  }

  protected cover(chosen: readonly SurveyedMaterial[]): void {
    const bodies = chosen.flatMap((surveyed) => {
      const substrate = substrateOf(surveyed);
      return surveyed.placements
        .filter(({ fault, decoration, distant }) => substrate !== 'ground' && !(fault || decoration || distant))
        .map((placement) => ({ ...placement, leafy: surveyed.role === 'plant', lump: substrate === 'rock' }));
    });
    const trees = this.changedTrees(bodies);
    if (trees) this.#roots.setTrees(trees);
    const kept = new Set(chosen.map(({ material }) => material));
    for (const material of this.#covered.keys()) if (!kept.has(material)) this.forget(material);
    for (const surveyed of chosen) {
      const old = this.#covered.get(surveyed.material);
      if (old?.surveyed === surveyed && old.role === surveyed.role) continue;
      if (this.started && this.host.patcher.refusal(surveyed.material)) continue;
      this.#covered.set(surveyed.material, this.#attach(surveyed));
      // After the new effect is on, so that the textures they share stay uploaded.
      old?.detach();
    }
    this.set({});
  }

  protected frame(): void {
    this.#roots.follow(this.state.view.eye, this.metresPerUnit);
  }

  protected override forget(material: object): void {
    this.#covered.get(material)?.detach();
    this.#covered.delete(material);
  }

  protected remove(): void {
    for (const material of this.#covered.keys()) this.forget(material);
  }

  #attach(surveyed: SurveyedMaterial): Covered {
    const { material, role } = surveyed;
    const substrate = substrateOf(surveyed);
    const { quality: tier = automaticTier(), seed = 0, mapping, uvMetres = [1, 1] } = this.options;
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
    return {
      surveyed,
      role,
      inverseLuminance,
      habit,
      detach: attachEffect(this.host.patcher, material, effect, wetEffect),
    };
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
