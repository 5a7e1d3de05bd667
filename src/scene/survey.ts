/** Keeps a scene described as plain data, with each material's role, for all the capabilities that watch it. */
import type { SceneHost } from './host.ts';
import { remember } from '../core/remember.ts';
import type { Geometry, MeshPart } from '../core/part.ts';
import { classifyMeasured, measurePart, type Classification, type PartMeasure } from './roles/classify.ts';
import { LookReader, type ReadLook } from './looks.ts';
import { decorations, readPlacements, type Placement } from './placements.ts';
import { Tracker } from './tracker.ts';

const POLL_MS = 250;
/** Work yields to the page this often. */
const SLICE_MS = 20;
/** A texture that takes longer to load is added when it arrives. */
const TEXTURE_PATIENCE_MS = 3000;

/** The same object for as long as a material is in the scene and its textures have loaded. */
export interface SurveyedMaterial extends ReadLook, Classification {
  readonly material: object;
  placements: Placement[];
}

export interface SurveyListener {
  /** Before the material's first frame, when its role is not known yet. */
  materialAdded?(material: object): void;
  materialRemoved?(material: object): void;
  /** All the scene's materials, at the start and after each change. */
  surveyed(materials: readonly SurveyedMaterial[]): void;
  /** Before each frame, once `host.context` is fresh. */
  frame?(): void;
  sceneDisposed?(): void;
}

export interface Watch {
  /** As of this frame. */
  readonly meshes: Tracker['meshes'];
  /** Surveys the scene as it is now, and resolves once the listener has been told. */
  refresh(): Promise<void>;
  stop(): void;
}

/** Placements of one geometry, as one part. */
export function mergePlacements(look: MeshPart['look'], placements: readonly Placement[]): MeshPart[] {
  const groups = new Map<Geometry, Placement[]>();
  for (const placement of placements) remember(groups, placement.geometry, () => []).push(placement);
  return [...groups].map(([geometry, group]) => {
    const transforms = new Float32Array(group.reduce((sum, placement) => sum + placement.transforms.length, 0));
    group.reduce((at, placement) => (transforms.set(placement.transforms, at), at + placement.transforms.length), 0);
    return { name: group[0].name, geometry, look, transforms };
  });
}

const pause = (milliseconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, milliseconds));

class Survey {
  listeners: SurveyListener[] = [];
  readonly tracker: Tracker;
  readonly #host: SceneHost;
  readonly #looks: LookReader;
  readonly #materials = new Map<object, SurveyedMaterial>();
  readonly #placements = new WeakMap<object, Placement[]>();
  readonly #measures = new WeakMap<MeshPart['look'], Map<Geometry, PartMeasure>>();
  readonly #unhook: (() => void)[];
  #queue: Promise<void> = Promise.resolve();
  #queued = 0;
  #polledAt = 0;
  #sliceStart = 0;
  #loading: object[] = [];

  constructor(host: SceneHost) {
    this.#host = host;
    this.#looks = new LookReader(host);
    this.tracker = new Tracker(host, {
      materialAdded: (material) => this.listeners.forEach((listener) => listener.materialAdded?.(material)),
      materialRemoved: (material) => {
        this.#materials.delete(material);
        this.listeners.forEach((listener) => listener.materialRemoved?.(material));
      },
    });
    host.context.watched = true;
    this.#unhook = [
      host.onFrame(() => this.#frame()),
      host.onDispose(() => this.listeners.forEach((listener) => listener.sceneDisposed?.())),
    ];
  }

