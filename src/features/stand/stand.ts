/** plantForest, for any engine: streams a forest about the camera and keeps its meshes filled. */
import { pause } from '../../light/copy.ts';
import { contributions } from '../../scene/placements.ts';
import type { SceneContext } from '../../scene/context.ts';
import { watchScene, type SurveyedMaterial, type Watch } from '../../scene/survey.ts';
import type { Weather } from '../../scene/weather.ts';
import type { Point } from '../../core/part.ts';
import type { Batch } from './batch.ts';
import { FrameBudget, TIER_DETAIL } from './budget.ts';
import { CasterPicker } from './casters.ts';
import { contributeNothing, contributeTrees } from './contribute.ts';
import type { DrawnMesh, Lens, StandEngine } from './engine.ts';
import { GROUND_SNAP_METRES, groundShape } from './ground.ts';
import { Kind } from './kind.ts';
import {
  checkOptions,
  checkSpot,
  checkValues,
  DEFAULT_VIEW_METRES,
  type PlantForestOptions,
  type Spot,
  type StandValues,
} from './options.ts';
import { prepare, type Prepared, type PreparedKind } from './prepare.ts';
import { unmoved } from './shape.ts';
import { crowdingAt, IMPOSTOR_LEVEL, ViewPicker } from './view.ts';
import { StandWind } from './wind.ts';
import type { PlantedTree, Woods } from './woods.ts';

export type { PlantedTree };

/** Of the last frame. */
export interface StandStats {
  /** Trees drawn as meshes, and as impostors. */
  trees: number;
  impostors: number;
  /** Trees in the frustum that trunks or terrain hid. */
  hidden: number;
  plants: number;
  drawCalls: number;
  triangles: number;
  /** For one shadow map, before any culling of its own. */
  shadowDrawCalls: number;
  shadowTriangles: number;
  /** 0.6 on `low`, 1 on `medium`, 1.6 on `high`, and up to 40% less among many heavy trees. */
  detail: number;
  /** Spent choosing, streaming and filling buffers. */
  milliseconds: number;
}

/** Streaming gets this much of a frame, and more while the eye has outrun it. */
const [STREAM_MS, CATCH_UP_MS] = [0.7, 6];
/** Cells this near are grown at once, whatever it costs. */
const AT_ONCE_METRES = { trees: 40, cover: 8 };
/** The ground and the light field's trees are made again when the eye has gone this far. */
const DRIFT_METRES = 28;
const ANCHOR_METRES = 256;
/** On `medium`, plants stand still beyond this. */
const WIND_METRES = 28;
const MOST_QUERY_METRES = 2000;

export class Stand {
  readonly weather: Weather;
  readonly #engine: StandEngine;
  readonly #options: PlantForestOptions;
  readonly #state: SceneContext;
  readonly #woods: Woods;
  readonly #trees: Kind[];
  readonly #cover: Kind[];
  readonly #views: Batch[];
  readonly #casters: Batch[];
  readonly #lens: Lens = { toClip: new Float64Array(16), zoom: 0 };
  readonly #view: ViewPicker;
  readonly #shadows: CasterPicker;
  readonly #wind: StandWind;
  readonly #budget = new FrameBudget();
  readonly #values: Required<StandValues> = { wind: 0.3, quality: 'medium', targetFrameMs: 16.7, cull: true };
  readonly #undo: (() => void)[] = [];
  readonly #watch: Watch;
  #ground: { drawn: DrawnMesh; triangles: number; middle: Point } | undefined;
  #anchor: Point = [0, 0, 0];
  #job: Generator<void, void> | undefined;
  readonly #sharedFor = { x: NaN, z: NaN, edits: 0 };
  /** What the casters were chosen with. */
  readonly #castFor = { detail: 0, wind: 0, edits: 0, whole: false };
  #crowding = 1;
  #lastFrameMs = NaN;
  #milliseconds = 0;
  #disposed = false;

