/** What growMoss and hangMoss have in common: they choose materials, and know their trees. */
import type { Work } from '../../core/slices.ts';
import type { Tier } from '../../core/tier.ts';
import { Feature } from '../../scene/feature.ts';
import type { SceneHost } from '../../scene/host.ts';
import { selects } from '../../scene/selector.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import type { SharedMossOptions } from './options.ts';
import { findingTrees, sameBodies, type Body, type Tree } from './trees.ts';

export abstract class MossCapability<Options extends SharedMossOptions> extends Feature {
  protected readonly options: Options;
  protected readonly tier: Tier;
  /** Those in which the trees were last found. */
  protected metresPerUnit = 1;
  #bodies: readonly Body[] = [];

  protected constructor(host: SceneHost, options: Options) {
    super(host, { sharesCompile: true });
    this.options = options;
    this.tier = options.quality ?? host.context.tier;
  }

  /** Its default choice. */
  protected abstract suits(surveyed: SurveyedMaterial): boolean;
  /** The chosen materials, at the start and after each change. */
  protected abstract cover(chosen: readonly SurveyedMaterial[]): Work;
  /** Before each viewer's frame. */
  protected abstract frame(): void;
  protected forget(_material: object): void {}

  protected begin(): Promise<this> {
    return this.start(this.options, {
      materialRemoved: (material) => this.forget(material),
      surveyed: (materials) => this.cover(materials.filter((surveyed) => this.#chooses(surveyed))),
      frame: (leads) => leads && this.frame(),
    });
  }

  /** What the option `on` says of one mesh. */
  protected answer(mesh: object, material: object): boolean | undefined {
    return this.options.on === undefined ? undefined : selects(this.options.on, mesh, material);
  }

  /** The trees of these meshes, or nothing if they are the same as last time. */
  protected *changedTrees(bodies: readonly Body[]): Work<Tree[] | undefined> {
    const { metresPerUnit } = this.context;
    if (metresPerUnit === this.metresPerUnit && sameBodies(this.#bodies, bodies)) return undefined;
    const trees = yield* findingTrees(bodies, metresPerUnit);
    this.#bodies = bodies;
    this.metresPerUnit = metresPerUnit;
    return trees;
  }

  #chooses(surveyed: SurveyedMaterial): boolean {
    const suits = this.suits(surveyed);
    const { on } = this.options;
    return surveyed.placements.some(({ mesh, material, fault }) => {
      if (fault) return false;
      // Picking a whole tree does not pick its leaves.
      const { parent } = mesh as { parent?: object };
      if (surveyed.role === 'leaf' && on && parent && typeof on !== 'function' && selects(on, parent, {})) return false;
      return this.answer(mesh, material) ?? suits;
    });
  }
}
