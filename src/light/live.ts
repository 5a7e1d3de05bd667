/** A light field that follows a running scene: solved in a worker, and faded from old light to new. */
import type { Geometry, Look, Point } from '../tree/part.ts';
import type { Atlas } from './atlas.ts';
import { LightField } from './field.ts';
import type { Job, Reply, Request, SentScene } from './messages.ts';
import type { FieldScene } from './scene.ts';
import type { Tier } from './tiers.ts';
// oxlint-disable-next-line import/default -- the bundler supplies it
import InlineWorker from './worker.ts?worker&inline';

export interface LiveFieldOptions {
  /** Default `medium`. */
  tier?: Tier;
  /** Where the package's worker file is served, for a content security policy that forbids inlined workers. */
  workerUrl?: string | URL;
  /** Aborting disposes the field, and rejects what is awaited with the signal's reason. */
  signal?: AbortSignal;
  /** From 0 to 1, in each solve. */
  onProgress?: (share: number) => void;
  /** Called when a solve fails, whether or not anything awaits it. The old light stays. */
  onError?: (error: Error) => void;
  /** A file from `oldgrowth bake`, or its address. */
  baked?: string | URL | ArrayBuffer | Uint8Array;
}

const FADE_SECONDS = 0.5;
/** The cosine of 1.5°, which moves the shadow of a 30 m tree by about one cell. */
const SAME_SUN = 0.99966;
const SLICE_MS = 8;

const pause = (ms: number): Promise<void> => new Promise((resume) => setTimeout(resume, ms));

export class LiveField extends LightField {
  /** Resolves when there is coarse light. Set the scene, sun and focus in one task, and they are solved together. */
  readonly firstLight: Promise<void>;
  private readonly options: LiveFieldOptions;
  private worker?: Worker;
  private lit = false;
  private announce!: () => void;
  private refuse!: (error: unknown) => void;
  private onReply?: (reply: Reply) => void;
  /** Why it has stopped for good. */
  private stopped?: unknown;
  private running?: Promise<void>;
  private failure?: unknown;
  private outdated = false;

  private newScene?: FieldScene;
  private hasScene = false;
  private sent = new Map<Geometry | Look, number>();
  private nextId = 0;
  /** Wanted, then last solved. A zero sun is none, and a NaN focus is the middle of the stand. */
  private readonly sun = new Float64Array(6);
  private readonly focus = new Float64Array(6).fill(NaN);
  private slack = Infinity;

  private shown = 0;
  private fade = 1;
  private queued?: Atlas;

  constructor(options: LiveFieldOptions = {}) {
    super();
    this.options = options;
    this.firstLight = new Promise((resolve, reject) => ([this.announce, this.refuse] = [resolve, reject]));
    this.firstLight.catch(() => {});
    options.signal?.addEventListener('abort', this.abort);
    if (options.signal?.aborted) this.abort();
  }

  /** Call it again when a tree is felled or added. */
  setScene(scene: FieldScene): void {
    this.newScene = scene;
    this.hasScene = true;
    this.request();
  }

  /** Cheap enough for every frame. The vector need not be a unit one. */
  setSun(towardsSun: ArrayLike<number> | null): void {
    const { sun } = this;
    const length = towardsSun ? Math.sqrt(towardsSun[0] ** 2 + towardsSun[1] ** 2 + towardsSun[2] ** 2) : 0;
    for (let axis = 0; axis < 3; axis++) sun[axis] = length ? towardsSun![axis] / length || 0 : 0;
    const same = length
      ? sun[0] * sun[3] + sun[1] * sun[4] + sun[2] * sun[5] > SAME_SUN
      : !(sun[3] || sun[4] || sun[5]);
    if (!same) this.request();
  }

  /** Where the light should be finest: the camera. Cheap enough for every frame. */
  setFocus(x: number, y: number, z: number): void {
    const { focus } = this;
    if (!Number.isFinite(x + z)) return;
    focus[0] = x;
    focus[1] = y;
    focus[2] = z;
    if (!(Math.max(Math.abs(x - focus[3]), Math.abs(z - focus[5])) <= this.slack)) this.request();
  }

  /** Moves the cross-fade on. Call it every frame. */
  advance(seconds: number): void {
    if (this.fade >= 1 || !(seconds > 0)) return;
    this.fade = Math.min(1, this.fade + seconds / FADE_SECONDS);
    this.weigh(this.shown, this.fade);
    if (this.fade >= 1 && this.queued) this.show(this.queued);
  }

  /** Resolves when the light of the scene, sun and focus as they are now is fully in place, frames or no frames. */
  async settled(): Promise<void> {
    // The job under way, then at most one more: a sun that never stops must not keep this waiting.
    for (let jobs = 0; jobs < 2 && this.running; jobs++) await this.running;
    const fades = this.queued ? 2 : 1;
    for (let left = fades; left && this.fade < 1 && !this.stopped;) {
      const { fade, shown } = this;
      await pause(FRAME_WAIT_MS);
      if (fade === this.fade && shown === this.shown) this.advance(FADE_SECONDS);
      if (shown !== this.shown) left--;
    }
    if (this.stopped ?? this.failure) throw this.stopped ?? this.failure;
  }

