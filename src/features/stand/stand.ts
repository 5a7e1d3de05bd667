/** plantForest, for any engine: streams a forest about the camera and keeps its meshes filled. */
import { inSlices, pause } from '../../core/slices.ts';
import { Feature } from '../../scene/feature.ts';
import { Survey, type SurveyedMaterial, type SurveyListener } from '../../scene/survey.ts';
import type { Point } from '../../core/part.ts';
import type { Batch } from './batch.ts';
import { FrameBudget, TIER_DETAIL } from './budget.ts';
import { contributeNothing } from './contribute.ts';
import type { StandEngine } from './engine.ts';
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
import { CATCH_UP_MS, Streaming } from './streaming.ts';
import type { Surroundings } from './surroundings.ts';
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

const ANCHOR_METRES = 256;
/** On `medium`, plants stand still beyond this. */
const WIND_METRES = 28;
const MOST_QUERY_METRES = 2000;

export class Stand extends Feature {
  readonly #options: PlantForestOptions;
  readonly #woods: Woods;
  readonly #trees: Kind[];
  readonly #cover: Kind[];
  readonly #views: Batch[];
  readonly #casters: Batch[];
  readonly #view: ViewPicker;
  readonly #streaming: Streaming;
  readonly #wind: StandWind;
  readonly #budget = new FrameBudget();
  #values: StandValues & Required<Omit<StandValues, 'wind'>> = {
    quality: this.context.tier,
    targetFrameMs: 16.7,
    cull: true,
  };
  #anchor: Point = [0, 0, 0];
  /** What the casters were chosen with. */
  readonly #castFor = { detail: 0, wind: 0, edits: 0, whole: false, all: [] as readonly Surroundings[] };
  #lastFrameMs = NaN;
  #milliseconds = 0;
  #retractWind = (): void => {};

  private constructor(engine: StandEngine, options: PlantForestOptions, { woods, trees, cover, replaced }: Prepared) {
    super(engine.host);
    const { lens, facts } = this.context;
    this.#options = options;
    this.#woods = woods;
    this.#view = new ViewPicker(lens.eye, lens);
    const draw = (prepared: PreparedKind): Kind => new Kind(engine, prepared);
    [this.#trees, this.#cover] = [trees.map(draw), cover.map(draw)];
    const kinds = [...this.#trees, ...this.#cover];
    this.#views = [...new Set(kinds.flatMap(({ views }) => views))];
    this.#casters = [...new Set(kinds.flatMap(({ casters }) => casters))];
    kinds.forEach(contributeNothing);
    for (const mesh of replaced) {
      facts.meshes.set(mesh, { version: 0, placements: [] });
      this.undo.push(engine.hide(mesh), () => facts.meshes.delete(mesh));
    }
    this.#streaming = new Streaming(engine, woods, this.#trees, this.#viewMetres, options.ground);
    this.#wind = new StandWind(engine, kinds, () => this.#shown);
    this.undo.push(() => this.#wind.dispose(), ...kinds.map((kind) => () => kind.dispose()));
    this.undo.push(() => (this.#retractWind(), this.#streaming.dispose()));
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
      drawCalls: sum(this.#views, calls) + +!!this.#streaming.ground,
      triangles: sum(this.#views, triangles) + (this.#streaming.ground?.triangles ?? 0),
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
      while (!this.disposed && !this.#streaming.stream(performance.now() + 2 * CATCH_UP_MS)) await pause(0);
    }
    if (this.disposed) return;
    this.context.lookAhead();
    this.#chooseCasters();
    this.#chooseViews();
    await super.settled();
  }

  /** All is grown before the survey, which must hear of it. */
  protected async catchUp(): Promise<void> {}

  /** The forest grows in the main viewer's frame. Any other camera that sees it only has its own view chosen. */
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
    this.#streaming.stream(startMs + this.#streaming.budgetMs);
    this.#chooseCasters();
  }

  /** Those of the viewer that is being drawn. */
  get #shown(): Surroundings {
    const { surroundings } = this.#streaming;
    return surroundings.kept.get(this.context.viewer) ?? surroundings.main;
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

  #chooseViews(): void {
    const view = this.#view;
    const detail = this.#detail;
    const { trees, cover, crowding } = this.#shown;
    let coverMetres = 0;
    for (const { range } of this.#cover) coverMetres = Math.max(coverMetres, range);
    view.cull = this.#values.cull && !!this.context.lens.camera;
    for (const batch of this.#views) batch.begin(this.#anchor);
    view.detail = detail;
    view.pick(cover, this.#cover, coverMetres, false);
    view.detail *= crowding;
    view.pick(trees, this.#trees, this.#viewMetres, true);
    for (const batch of this.#views) batch.end();
  }

  #chooseCasters(): void {
    const { edits } = this.#woods;
    const { all } = this.#streaming;
    const { eye, shadows } = all[0];
    const { sun } = this.context;
    const detail = this.#detail;
    const was = this.#castFor;
    const wind = this.#windStrength && WIND_METRES * detail;
    this.#wind.set(this.#windStrength);
    if (Math.max(Math.abs(eye[0] - this.#anchor[0]), Math.abs(eye[2] - this.#anchor[2])) > ANCHOR_METRES)
      this.#anchor = [Math.round(eye[0]), 0, Math.round(eye[2])];
    for (const kind of this.#cover) kind.range = kind.fullRange * Math.min(Math.sqrt(detail), 1);
    const holds = was.whole && all === was.all && detail === was.detail && wind === was.wind && edits === was.edits;
    if (!holds || all.some(hasStaleShadows)) {
      this.#fillCasters(detail, wind);
      const whole = all.every(
        ({ trees, cover }) =>
          trees.grownMetres > Math.min(2 * shadows.radius, this.#viewMetres / 2) && cover.grownMetres > 15,
      );
      Object.assign(was, { detail, wind, edits, whole, all });
    }
    if (sun.light)
      for (const batch of this.#casters)
        for (const mesh of batch.meshes) mesh.castFrom?.(sun.light, eye, shadows.radius);
  }

  /** All viewers share one set of casters, so that taking turns at the screen redraws no shadow map. */
  #fillCasters(detail: number, windMetres: number): void {
    const { all } = this.#streaming;
    for (const around of all) {
      around.shadows.begin(this.#options.shadowDistance);
      around.crowding = crowdingAt(around.trees, this.#trees, around.eye);
      around.windMetres = windMetres * around.crowding;
      around.followGround(this.#woods.heightAt);
    }
    // Little sun gets into a crowded stand, so its shadows give up detail sooner than its picture does.
    const ofTrees = all.map(({ eye, crowding, windMetres }) => ({ eye, detail: detail * crowding ** 3, windMetres }));
    const ofCover = all.map(({ eye }) => ({ eye, detail, windMetres: Infinity }));
    for (const batch of this.#casters) batch.begin(this.#anchor);
    all.forEach(({ shadows, trees, cover }, own) => {
      shadows.pick(trees, this.#trees, ofTrees, own);
      shadows.pick(cover, this.#cover, ofCover, own);
    });
    for (const batch of this.#casters) batch.end();
  }
}

const hasStaleShadows = ({ shadows }: Surroundings): boolean => shadows.isStale;