  stop(): void {
    this.#host.context.watched = false;
    for (const unhook of this.#unhook) unhook();
  }

  #frame(): void {
    const { tracker, listeners } = this;
    this.#host.context.refresh();
    tracker.scan();
    if (!this.#queued && performance.now() - this.#polledAt > POLL_MS) {
      this.#polledAt = performance.now();
      tracker.poll();
      if (tracker.changed || this.#loading.some(this.#hasLoaded)) this.enqueue(false).catch(console.error);
    }
    for (let i = 0; i < listeners.length; i++) listeners[i].frame?.();
  }

  readonly #hasLoaded = (texture: object): boolean => !!this.#host.describeTexture(texture);

  /** A survey that is `asked` for takes the scene as it is. Otherwise it leaves what is in motion where it was. */
  enqueue(asked: boolean): Promise<void> {
    this.#queued++;
    const run = this.#queue.then(() => this.#survey(asked)).finally(() => this.#queued--);
    this.#queue = run.catch(() => {});
    return run;
  }

  async #breathe(): Promise<void> {
    if (performance.now() - this.#sliceStart < SLICE_MS) return;
    await pause(0);
    this.#sliceStart = performance.now();
  }

  async #survey(asked: boolean): Promise<void> {
    if (!this.listeners.length) return;
    this.#sliceStart = performance.now();
    if (asked) {
      this.#host.updateTransforms();
      this.#host.context.refresh();
      this.tracker.scan();
      this.tracker.poll();
    }
    this.tracker.changed = false;
    const materials = [...this.tracker.materials];
    const [placements, looks] = await Promise.all([
      this.#readMeshes(asked),
      Promise.all(materials.map((material) => this.#readLook(material, asked))),
    ]);

    const inScene = new Set(this.tracker.materials);
    const surveyed = looks.filter(({ material }) => inScene.has(material));
    for (const entry of surveyed) {
      entry.placements = placements.get(entry.material) ?? [];
      this.#materials.set(entry.material, entry);
    }
    this.#loading = surveyed.flatMap((entry) => entry.waitingFor);
    await this.#classify(surveyed);
    const remaining = surveyed.filter(({ material }) => this.#materials.has(material));
    this.listeners.forEach((listener) => listener.surveyed(remaining));
  }

  async #readMeshes(asked: boolean): Promise<Map<object, Placement[]>> {
    const byMaterial = new Map<object, Placement[]>();
    for (const tracked of this.tracker.meshes.values()) {
      const { mesh, materials } = tracked;
      let placements = this.#placements.get(mesh) ?? [];
      if (tracked.restless > 1) for (const placement of placements) placement.moves = true;
      if (asked && tracked.restless < 2) tracked.restless = 0;
      if (tracked.stale && (asked || !tracked.restless || !placements.length)) {
        tracked.stale = false;
        this.#placements.set(mesh, (placements = readPlacements(this.#host, mesh, materials, placements)));
        await this.#breathe();
      }
      for (const placement of placements) remember(byMaterial, placement.material, () => []).push(placement);
    }
    return byMaterial;
  }

  async #readLook(material: object, patient: boolean): Promise<SurveyedMaterial> {
    const known = this.#materials.get(material);
    if (known && !known.waitingFor.some(this.#hasLoaded)) return known;
    let read = await this.#looks.read(material);
    if (patient && read.waitingFor.length) {
      const deadline = performance.now() + TEXTURE_PATIENCE_MS;
      while (this.listeners.length && !read.waitingFor.every(this.#hasLoaded) && performance.now() < deadline)
        await pause(30);
      read = await this.#looks.read(material);
    }
    return { ...read, material, placements: [], role: 'other', reason: 'it has no triangles', thin: false };
  }

  /** Roles depend on neighbours, so all are judged again whenever there is a new kind of part. */
  async #classify(surveyed: readonly SurveyedMaterial[]): Promise<void> {
    const measures: PartMeasure[] = [];
    let fresh = false;
    for (const { look, placements } of surveyed) {
      const known = remember(this.#measures, look, () => new Map<Geometry, PartMeasure>());
      const usable = placements.filter(({ fault, transforms }) => !fault && transforms.length);
      // A hidden template often lies at the origin at the wrong size, so shown meshes speak first.
      for (const part of mergePlacements(
        look,
        usable.sort((a, b) => +b.visible - +a.visible),
      )) {
        fresh ||= !known.has(part.geometry);
        measures.push(remember(known, part.geometry, () => measurePart(part)));
        await this.#breathe();
      }
    }
    if (!fresh) return;
    const hung = surveyed
      .filter(({ placements }) => placements.every(({ mesh, decoration }) => decoration && decorations.has(mesh)))
      .map(({ look }) => look);
    const roles = classifyMeasured(measures, hung);
    for (const entry of surveyed) Object.assign(entry, roles.get(entry.look));
  }
}

const surveys = new WeakMap<SceneHost, Survey>();

/** Starts telling `listener` about a scene. Call `refresh` for the first survey. */
export function watchScene(host: SceneHost, listener: SurveyListener): Watch {
  const survey = remember(surveys, host, () => new Survey(host));
  survey.listeners = [...survey.listeners, listener];
  for (const material of survey.tracker.materials) listener.materialAdded?.(material);
  return {
    meshes: survey.tracker.meshes,
    refresh: () => survey.enqueue(true),
    stop() {
      if (!survey.listeners.includes(listener)) return;
      survey.listeners = survey.listeners.filter((other) => other !== listener);
      if (survey.listeners.length) return;
      survey.stop();
      surveys.delete(host);
    },
  };
}