  private constructor(engine: StandEngine, options: PlantForestOptions, { woods, trees, cover, replaced }: Prepared) {
    this.#engine = engine;
    this.#options = options;
    this.#woods = woods;
    const { view, sun, weather } = (this.#state = engine.host.context);
    this.weather = weather;
    this.#view = new ViewPicker(view.eye, this.#lens);
    this.#shadows = new CasterPicker(view.eye, sun);
    const draw = ({ parts, own, levels, range }: PreparedKind): Kind => new Kind(engine, parts, own, levels, range);
    [this.#trees, this.#cover] = [trees.map(draw), cover.map(draw)];
    const kinds = [...this.#trees, ...this.#cover];
    this.#views = [...new Set(kinds.flatMap(({ views }) => views))];
    this.#casters = [...new Set(kinds.flatMap(({ casters }) => casters))];
    kinds.forEach(contributeNothing);
    for (const mesh of replaced) {
      contributions.set(mesh, { version: -1, placements: [] });
      this.#undo.push(engine.hide(mesh), () => contributions.delete(mesh));
    }
    this.#wind = new StandWind(engine, kinds);
    this.#undo.push(() => this.#wind.dispose(), ...kinds.map((kind) => () => kind.dispose()));
    this.set(options);
    this.#watch = watchScene(engine.host, {
      surveyed: (materials) => this.#wind.surveyed(materials),
      materialRemoved: (material) => this.#wind.forget(material),
      frame: () => this.#frame(),
      sceneDisposed: () => this.dispose(),
    });
  }

  /** Resolves with the forest in place. On any failure the scene is left as it was. */
  static async plant(engine: StandEngine, options: PlantForestOptions): Promise<Stand> {
    checkOptions(options);
    let materials: readonly SurveyedMaterial[] = [];
    if (!options.trees || options.terrain === undefined) {
      const watch = watchScene(engine.host, { surveyed: (found) => (materials = found) });
      await watch.refresh().finally(watch.stop);
    }
    const stand = new Stand(engine, options, await prepare(engine, options, materials));
    try {
      await stand.settled();
      options.signal?.throwIfAborted();
      return stand;
    } catch (error) {
      stand.dispose();
      throw error;
    }
  }

  get stats(): StandStats {
    const sum = (batches: Iterable<Batch>, of: (batch: Batch) => number): number =>
      [...new Set(batches)].reduce((total, batch) => total + of(batch), 0);
    const count = (batch: Batch): number => batch.count;
    const calls = (batch: Batch): number => batch.count && batch.meshes.length;
    const triangles = (batch: Batch): number => batch.count * batch.triangles;
    const impostors = sum(
      this.#trees.map(({ views }) => views[IMPOSTOR_LEVEL]),
      count,
    );
    return {
      trees:
        sum(
          this.#trees.flatMap(({ views }) => views),
          count,
        ) - impostors,
      impostors,
      hidden: this.#view.hidden,
      plants: sum(
        this.#cover.flatMap(({ views }) => views),
        count,
      ),
      drawCalls: sum(this.#views, calls) + +!!this.#ground,
      triangles: sum(this.#views, triangles) + (this.#ground?.triangles ?? 0),
      shadowDrawCalls: sum(this.#casters, calls),
      shadowTriangles: sum(this.#casters, triangles),
      detail: this.#view.detail,
      milliseconds: this.#milliseconds,
    };
  }

  /** Shows in the next frame. Only starting or stopping the wind compiles anything. */
  set(values: StandValues): void {
    checkValues(values);
    for (const name of Object.keys(this.#values) as (keyof StandValues)[])
      Object.assign(this.#values, { [name]: values[name] ?? this.#values[name] });
    if (!this.#disposed) this.#wind.set(this.#values.wind);
  }

  /** The terrain's height, or NaN where there is none. */
  heightAt(x: number, z: number): number {
    return this.#woods.heightAt(x, z);
  }

  /** The share of open sky that ground cover is scattered by, from 0 to 1. */
  lightAt(x: number, z: number): number {
    checkSpot('the point of lightAt', { x, z });
    return this.#woods.lightAt(x, z);
  }

  /** The trees whose trunks come within `radius` of a point, nearest first. It need not be near the camera. */
  treesNear(x: number, z: number, radius: number): PlantedTree[] {
    checkSpot('the point of treesNear', { x, z });
    if (!(radius >= 0 && radius <= MOST_QUERY_METRES))
      throw new RangeError(`stand.treesNear: radius must be from 0 to ${MOST_QUERY_METRES}, not ${radius}.`);
    return this.#woods.treesNear(x, z, radius);
  }

  /** `kind` is a place in the option `trees`. */
  add(kind: number, spot: Spot | Point): PlantedTree {
    if (!Number.isInteger(kind) || !this.#trees[kind])
      throw new RangeError(`stand.add: kind must be from 0 to ${this.#trees.length - 1}, not ${kind}.`);
    const tree = this.#woods.add(kind, checkSpot('the spot of add', spot));
    if (!tree) throw new RangeError('stand.add: the spot is off the terrain. Give it a y.');
    return tree;
  }

  /** Takes a tree away for good. False if it was not standing. */
  fell(tree: PlantedTree | string): boolean {
    return this.#woods.fell(typeof tree === 'string' ? tree : tree?.id);
  }

  /** Resolves once all about the camera has been grown, and the other capabilities have been told of it. */
  async settled(): Promise<void> {
    this.#engine.host.updateTransforms();
    // Twice, since work that was under way may be for where the camera was.
    for (let pass = 0; pass < 2; pass++) {
      this.#state.refresh();
      while (!this.#disposed && !this.#stream(performance.now() + 4 * CATCH_UP_MS)) await pause(0);
    }
    if (this.#disposed) return;
    this.#choose();
    await this.#watch.refresh();
  }

  /** Restores the scene. Safe at any time, and more than once. */
  dispose(): void {
    this.#disposed = true;
    this.#watch.stop();
    this.#ground?.drawn.dispose();
    this.#ground = this.#job = undefined;
    for (const undo of this.#undo.splice(0)) undo();
  }

  #frame(): void {
    const start = performance.now();
    if (this.#values.quality === 'auto') this.#budget.record(start - this.#lastFrameMs, this.#values.targetFrameMs);
    this.#lastFrameMs = start;
    const { eye } = this.#state.view;
    if (!(Math.abs(eye[0]) + Math.abs(eye[1]) + Math.abs(eye[2]) < 1e7)) return;
    const middle = this.#ground?.middle ?? eye;
    const outrun =
      Math.abs(eye[0] - middle[0]) + Math.abs(eye[2] - middle[2]) > 3 * DRIFT_METRES ||
      this.#woods.trees.grownMetres < this.#viewMetres / 2;
    this.#stream(start + (outrun ? CATCH_UP_MS : STREAM_MS));
    this.#choose();
    this.#milliseconds = performance.now() - start;
  }

  get #viewMetres(): number {
    return this.#options.viewDistance ?? DEFAULT_VIEW_METRES;
  }

  /** True once nothing is left to do. */
  #stream(deadlineMs: number): boolean {
    const { trees, cover, edits } = this.#woods;
    const { eye } = this.#state.view;
    cover.follow(eye[0], eye[2], AT_ONCE_METRES.cover, deadlineMs);
    // While there is a job, it has its share first, so that a fast eye cannot starve it.
    trees.follow(
      eye[0],
      eye[2],
      AT_ONCE_METRES.trees,
      this.#job && trees.grownMetres > this.#viewMetres / 2 ? 0 : deadlineMs,
    );
    const was = this.#sharedFor;
    const drifted = !((eye[0] - was.x) ** 2 + (eye[2] - was.z) ** 2 < DRIFT_METRES ** 2);
    if (!this.#job && (drifted || edits !== was.edits)) this.#job = this.#share(drifted);
    while (this.#job) {
      if (this.#job.next().done) this.#job = undefined;
      else if (performance.now() > deadlineMs) break;
    }
    return !this.#job && trees.grownMetres === Infinity && cover.grownMetres === Infinity;
  }

  /** Makes the ground and the light field's trees again, and hands both over together. */
  *#share(moved: boolean): Generator<void, void> {
    const { ground } = this.#options;
    const { trees, heightAt } = this.#woods;
    const was = this.#sharedFor;
    if (moved) [was.x, , was.z] = this.#state.view.eye;
    const [x, z] = [was.x, was.z].map((metres) => Math.round(metres / GROUND_SNAP_METRES) * GROUND_SNAP_METRES);
    const shape = moved && ground && (yield* groundShape(heightAt, ground, x, z, this.#viewMetres + 2 * DRIFT_METRES));
    const { eye } = this.#state.view;
    // The rim may wait, if the eye keeps moving on.
    for (
      let turns = 0;
      trees.grownMetres < (turns < 8 ? Infinity : 0.8 * this.#viewMetres) ||
      (trees.grownMetres < Infinity && was.x === eye[0]);
      turns++
    ) {
      trees.follow(eye[0], eye[2], 0, performance.now() + STREAM_MS / 2);
      yield;
    }
    was.edits = this.#woods.edits;
    yield* contributeTrees(trees, this.#trees, was.x, was.z);
    if (!shape) return;
    const drawn = this.#engine.addMesh({ name: 'ground', shape, material: ground.material, pass: 'view', order: 0.4 });
    drawn.show(unmoved(), 1, [x, 0, z]);
    this.#ground?.drawn.dispose();
    this.#ground = { drawn, triangles: shape.indices.length / 3, middle: [x, 0, z] };
  }

  #choose(): void {
    const { quality, cull } = this.#values;
    const { eye, known } = this.#state.view;
    const view = this.#view;
    const detail = quality === 'auto' ? this.#budget.detail : TIER_DETAIL[quality];
    view.cull = cull && known;
    if (known) this.#engine.readLens(this.#lens);
    if (Math.max(Math.abs(eye[0] - this.#anchor[0]), Math.abs(eye[2] - this.#anchor[2])) > ANCHOR_METRES)
      this.#anchor = [Math.round(eye[0]), 0, Math.round(eye[2])];

    let coverMetres = 0;
    for (const kind of this.#cover)
      coverMetres = Math.max(coverMetres, (kind.range = kind.fullRange * Math.min(Math.sqrt(detail), 1)));
    this.#chooseCasters(detail);
    for (const batch of this.#views) batch.begin(this.#anchor);
    view.detail = detail;
    view.pick(this.#woods.cover, this.#cover, coverMetres, false);
    view.detail *= this.#crowding;
    view.pick(this.#woods.trees, this.#trees, this.#viewMetres, true);
    for (const batch of this.#views) batch.end();
  }

  #chooseCasters(detail: number): void {
    const { trees, cover, edits, heightAt } = this.#woods;
    const { view, sun } = this.#state;
    const shadows = this.#shadows;
    const was = this.#castFor;
    const wind = this.#values.wind && WIND_METRES * detail;
    if (shadows.isStale || detail !== was.detail || wind !== was.wind || edits !== was.edits || !was.whole) {
      shadows.begin(this.#options.shadowDistance);
      Object.assign(was, {
        detail,
        wind,
        edits,
        whole: trees.grownMetres > Math.min(2 * shadows.radius, this.#viewMetres / 2) && cover.grownMetres > 15,
      });
      this.#crowding = crowdingAt(trees, this.#trees, view.eye);
      this.#wind.values.range = wind * this.#crowding || 1;
      this.#wind.followGround(heightAt);
      for (const batch of this.#casters) batch.begin(this.#anchor);
      // Little sun gets into a crowded stand, so its shadows give up detail sooner than its picture does.
      shadows.pick(trees, this.#trees, detail * this.#crowding ** 3, wind * this.#crowding);
      shadows.pick(cover, this.#cover, detail, Infinity);
      for (const batch of this.#casters) batch.end();
    }
    if (sun.light)
      for (const batch of this.#casters)
        for (const mesh of batch.meshes) mesh.castFrom?.(sun.light, view.eye, shadows.radius);
  }
}
