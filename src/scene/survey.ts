/** Keeps a scene described as plain data, between frames and in short tasks, for all the features that watch it. */
import { inSlices, type Work } from '../core/slices.ts';
import { guessMetresPerUnit } from '../core/units.ts';
import { deferPatches } from '../patch/attach.ts';
import { Ground } from './ground.ts';
import type { SceneHost, Shot } from './host.ts';
import { dropRepeatedLevels } from './living/levels.ts';
import { MeshBook } from './living/meshes.ts';
import { Schedule } from './living/schedule.ts';
import { MaterialBook, type SurveyedMaterial } from './materials.ts';
import { findLandmarks, tallestPlant } from './measures.ts';
import { isPlant } from './roles/classify.ts';
import { Tracker, type Tracked } from './tracker.ts';

export type { SurveyedMaterial };

/** How often it asks whether anything is due to be read. */
const POLL_MS = 100;

export interface SurveyListener {
  /** Before the material's first frame, when its role is not known yet. */
  materialAdded?(material: object): void;
  materialRemoved?(material: object): void;
  /** In the frame in which a mesh is seen to come, change or go. */
  meshChanged?(tracked: Tracked): void;
  /** All the scene's materials, at the start and after each lasting change. `asked` is true for a call or `settled`. */
  surveyed?(materials: readonly SurveyedMaterial[], asked: boolean): Work;
  /** Before each drawing of the scene. `leads` is true if the camera is `context.viewer`'s own. */
  frame?(leads: boolean): void;
  sceneDisposed?(): void;
}

export class Survey {
  readonly tracker: Tracker;
  readonly ground: Ground = new Ground();
  /** As the plants suggest. */
  metresPerUnit = 1;
  landmarks: readonly object[] = [];
  #listeners: SurveyListener[] = [];
  readonly #host: SceneHost;
  readonly #materials: MaterialBook;
  readonly #meshes: MeshBook;
  readonly #schedule: Schedule;
  readonly #unhook: (() => void)[];
  #queue: Promise<void> = Promise.resolve();
  #queued = 0;
  /** A survey that has been asked for and has not begun, which later callers share. */
  #asked: Promise<void> | undefined;
  #polledAtMs = 0;
  #factsChanged = false;

