/** Grows a forest about each viewer, a little in every frame, and keeps its ground and the light field's trees in step. */
import { isSameList } from '../../core/lists.ts';
import { PerViewer } from '../../scene/viewers.ts';
import { contributeTrees } from './contribute.ts';
import type { DrawnMesh, StandEngine } from './engine.ts';
import { GROUND_SNAP_METRES, groundShape } from './ground.ts';
import type { Kind } from './kind.ts';
import type { GroundOptions } from './options.ts';
import { unmoved } from './shape.ts';
import { Surroundings } from './surroundings.ts';
import type { Woods } from './woods.ts';

/** Streaming gets this much of a frame, and more while an eye has outrun it. */
export const [STREAM_MS, CATCH_UP_MS] = [0.7, 6];
/** The ground and the light field's trees are made again when an eye has gone this far. */
const DRIFT_METRES = 28;

export class Streaming {
  readonly surroundings: PerViewer<Surroundings>;
  /** One for each viewer, the main one first. It is a new list when a viewer has come or gone. */
  all: readonly Surroundings[] = [];
  ground: { drawn: DrawnMesh; triangles: number } | undefined;
  readonly #engine: StandEngine;
  readonly #woods: Woods;
  readonly #kinds: readonly Kind[];
  readonly #viewMetres: number;
  readonly #groundOptions: GroundOptions | undefined;
  #job: Generator<void, void> | undefined;
  #sharedEdits = 0;

  constructor(engine: StandEngine, woods: Woods, kinds: readonly Kind[], viewMetres: number, ground?: GroundOptions) {
    const { viewers, sun } = engine.host.context;
    this.surroundings = new PerViewer(viewers, ({ eye }) => new Surroundings(woods, eye, sun));
    this.#engine = engine;
    this.#woods = woods;
    this.#kinds = kinds;
    this.#viewMetres = viewMetres;
    this.#groundOptions = ground;
  }

  /** How long this frame should give to `stream`. */
  get budgetMs(): number {
    return this.all.some(this.#hasOutrun) ? CATCH_UP_MS : STREAM_MS;
  }

  /** True once nothing is left to do. */
  stream(deadlineMs: number): boolean {
    this.#followViewers();
    let [drifted, grown] = [false, true];
    for (let i = 0; i < this.all.length; i++) {
      const around = this.all[i];
      // While there is a job, it has its share first, so that a fast eye cannot starve it.
      around.grow(deadlineMs, this.#job && around.trees.grownMetres > this.#viewMetres / 2 ? 0 : deadlineMs);
      drifted ||= !(around.driftedMetres < DRIFT_METRES);
      grown &&= around.isGrown;
    }
    if (!this.#job && (drifted || this.#woods.edits !== this.#sharedEdits)) this.#job = this.#share(drifted);
    while (this.#job) {
      if (this.#job.next().done) this.#job = undefined;
      else if (performance.now() > deadlineMs) break;
    }
    return !this.#job && grown;
  }

  dispose(): void {
    this.ground?.drawn.dispose();
    this.ground = this.#job = undefined;
  }

  readonly #hasOutrun = ({ driftedMetres, trees }: Surroundings): boolean =>
    driftedMetres > 2 * DRIFT_METRES || trees.grownMetres < this.#viewMetres / 2;

  #followViewers(): void {
    const { all } = this.#engine.host.context.viewers;
    if (all.length === 1 && this.all.length === 1) return;
    this.surroundings.prune();
    const now = all.map((viewer) => this.surroundings.of(viewer));
    if (!isSameList(now, this.all)) this.all = now;
  }

  /** Makes the ground and the light field's trees again, and hands both over together. */
  *#share(moved: boolean): Generator<void, void> {
    const { all } = this;
    const options = this.#groundOptions;
    for (const { sharedAt, eye } of moved ? all : []) sharedAt.splice(0, 2, eye[0], eye[2]);
    const snap = (metres: number): number => Math.round(metres / GROUND_SNAP_METRES) * GROUND_SNAP_METRES;
    const middles = all.map(({ sharedAt }): [number, number] => [snap(sharedAt[0]), snap(sharedAt[1])]);
    const radiusMetres = this.#viewMetres + 2 * DRIFT_METRES;
    const shape = moved && options && (yield* groundShape(this.#woods.heightAt, options, middles, radiusMetres));
    for (const around of all) yield* this.#growToTheRim(around);
    this.#sharedEdits = this.#woods.edits;
    yield* contributeTrees(all, this.#kinds);
    if (!shape) return;
    const drawn = this.#engine.addMesh({ name: 'ground', shape, material: options.material, pass: 'view', order: 0.4 });
    drawn.show(unmoved(), 1, [middles[0][0], 0, middles[0][1]]);
    this.ground?.drawn.dispose();
    this.ground = { drawn, triangles: shape.indices.length / 3 };
  }

  /** An eye that keeps moving never has its farthest trees grown, so after a while most of them will do. */
  *#growToTheRim(around: Surroundings): Generator<void, void> {
    const { trees, eye } = around;
    const wantedMetres = (turns: number): number =>
      turns < 8 || !around.driftedMetres ? Infinity : 0.8 * this.#viewMetres;
    for (let turns = 0; trees.grownMetres < wantedMetres(turns); turns++)
      yield trees.follow(eye[0], eye[2], 0, performance.now() + STREAM_MS / 2);
  }
}
