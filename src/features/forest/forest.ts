/** lightForest, for any engine: surveys the scene, keeps its light field solved, and patches its materials. */
import type { LightField } from '../../light/field.ts';
import { LiveField } from '../../light/live.ts';
import type { Occluder } from '../../light/scene.ts';
import { attachEffect, droppedEffects } from '../../patch/attach.ts';
import type { EffectKind } from '../../patch/effect.ts';
import type { SceneHost } from '../../scene/host.ts';
import { scaleOf } from '../../core/maths.ts';
import { remember } from '../../core/remember.ts';
import type { Placement } from '../../scene/placements.ts';
import { selects } from '../../scene/selector.ts';
import { watchScene, type SurveyedMaterial, type Watch } from '../../scene/survey.ts';
import type { Weather } from '../../scene/weather.ts';
import { boundsOf } from '../../core/bounds.ts';
import type { Point } from '../../core/part.ts';
import type { Role } from '../../scene/roles/classify.ts';
import { Adaptation } from './adaptation.ts';
import { DEBUG_VIEWS, forestEffects, type DebugView, type SharedInputs } from './effects.ts';
import { explain, type Explanation } from './explain.ts';
import { OccluderPicker, sameOccluders } from './occluders.ts';
import { checkOptions, type LightForestOptions } from './options.ts';
import { planMaterial, type MaterialPlan } from './plan.ts';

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

/** What other capabilities read of a forest. */
export const internalsOf: WeakMap<Forest, { host: SceneHost; shared: SharedInputs }> = new WeakMap();

/** Each scene's forests that light it, and do not only lend it their field. */
export const forestsOf = (host: SceneHost): Set<Forest> => remember(lighting, host, () => new Set());
const lighting = new WeakMap<SceneHost, Set<Forest>>();

export class Forest {
  readonly weather: Weather;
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

  /** Draws one term alone, in place of the picture. */
  get debug(): DebugView | undefined {
    return this.#shared.debug;
  }

