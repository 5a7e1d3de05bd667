/** lightForest, for any engine: surveys the scene, keeps its light field solved, and patches its materials. */
import { radiusOf } from '../../core/bounds.ts';
import type { Point } from '../../core/part.ts';
import type { Work } from '../../core/slices.ts';
import type { LightField } from '../../light/field.ts';
import { SceneField } from '../../light/scene-field.ts';
import { FIELD_TIERS } from '../../light/tiers.ts';
import { droppedEffects } from '../../patch/attach.ts';
import type { EffectKind } from '../../patch/effect.ts';
import { Feature } from '../../scene/feature.ts';
import type { SceneHost, View } from '../../scene/host.ts';
import { MaterialPatches, reportIfUnpatchable } from '../../scene/patches.ts';
import { largestMeshes, type Placement } from '../../scene/placements.ts';
import type { Role } from '../../scene/roles/classify.ts';
import { selects } from '../../scene/selector.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import { PerViewer } from '../../scene/viewers.ts';
import { Adaptation } from './adaptation.ts';
import { DEBUG_VIEWS, forestEffects, type DebugView, type SharedInputs } from './effects.ts';
import { explain, type Explanation } from './explain.ts';
import { Veil, type FogHostMaker } from './fog.ts';
import { Meter } from './meter.ts';
import { checkedOptions, SHADE, type LightForestOptions } from './options.ts';
import { crownAlbedo, planMaterial, type MaterialPlan } from './plan.ts';
import { checkValue, oneOf } from '../../core/options.ts';

export interface MaterialReport {
  name: string;
  /** The engine's own. */
  material: object;
  role: Role;
  /** The evidence for `role`. */
  reason: string;
  /** Each value that is drawn in place of the material's own. */
  repairs: { property: string; from: number; to: number }[];
  /** Why it does not receive the forest's light. */
  skipped?: string;
  /** Why some of its meshes do not block light. */
  notOccluding?: string;
  /** Effects that it has no texture units for. */
  dropped: readonly EffectKind[];
}

type PointLike = Point | { x: number; y: number; z: number };
const toPoint = (point: PointLike): Point => ('x' in point ? [point.x, point.y, point.z] : point);

/** How many crowns are asked whether they cast shadows. */
const CROWNS_ASKED = 8;

export class Forest extends Feature {
  /** Draws the stock picture while false. After the first change, switching costs nothing. */
  get enabled(): boolean {
    return this.#switch?.on ?? true;
  }

