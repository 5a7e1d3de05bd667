/** What growMoss and hangMoss have in common: they watch a scene, choose materials, and know their trees. */
import type { SceneHost } from '../../scene/host.ts';
import { decorations } from '../../scene/placements.ts';
import { selects } from '../../scene/selector.ts';
import type { SceneContext } from '../../scene/context.ts';
import { watchScene, type SurveyedMaterial, type Watch } from '../../scene/survey.ts';
import type { Weather } from '../../scene/weather.ts';
import type { SharedMossOptions } from './options.ts';
import { findTrees, lengthOf, sameBodies, type Body, type Tree } from './trees.ts';

/** No plant is this many metres tall, so the scene is in centimetres. */
const TALLEST_METRES = 150;

export abstract class MossCapability<Options extends SharedMossOptions> {
  readonly weather: Weather;
  protected readonly host: SceneHost;
  protected readonly state: SceneContext;
  protected readonly options: Options;
  protected metresPerUnit: number;
  /** The call has returned, so there is nobody left to throw to. */
  protected started = false;
  #watch: Watch | undefined;
  #bodies: readonly Body[] = [];

  protected constructor(host: SceneHost, options: Options) {
    this.host = host;
    this.options = options;
    this.state = host.context;
    this.weather = this.state.weather;
    this.metresPerUnit = options.metresPerUnit ?? 1;
  }

  /** Resolves once the moss has caught up with the scene and the camera as they are now. */
  async settled(): Promise<void> {
    await this.#watch?.refresh();
    if (this.#watch) this.frame();
  }

  /** Restores the scene. Safe at any time, and more than once. */
  dispose(): void {
    this.#watch?.stop();
    this.#watch = undefined;
    this.remove();
  }

  /** Its default choice. */
  protected abstract suits(surveyed: SurveyedMaterial): boolean;
  /** The chosen materials, at the start and after each change. */
  protected abstract cover(chosen: readonly SurveyedMaterial[]): void;
  protected abstract frame(): void;
  protected abstract remove(): void;
  protected forget(_material: object): void {}

  /** On any failure the scene is left as it was. */
  protected async start(): Promise<this> {
    this.#watch = watchScene(this.host, {
      materialRemoved: (material) => this.forget(material),
      surveyed: (materials) => this.cover(materials.filter((surveyed) => this.#chooses(surveyed))),
      frame: () => this.frame(),
      sceneDisposed: () => this.dispose(),
    });
    try {
      await this.settled();
      this.started = true;
      return this;
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** What the option `on` says of one mesh. */
  protected answer(mesh: object, material: object): boolean | undefined {
    return this.options.on === undefined ? undefined : selects(this.options.on, mesh, material);
  }

  /** The trees of these meshes, or nothing if they are the same as last time. */
  protected changedTrees(bodies: readonly Body[]): Tree[] | undefined {
    if (sameBodies(this.#bodies, bodies)) return undefined;
    this.#bodies = bodies;
    const given = this.options.metresPerUnit;
    const trees = findTrees(bodies, (this.metresPerUnit = given ?? 1));
    const giants = trees.filter((tree) => lengthOf(tree) > TALLEST_METRES).length;
    return given || giants <= trees.length / 2 ? trees : findTrees(bodies, (this.metresPerUnit = 0.01));
  }

  #chooses(surveyed: SurveyedMaterial): boolean {
    const suits = this.suits(surveyed);
    const { on } = this.options;
    return surveyed.placements.some(({ mesh, material, fault }) => {
      if (fault || decorations.has(mesh)) return false;
      // Picking a whole tree does not pick its leaves.
      const { parent } = mesh as { parent?: object };
      if (surveyed.role === 'leaf' && on && parent && typeof on !== 'function' && selects(on, parent, {})) return false;
      return this.answer(mesh, material) ?? suits;
    });
  }
}