  /** Safe at any time. What is still awaited is rejected. The textures keep their last light. */
  dispose(): void {
    this.stop(new DOMException('oldgrowth: the light field was disposed.', 'AbortError'));
  }

  private readonly abort = (): void => this.stop(this.options.signal!.reason);

  private stop(reason: unknown): void {
    this.stopped ??= reason;
    this.options.signal?.removeEventListener('abort', this.abort);
    this.worker?.terminate();
    this.sent.clear();
    this.refuse(reason);
    this.onReply?.({ progress: 1 });
  }

  private request(): void {
    this.outdated = true;
    if (this.running || this.stopped || !this.hasScene) return;
    this.running = this.solve()
      .catch((error: Error) => {
        this.refuse((this.failure = error));
        if (!this.stopped) this.options.onError?.(error);
      })
      .then(() => {
        this.running = undefined;
        if (this.outdated) this.request();
      });
  }

  private post(request: Request): void {
    if (this.stopped) throw this.stopped;
    if (!this.worker) {
      const { workerUrl, onError } = this.options;
      const die = (cause?: string): void => {
        const advice = workerUrl
          ? `Check that ${workerUrl} is served.`
          : "If a content security policy forbids it, serve the package's worker file and pass its address as the option workerUrl.";
        const error = new Error(
          `oldgrowth: the light field's worker stopped (${cause ?? 'it did not load'}). ${advice}`,
        );
        if (!this.stopped) onError?.(error);
        this.stop(error);
      };
      try {
        this.worker = workerUrl ? new Worker(workerUrl, { type: 'module' }) : new InlineWorker();
      } catch (error) {
        die((error as Error).message);
        throw this.stopped;
      }
      this.worker.onmessage = ({ data }) => this.onReply?.(data);
      this.worker.onerror = ({ message }) => die(message);
    }
    this.worker.postMessage(request);
  }

  /** Sends what the worker lacks, in short tasks. */
  private async send({ occluders = [], ...rest }: FieldScene): Promise<SentScene> {
    const [before, now] = [this.sent, new Map<Geometry | Look, number>()];
    let deadline = performance.now() + SLICE_MS;
    for (const value of occluders.flatMap(({ geometry, look }) => [geometry, look])) {
      if (now.has(value)) continue;
      const id = before.get(value) ?? this.nextId++;
      now.set(value, id);
      if (!before.has(value)) this.post({ id, value: compact(value) });
      if (performance.now() < deadline) continue;
      await pause(0);
      deadline = performance.now() + SLICE_MS;
    }
    this.sent = now;
    return {
      ...rest,
      occluders: occluders.map(({ name, medium, transforms, geometry, look }) => ({
        name,
        medium,
        transforms: transforms.slice(),
        geometry: now.get(geometry)!,
        look: now.get(look)!,
      })),
    };
  }

  private async solve(): Promise<void> {
    // Lets the caller set the rest first.
    await Promise.resolve();
    const { sun, focus, newScene, options } = this;
    this.newScene = undefined;
    const scene = newScene && (await this.send(newScene));
    this.outdated = !!this.newScene;
    sun.copyWithin(3, 0);
    focus.copyWithin(3, 0);
    if (scene) this.failure = undefined;
    if (this.failure) return;
    const point = (values: Float64Array): Point => [values[0], values[1], values[2]];
    const job: Job = {
      tier: options.tier ?? 'medium',
      scene,
      towardsSun: sun.some(Boolean) ? point(sun) : null,
      focus: Number.isNaN(focus[0]) ? undefined : point(focus),
      early: !this.lit,
    };
    options.onProgress?.(0);
    this.post(job);
    const { error } = await new Promise<Reply>((finish) => {
      this.onReply = (reply) => {
        if (reply.progress === 1) finish(reply);
        if (reply.error || this.stopped) return;
        this.metresPerUnit = reply.metresPerUnit ?? this.metresPerUnit;
        this.slack = reply.slack ?? this.slack;
        if (reply.atlas) this.show(reply.atlas);
        options.onProgress?.(reply.progress);
      };
    });
    if (error) throw new Error(error);
  }

  private show(atlas: Atlas): void {
    this.queued = this.fade < 1 ? atlas : undefined;
    if (this.queued) return;
    this.shown = 1 - this.shown;
    this.store(this.shown, atlas);
    this.weigh(this.shown, (this.fade = this.lit ? 0 : 1));
    this.lit = true;
    this.announce();
  }
}

/** With no frame for this long, nobody is watching the fade. */
const FRAME_WAIT_MS = 100;

/** A view into a large buffer, as a glTF file's arrays are, would be cloned with all of that buffer. */
function compact<T extends object>(value: T): T {
  const entries = Object.entries(value).map(([key, part]) => [
    key,
    ArrayBuffer.isView(part) && part.byteLength < part.buffer.byteLength ? (part as Uint8Array).slice() : part,
  ]);
  return Object.fromEntries(entries);
}