  set enabled(on: boolean) {
    if (this.#switch) this.#switch.on = on;
    else if (!on) {
      this.#switch = { on };
      this.#patchAll();
    }
  }

  /** Stops added to the adapted shade. It costs nothing, so it may be animated. */
  get shade(): number {
    return this.#shared.eye.shade;
  }

  set shade(stops: number) {
    checkValue('forest', 'shade', stops, SHADE);
    this.#shared.eye.shade = stops;
  }

  /** Draws one term alone, in place of the picture. */
  get debug(): DebugView | undefined {
    return this.#shared.debug;
  }

  set debug(view: DebugView | undefined) {
    if (view) checkValue('forest', 'debug', view, oneOf(DEBUG_VIEWS));
    if (view === this.#shared.debug) return;
    this.#shared.debug = view;
    this.#patchAll();
  }

  /** The main viewer's, for sampling on the CPU. */
  get field(): LightField {
    return this.#field.main;
  }

  readonly #options: LightForestOptions;
  readonly #field: SceneField;
  readonly #meters: PerViewer<Meter>;
  readonly #veil: Veil | undefined;
  readonly #shared: SharedInputs;
  readonly #patches: MaterialPatches<{ surveyed?: SurveyedMaterial; plan?: MaterialPlan }>;
  #plans: Map<SurveyedMaterial, MaterialPlan> | undefined;
  #crowns: object[] = [];
  #switch: { on: boolean } | undefined;
  #fault: string | undefined;
  #isCleared = false;

  private constructor(host: SceneHost, options: LightForestOptions, fogHost: FogHostMaker) {
    super(host);
    const { context } = host;
    const { adaptation = true, shade = 0, fog = true, leaves, trees, canopy } = (this.#options = options);
    const field = (this.#field = new SceneField(host, options, (error) => this.started && reportError(error)));
    const meters = (this.#meters = new PerViewer(
      context.viewers,
      (viewer) => new Meter(() => field.of(viewer), viewer),
    ));
    const eye = new Adaptation(context, adaptation);
    eye.shade = shade;
    this.#veil = fog ? new Veil(fogHost(this.#beforeClear)) : undefined;
    this.#shared = { field, context, eye, contact: true, crownsCast: true, debug: undefined };
    this.#patches = new MaterialPatches(host);
    const heights = [canopy?.top, ...(Array.isArray(trees) ? trees.map((tree) => tree?.height) : [])];
    this.undo.push(
      () => (field.dispose(), meters.dispose(), this.#patches.dispose(), this.#plans?.clear()),
      () => this.#veil?.host.dispose(),
      context.sky.follow(),
      context.facts.fields.state(field),
      context.facts.plantHeights.state(heights.reduce((most: number, height) => Math.max(most, height || 0), 0)),
      context.facts.roles.state({ option: 'leaves', selectors: { leaf: leaves } }),
    );
  }

  /** Resolves with the final light in place. On any failure the scene is left as it was. */
  static light(host: SceneHost, given: LightForestOptions, fogHost: FogHostMaker): Promise<Forest> {
    const options = checkedOptions(given);
    const forest = new Forest(host, options, fogHost);
    return forest.start(options, {
      materialAdded: (material) => forest.#plans && forest.#patch(material),
      materialRemoved: (material) => forest.#patches.delete(material),
      surveyed: (materials, asked) => forest.#surveyed(materials, asked),
      frame: (leads) => forest.#frame(leads),
    });
  }

  /** For `forestLookup`. */
  static inputsOf(forest: Forest): [SceneHost, SharedInputs] {
    return [forest.host, forest.#shared];
  }

  report(): MaterialReport[] {
    return [...(this.#plans ?? [])].map(([{ material, look }, plan]) => ({
      name: look.name,
      material,
      role: plan.role,
      reason: plan.reason,
      repairs: Object.entries(plan.repairs).map(([property, to]) => ({
        property,
        from: look[property as 'metalness'],
        to,
      })),
      skipped: this.#skipReason(material, plan),
      notOccluding: this.#field.picker.reasons.get(material),
      dropped: droppedEffects(material),
    }));
  }

  /** What darkens the surface at a world position, such as a pick gives. `normal` defaults to that surface's. */
  explain(point: PointLike, normal?: PointLike): Explanation {
    return explain(
      this.#shared,
      this.#plans!,
      this.host.hasScreenOcclusion(),
      toPoint(point),
      normal && toPoint(normal),
    );
  }

  protected async catchUp(): Promise<void> {
    if (this.#fault && !this.started) throw new Error(`lightForest: ${this.#fault}.`);
    await this.context.sky.ready();
    this.#follow();
    await this.#field.settled();
    for (const viewer of this.context.viewers.all) this.#meters.of(viewer).snap();
    this.#adapt(this.context.viewer);
  }

  *#surveyed(materials: readonly SurveyedMaterial[], asked: boolean): Work {
    const fault = materials.map(({ placements }) => placements.find(this.#objectsTo)).find(Boolean)?.fault;
    if (fault && this.started && fault !== this.#fault)
      console.warn(`lightForest: ${fault}, so it does not block light.`);
    this.#fault = fault;
    if (fault && !this.started) return;

    const cell = FIELD_TIERS[this.#options.quality ?? 'medium'].cellMetres / this.context.metresPerUnit;
    const plans = new Map<SurveyedMaterial, MaterialPlan>();
    for (const surveyed of materials) {
      const plan = planMaterial(surveyed, this.#options, cell);
      const old = this.#patches.notes.get(surveyed.material);
      plans.set(surveyed, plan);
      reportIfUnpatchable(this.host, surveyed);
      if (old?.surveyed !== surveyed || JSON.stringify(old.plan) !== JSON.stringify(plan))
        this.#patch(surveyed.material, surveyed, plan);
      yield;
    }
    this.#plans = plans;
    this.#shared.eye.crownAlbedo = crownAlbedo(plans);
    this.#crowns = yield* largestMeshes(
      materials.filter((surveyed) => plans.get(surveyed)!.leaf),
      CROWNS_ASKED,
      ({ geometry, transforms }) => radiusOf(geometry, transforms, 0),
    );
    // Those that are too new to have been surveyed.
    for (const material of this.context.survey!.materialsInUse)
      if (!this.#patches.notes.has(material)) this.#patch(material);
    yield* this.#field.surveyed(materials, asked);
    this.#follow();
  }

  /** A faulty mesh is no error if the user has left it out. */
  readonly #objectsTo = ({ fault, mesh, material }: Placement): boolean => {
    const { occluders } = this.#options;
    return !!fault && (occluders === undefined || selects(occluders, mesh, material) !== false);
  };

  #follow(): void {
    const shared = this.#shared;
    shared.contact = this.#options.contact ?? !this.host.hasScreenOcclusion();
    shared.crownsCast = !this.context.sun.shadowDistance || !this.#crowns.length || this.#crowns.some(this.#casts);
  }

  readonly #casts = (mesh: object): boolean => this.host.castsShadow(mesh, this.context.sun.light!);

  #frame(leads: boolean): void {
    const { viewer } = this.context;
    if (leads) {
      this.#follow();
      this.#meters.prune();
      this.#meters.of(viewer).advance(this.#field.advance());
    }
    // Fog must stay as the background has been drawn.
    if (this.#isCleared && viewer === this.context.viewers.all[0]) this.#adapt(viewer);
    else this.#look(viewer);
    this.#isCleared = false;
  }

  readonly #beforeClear = (): void => {
    this.#look(this.context.viewers.all[0]);
    this.#isCleared = true;
  };

  #adapt(viewer: View): void {
    const { eye, field } = this.#shared;
    eye.metresPerUnit = field.of(viewer).metresPerUnit;
    eye.adapt(this.#meters.of(viewer).rings);
  }

  /** Gives the next drawing a viewer's eye and fog. */
  #look(viewer: View): void {
    this.#adapt(viewer);
    if (this.enabled && this.context.facts.fields.latest === this.#field)
      this.#veil?.lay(this.#shared.eye, this.#meters.of(viewer).rings);
  }

  #skipReason(material: object, plan?: MaterialPlan): string | undefined {
    return this.host.patcher.refusal(material) ?? (plan?.role === 'sky' ? 'it is the sky' : undefined);
  }

  #patch(material: object, surveyed?: SurveyedMaterial, plan?: MaterialPlan): void {
    const effects = this.#skipReason(material, plan) ? [] : forestEffects(this.#shared, surveyed, plan);
    this.#patches.set(
      material,
      { surveyed, plan },
      effects.map((effect) => ({ ...effect, switch: this.#switch })),
    );
  }

  #patchAll(): void {
    for (const [material, { surveyed, plan }] of this.#patches.notes) this.#patch(material, surveyed, plan);
  }
}