  set debug(view: DebugView | undefined) {
    if (view && !DEBUG_VIEWS.includes(view))
      throw new RangeError(`forest.debug must be one of ${DEBUG_VIEWS.join(', ')}.`);
    if (view === this.#shared.debug) return;
    this.#shared.debug = view;
    this.#patchAll();
  }

  /** For custom shaders, and for sampling on the CPU. */
  get field(): LightField {
    return this.#field;
  }

  readonly #host: SceneHost;
  readonly #options: LightForestOptions;
  readonly #effectsFor: typeof forestEffects;
  readonly #field: LiveField;
  readonly #adaptation: Adaptation;
  readonly #shared: SharedInputs;
  readonly #picker: OccluderPicker;
  readonly #watch: Watch;
  readonly #patches = new Map<object, { detach(): void; surveyed?: SurveyedMaterial; plan?: MaterialPlan }>();
  #plans = new Map<SurveyedMaterial, MaterialPlan>();
  #occluders: Occluder[] | undefined;
  #crowns: object[] = [];
  #switch: { on: boolean } | undefined;
  #fault: string | undefined;
  #started = false;
  #pickedWithCamera = false;
  #lastFrameMs = performance.now();

  private constructor(host: SceneHost, options: LightForestOptions, effectsFor: typeof forestEffects) {
    this.#effectsFor = effectsFor;
    if (effectsFor === forestEffects) forestsOf(host).add(this);
    const state = host.context;
    this.#host = host;
    this.#options = options;
    this.weather = state.weather;
    const onError = (error: Error): void => void (this.#started && reportError(error));
    const field = (this.#field = new LiveField({ ...options, signal: undefined, tier: options.quality, onError }));
    this.#adaptation = new Adaptation(field, state.view, options.adaptation ?? true);
    this.#shared = { field, state, eye: this.#adaptation, contact: true, crownsCast: true, debug: undefined };
    internalsOf.set(this, { host, shared: this.#shared });
    this.#picker = new OccluderPicker(options);
    this.#watch = watchScene(host, {
      materialAdded: (material) => this.#occluders && this.#patch(material),
      materialRemoved: (material) => this.#unpatch(material),
      surveyed: (materials) => this.#surveyed(materials),
      frame: () => this.#frame(),
      sceneDisposed: () => this.dispose(),
    });
  }

  /** Resolves with the final light in place. On any failure the scene is left as it was. */
  static async light(
    host: SceneHost,
    options: LightForestOptions,
    effectsFor: typeof forestEffects = forestEffects,
  ): Promise<Forest> {
    checkOptions(options);
    const forest = new Forest(host, options, effectsFor);
    const abort = (): void => forest.dispose();
    options.signal?.addEventListener('abort', abort);
    try {
      await forest.settled();
      forest.#started = true;
      return forest;
    } catch (error) {
      forest.dispose();
      throw options.signal?.aborted ? options.signal.reason : error;
    } finally {
      options.signal?.removeEventListener('abort', abort);
    }
  }

  /** Resolves once the light and the eye have caught up with the scene, the sun and the camera as they are now. */
  async settled(): Promise<void> {
    await this.#watch.refresh();
    if (this.#fault && !this.#started) throw new Error(`lightForest: ${this.#fault}.`);
    this.#follow();
    await this.#field.settled();
    this.#adaptation.snap();
  }

  report(): MaterialReport[] {
    return [...this.#plans].map(([{ material, look }, plan]) => ({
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
      notOccluding: this.#picker.reasons.get(material),
      dropped: droppedEffects(material),
    }));
  }

  /** What darkens the surface at a world position, such as a pick gives. `normal` defaults to that surface's. */
  explain(point: PointLike, normal?: PointLike): Explanation {
    return explain(
      this.#shared,
      this.#plans,
      this.#host.hasScreenOcclusion(),
      toPoint(point),
      normal && toPoint(normal),
    );
  }

  /** Restores the scene. Safe at any time, and more than once. */
  dispose(): void {
    forestsOf(this.#host).delete(this);
    this.#watch.stop();
    this.#field.dispose();
    this.#adaptation.dispose();
    for (const material of this.#patches.keys()) this.#unpatch(material);
    this.#plans.clear();
  }

  #surveyed(materials: readonly SurveyedMaterial[]): void {
    const fault = materials
      .flatMap(({ placements }) => placements)
      .find((placement) => this.#objectsTo(placement))?.fault;
    if (fault && this.#started && fault !== this.#fault)
      console.warn(`lightForest: ${fault}, so it does not block light.`);
    this.#fault = fault;
    if (fault && !this.#started) return;

    this.#plans = new Map(materials.map((surveyed) => [surveyed, planMaterial(surveyed, this.#options)]));
    for (const [surveyed, plan] of this.#plans) {
      const old = this.#patches.get(surveyed.material);
      if (old?.surveyed !== surveyed || JSON.stringify(old.plan) !== JSON.stringify(plan))
        this.#patch(surveyed.material, surveyed, plan);
    }
    const crowns = [...this.#plans].filter(([, plan]) => plan.leaf).flatMap(([{ placements }]) => placements);
    const reach = ({ geometry, transforms: m }: Placement): number => boundsOf(geometry).radius * scaleOf(m)[1];
    this.#crowns = crowns
      .sort((a, b) => reach(b) - reach(a))
      .slice(0, CROWNS_ASKED)
      .map(({ mesh }) => mesh);

    this.#pickOccluders();
    this.#follow();
  }

  #pickOccluders(): void {
    const { view } = this.#shared.state;
    this.#pickedWithCamera = view.known;
    const occluders = this.#picker.pick(this.#plans, view.known ? view.eye : undefined);
    if (this.#occluders && sameOccluders(this.#occluders, occluders)) return;
    this.#occluders = occluders;
    const { trees, canopy, groundHeight, groundColor, metresPerUnit } = this.#options;
    this.#field.setScene({ occluders, trees, canopy, groundHeight, groundColor, metresPerUnit });
  }

  /** A faulty mesh is no error if the user has left it out. */
  #objectsTo({ fault, mesh, material }: Placement): boolean {
    const { occluders } = this.#options;
    return !!fault && (occluders === undefined || selects(occluders, mesh, material) !== false);
  }

  #follow(): void {
    const shared = this.#shared;
    const { sun, view } = shared.state;
    this.#field.setSun(sun.light ? sun.direction : null);
    if (view.known) this.#field.setFocus(view.eye[0], view.eye[1], view.eye[2]);
    shared.contact = this.#options.contact ?? !this.#host.hasScreenOcclusion();
    shared.crownsCast = !sun.shadowDistance || !this.#crowns.length || this.#crowns.some(this.#casts);
  }

  readonly #casts = (mesh: object): boolean => this.#host.castsShadow(mesh, this.#shared.state.sun.light!);

  #frame(): void {
    const seconds = (performance.now() - this.#lastFrameMs) / 1000;
    this.#lastFrameMs += seconds * 1000;
    // On three the camera, and so the player, is not known before the first frame.
    if (this.#occluders && !this.#pickedWithCamera && this.#shared.state.view.known) this.#pickOccluders();
    this.#follow();
    this.#field.advance(seconds);
    this.#adaptation.advance(seconds);
  }

  #skipReason(material: object, plan?: MaterialPlan): string | undefined {
    return this.#host.patcher.refusal(material) ?? (plan?.role === 'sky' ? 'it is the sky' : undefined);
  }

  #patch(material: object, surveyed?: SurveyedMaterial, plan?: MaterialPlan): void {
    const old = this.#patches.get(material);
    let detach = (): void => {};
    if (!this.#skipReason(material, plan)) {
      const effects = this.#effectsFor(this.#shared, surveyed, plan).map((effect) => ({
        ...effect,
        switch: this.#switch,
      }));
      detach = attachEffect(this.#host.patcher, material, ...effects);
    }
    // After the new ones are on, so that the textures they share stay uploaded.
    old?.detach();
    this.#patches.set(material, { detach, surveyed, plan });
  }

  #patchAll(): void {
    for (const [material, { surveyed, plan }] of this.#patches) this.#patch(material, surveyed, plan);
  }

  #unpatch(material: object): void {
    this.#patches.get(material)?.detach();
    this.#patches.delete(material);
  }
}