  private constructor(host: SceneHost) {
    const materials = (this.#materials = new MaterialBook(host));
    const meshes = (this.#meshes = new MeshBook(host, (material) => materials.surveyed.get(material)?.role));
    const isUnknownOrNatural = (material: object): boolean => {
      const role = materials.surveyed.get(material)?.role;
      return !role || role === 'ground' || isPlant(role);
    };
    this.#host = host;
    this.#schedule = new Schedule({
      has: (tracked) => meshes.has(tracked),
      moves: (tracked) => meshes.moves(tracked),
      mattersInMotion: (tracked) => tracked.instanceCount > 0 || tracked.materials.some(isUnknownOrNatural),
      isDeclared: ({ mesh }) => host.context.facts.meshes.has(mesh),
    });
    this.tracker = new Tracker(host, {
      meshChanged: (tracked) => {
        this.#schedule.note(tracked);
        for (let i = 0; i < this.#listeners.length; i++) this.#listeners[i].meshChanged?.(tracked);
      },
      materialCounted: (material, change) => {
        if (materials.count(material, change))
          for (const listener of this.#listeners) listener.materialAdded?.(material);
      },
    });
    this.#unhook = [
      host.onShot((shot) => this.#frame(shot)),
      host.onDispose(() => this.#listeners.forEach((listener) => listener.sceneDisposed?.())),
    ];
  }

  /** Starts telling `listener` about a scene. Call `refresh` for the first survey. */
  static watch(host: SceneHost, listener: SurveyListener): Survey {
    const survey = (host.context.survey ??= new Survey(host));
    survey.#listeners = [...survey.#listeners, listener];
    return survey;
  }

  /** With those that are too new to have been surveyed. */
  get materialsInUse(): Iterable<object> {
    return this.#materials.all;
  }

  /** What the listener declared may have gone with it, so the others are told of the scene again. */
  unwatch(listener: SurveyListener): void {
    if (!this.#listeners.includes(listener)) return;
    this.#listeners = this.#listeners.filter((other) => other !== listener);
    this.#factsChanged = true;
    if (this.#listeners.length) return;
    for (const unhook of this.#unhook) unhook();
    this.#host.context.survey = undefined;
  }

  /** Has every listener told of the scene again soon, although no mesh has changed. */
  invalidate(): void {
    this.#factsChanged = true;
  }

  /** Surveys the scene as it is now, and resolves once every listener has been told. */
  refresh(): Promise<void> {
    return (this.#asked ??= this.#enqueue(true));
  }

  #frame(shot: Shot): void {
    const { context } = this.#host;
    context.shots++;
    const leads = context.enter(shot);
    context.refresh();
    if (leads && context.viewer === context.viewers.all[0]) {
      this.tracker.advance();
      this.#poll();
    }
    const listeners = this.#listeners;
    for (let i = 0; i < listeners.length; i++) listeners[i].frame?.(leads);
  }

  #poll(): void {
    if (this.#queued || performance.now() - this.#polledAtMs < POLL_MS) return;
    this.#polledAtMs = performance.now();
    const isDue = !this.#schedule.isEmpty && this.#schedule.isAnyDue(this.tracker.frame);
    if (isDue || this.#factsChanged || this.#materials.isOutdated) this.#enqueue(false).catch(console.error);
  }

  #enqueue(asked: boolean): Promise<void> {
    this.#queued++;
    const run = this.#queue.then(() => this.#survey(asked)).finally(() => this.#queued--);
    this.#queue = run.catch(() => {});
    return run;
  }

  /** A survey that is `asked` for takes the scene as it is. Any other leaves out what is in motion. */
  async #survey(asked: boolean): Promise<void> {
    if (asked) this.#asked = undefined;
    const { tracker } = this;
    if (asked) await this.#run(this.#lookAhead());
    // In a large forest, the turn of the ring that a tree has gone to may not have come yet.
    else if (this.#schedule.isAnyWaiting(this.#isRing)) await this.#run(tracker.catchingUp(this.#isRing));
    const due = this.#schedule.take(tracker.frame, asked);
    const moved = await this.#run(this.#readMeshes(due));
    const gone = this.#materials.forgetUnused(asked);
    for (const material of gone) for (const listener of this.#listeners) listener.materialRemoved?.(material);
    const used = asked ? this.#materials.all : [...due.keys()].flatMap(({ materials }) => materials);
    if (!this.#listeners.length) return;
    const read = await this.#materials.read(used, () => asked && this.#listeners.length > 0);
    if (asked || moved || read || this.#factsChanged) await this.#run(this.#publish(asked));
  }

  readonly #isRing = ({ instanceCount, materials }: Tracked): boolean =>
    instanceCount > 0 && materials.some((material) => isPlant(this.#materials.surveyed.get(material)?.role ?? 'other'));

  *#lookAhead(): Work {
    yield* this.#host.updateTransforms();
    yield* this.tracker.catchingUp();
    this.#host.context.lookAhead();
  }

  *#readMeshes(due: ReadonlyMap<Tracked, boolean>): Work<boolean> {
    const changed = yield* this.#meshes.read(due);
    for (const tracked of due.keys()) this.#schedule.recheck(tracked);
    return changed;
  }

  *#publish(asked: boolean): Work {
    const { context } = this.#host;
    this.#factsChanged = false;
    const materials = yield* this.#materials.classify(this.#meshes.placements());
    yield* dropRepeatedLevels(materials);
    this.landmarks = yield* findLandmarks(materials);
    const tallest = yield* tallestPlant(materials, this.ground);
    this.metresPerUnit = guessMetresPerUnit(Math.max(tallest, ...context.facts.plantHeights.all));
    // The landmarks may show that the sun, or the viewer, is another.
    if (asked) context.lookAhead();
    for (const listener of this.#listeners) {
      if (!this.#listeners.includes(listener)) continue;
      for (const step of listener.surveyed?.(materials, asked) ?? []) {
        yield step;
        if (!this.#listeners.includes(listener)) break;
      }
    }
  }

  /** In slices, and only for as long as anybody is listening. */
  #run<Result>(work: Work<Result>): Promise<Result | undefined> {
    return inSlices(this.#whileWatched(work));
  }

  *#whileWatched<Result>(work: Work<Result>): Work<Result | undefined> {
    while (this.#listeners.length) {
      const step = deferPatches(this.#host.patcher, () => work.next());
      if (step.done) return step.value;
      yield step.value;
    }
    return undefined;
  }
}
