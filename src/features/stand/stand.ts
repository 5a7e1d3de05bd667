/** plantForest, for any engine: streams a forest about the camera and keeps its meshes filled. */
import { inSlices, pause } from '../../core/slices.ts';
import { Feature } from '../../scene/feature.ts';
import { Survey, type SurveyedMaterial, type SurveyListener } from '../../scene/survey.ts';
import type { Point } from '../../core/part.ts';
import type { Batch } from './batch.ts';
import { FrameBudget, TIER_DETAIL } from './budget.ts';
import { CasterPicker } from './casters.ts';
import { contributeNothing, contributeTrees } from './contribute.ts';
import type { DrawnMesh, StandEngine } from './engine.ts';
import { GROUND_SNAP_METRES, groundShape } from './ground.ts';
import { Kind } from './kind.ts';
import {
  checkOptions,
  checkSpot,
  checkedValues,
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

export class Stand extends Feature {
  readonly #engine: StandEngine;
  readonly #options: PlantForestOptions;
  readonly #woods: Woods;
  readonly #trees: Kind[];
  readonly #cover: Kind[];
  readonly #views: Batch[];
  readonly #casters: Batch[];
  readonly #view: ViewPicker;
  readonly #shadows: CasterPicker;
  /** The main viewer's, about which the forest grows. */
  readonly #eye: Point = this.context.viewers.all[0].eye;
  readonly #wind: StandWind;
  readonly #budget = new FrameBudget();
  #values: StandValues & Required<Omit<StandValues, 'wind'>> = {
    quality: this.context.tier,
    targetFrameMs: 16.7,
    cull: true,
  };
  #ground: { drawn: DrawnMesh; triangles: number; middle: Point } | undefined;
  #anchor: Point = [0, 0, 0];
  #job: Generator<void, void> | undefined;
  readonly #sharedFor = { x: NaN, z: NaN, edits: 0 };
  /** What the casters were chosen with. */
  readonly #castFor = { detail: 0, wind: 0, edits: 0, whole: false };
  #crowding = 1;
  #lastFrameMs = NaN;
  #milliseconds = 0;
  #retractWind = (): void => {};

  private constructor(engine: StandEngine, options: PlantForestOptions, { woods, trees, cover, replaced }: Prepared) {
    super(engine.host);
    const { lens, sun, facts } = this.context;
    this.#engine = engine;
    this.#options = options;
    this.#woods = woods;
    this.#view = new ViewPicker(lens.eye, lens);
    this.#shadows = new CasterPicker(this.#eye, sun);
    const draw = ({ parts, own, levels, range }: PreparedKind): Kind => new Kind(engine, parts, own, levels, range);
    [this.#trees, this.#cover] = [trees.map(draw), cover.map(draw)];
    const kinds = [...this.#trees, ...this.#cover];
    this.#views = [...new Set(kinds.flatMap(({ views }) => views))];
    this.#casters = [...new Set(kinds.flatMap(({ casters }) => casters))];
    kinds.forEach(contributeNothing);
    for (const mesh of replaced) {
      facts.meshes.set(mesh, { version: 0, placements: [] });
      this.undo.push(engine.hide(mesh), () => facts.meshes.delete(mesh));
    }
    this.#wind = new StandWind(engine, kinds);
    this.undo.push(() => this.#wind.dispose(), ...kinds.map((kind) => () => kind.dispose()));
    this.undo.push(() => {
      this.#retractWind();
      this.#ground?.drawn.dispose();
      this.#ground = this.#job = undefined;
    });
    this.set(options);
  }

  /** Resolves with the forest in place. On any failure the scene is left as it was. */
  static async plant(engine: StandEngine, options: PlantForestOptions): Promise<Stand> {
    checkOptions(options);
    let materials: readonly SurveyedMaterial[] = [];
    const reader: SurveyListener = {
      *surveyed(found) {
        yield void (materials = found);
      },
    };
    const survey = Survey.watch(engine.host, reader);
    const retractRoles = engine.host.context.facts.roles.state({ option: 'roles', selectors: options.roles ?? {} });
    try {
      if (!options.trees || options.terrain === undefined) await survey.refresh();
      const stand = new Stand(engine, options, await prepare(engine, options, materials));
      return await stand.start(options, {
        surveyed: (found) => stand.#wind.surveyed(found),
        materialRemoved: (material) => stand.#wind.forget(material),
        frame: (leads) => stand.#frame(leads),
      });
    } finally {
      retractRoles();
      survey.unwatch(reader);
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
    const { wind, quality, targetFrameMs, cull } = values;
    this.#values = { ...this.#values, ...checkedValues({ wind, quality, targetFrameMs, cull }) };
    if (this.disposed) return;
    if (wind !== undefined) {
      this.#retractWind();
      this.#retractWind = this.context.facts.wind.state(wind);
    }
    this.#wind.set(this.#windStrength);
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

  /** Resolves once all about the camera has been grown, and the other features have been told of it. */
  override async settled(): Promise<void> {
    await inSlices(this.host.updateTransforms());
    // Twice, since work that was under way may be for where the camera was.
    for (let pass = 0; pass < 2 && !this.disposed; pass++) {
      this.context.lookAhead();
      while (!this.disposed && !this.#stream(performance.now() + 2 * CATCH_UP_MS)) await pause(0);
    }
    if (this.disposed) return;
    this.context.lookAhead();
    this.#chooseCasters();
    this.#chooseViews();
    await super.settled();
  }

  /** All is grown before the survey, which must hear of it. */
  protected async catchUp(): Promise<void> {}

  /** The forest grows about the main viewer. Any other camera that sees it only has its own view chosen. */
  #frame(leads: boolean): void {
    const { viewer, viewers, lensSeesWorld, lens } = this.context;
    const start = performance.now();
    const isMain = leads && viewer === viewers.all[0];
    const { eye } = lens;
    if (!(Math.abs(eye[0]) + Math.abs(eye[1]) + Math.abs(eye[2]) < 1e7)) return;
    if (isMain) this.#advance(start);
    if (isMain || lensSeesWorld) this.#chooseViews();
    this.#milliseconds = (isMain ? 0 : this.#milliseconds) + performance.now() - start;
  }

  #advance(startMs: number): void {
    if (this.#values.quality === 'auto') this.#budget.record(startMs - this.#lastFrameMs, this.#values.targetFrameMs);
    this.#lastFrameMs = startMs;
    const eye = this.#eye;
    const middle = this.#ground?.middle ?? eye;
    const outrun =
      Math.abs(eye[0] - middle[0]) + Math.abs(eye[2] - middle[2]) > 3 * DRIFT_METRES ||
      this.#woods.trees.grownMetres < this.#viewMetres / 2;
    this.#stream(startMs + (outrun ? CATCH_UP_MS : STREAM_MS));
    this.#chooseCasters();
  }

  get #windStrength(): number {
    return this.#values.wind ?? this.context.wind;
  }

  get #detail(): number {
    const { quality } = this.#values;
    return quality === 'auto' ? this.#budget.detail : TIER_DETAIL[quality];
  }

  get #viewMetres(): number {
    return this.#options.viewDistance ?? DEFAULT_VIEW_METRES;
  }

  /** True once nothing is left to do. */
  #stream(deadlineMs: number): boolean {
    const { trees, cover, edits } = this.#woods;
    const eye = this.#eye;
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
    if (moved) [was.x, , was.z] = this.#eye;
    const [x, z] = [was.x, was.z].map((metres) => Math.round(metres / GROUND_SNAP_METRES) * GROUND_SNAP_METRES);
    const shape = moved && ground && (yield* groundShape(heightAt, ground, x, z, this.#viewMetres + 2 * DRIFT_METRES));
    const eye = this.#eye;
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

  #chooseViews(): void {
    const view = this.#view;
    const detail = this.#detail;
    let coverMetres = 0;
    for (const { range } of this.#cover) coverMetres = Math.max(coverMetres, range);
    view.cull = this.#values.cull && !!this.context.lens.camera;
    for (const batch of this.#views) batch.begin(this.#anchor);
    view.detail = detail;
    view.pick(this.#woods.cover, this.#cover, coverMetres, false);
    view.detail *= this.#crowding;
    view.pick(this.#woods.trees, this.#trees, this.#viewMetres, true);
    for (const batch of this.#views) batch.end();
  }

  #chooseCasters(): void {
    const { trees, cover, edits, heightAt } = this.#woods;
    const { sun } = this.context;
    const eye = this.#eye;
    const detail = this.#detail;
    const shadows = this.#shadows;
    const was = this.#castFor;
    const wind = this.#windStrength && WIND_METRES * detail;
    this.#wind.set(this.#windStrength);
    if (Math.max(Math.abs(eye[0] - this.#anchor[0]), Math.abs(eye[2] - this.#anchor[2])) > ANCHOR_METRES)
      this.#anchor = [Math.round(eye[0]), 0, Math.round(eye[2])];
    for (const kind of this.#cover) kind.range = kind.fullRange * Math.min(Math.sqrt(detail), 1);
    if (shadows.isStale || detail !== was.detail || wind !== was.wind || edits !== was.edits || !was.whole) {
      shadows.begin(this.#options.shadowDistance);
      Object.assign(was, {
        detail,
        wind,
        edits,
        whole: trees.grownMetres > Math.min(2 * shadows.radius, this.#viewMetres / 2) && cover.grownMetres > 15,
      });
      this.#crowding = crowdingAt(trees, this.#trees, eye);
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
        for (const mesh of batch.meshes) mesh.castFrom?.(sun.light, eye, shadows.radius);
  }
}
