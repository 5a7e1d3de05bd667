/** A light field that follows a running scene: solved in a worker, and faded from old light to new. */
import type { Geometry, Look, Point } from '../core/part.ts';
import type { Atlas } from './atlas.ts';
import { pause } from '../core/slices.ts';
import { copyArrays } from './copy.ts';
import { LightField } from './field.ts';
import type { Job, Reply, Request, SentScene } from './messages.ts';
import type { FieldScene } from './scene.ts';
import type { Tier } from '../core/tier.ts';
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
  /** A file from `oldgrowth bake`, or its address. It is used until the scene changes or the sun leaves its place. */
  baked?: string | URL | ArrayBuffer | Uint8Array;
}

const FADE_SECONDS = 0.5;
/** From the coarse first light, which the caller is waiting to see replaced. */
const FIRST_FADE_SECONDS = 0.15;
/** The cosine of 1.5°, which moves the shadow of a 30 m tree by about one cell. */
const SAME_SUN = 0.99966;
/** With no frame for this long, nobody is watching the fade. */
const FRAME_WAIT_MS = 100;

export class LiveField extends LightField {
  /** Resolves when there is coarse light. Set the scene, sun and focus in one task, and they are solved together. */
  readonly firstLight: Promise<void>;
  private readonly options: LiveFieldOptions;
  private worker?: Worker;
  /** How many times light has been shown. */
  private lit = 0;
  private frames = 0;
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
  private slack = 0;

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

  get isLit(): boolean {
    return this.lit > 0;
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
    this.frames = (this.frames + 1) & 0xffffff;
    if (this.fade >= 1 || !(seconds > 0)) return;
    this.fade = Math.min(1, this.fade + seconds / (this.lit === 2 ? FIRST_FADE_SECONDS : FADE_SECONDS));
    this.weigh(this.fade);
    if (this.fade >= 1 && this.queued) this.show(this.queued);
  }

  /** Resolves when the light of the scene, sun and focus as they are now is fully in place, frames or no frames. */
  async settled(): Promise<void> {
    let { frames } = this;
    let drawnAt = performance.now();
    // The job under way, then at most one more: a sun that never stops must not keep this waiting.
    for (let jobs = 0; jobs < 2 && this.running; jobs++) await this.running;
    for (const last = this.lit + +!!this.queued; this.lit <= last && this.fade < 1 && !this.stopped;) {
      if (frames === this.frames && performance.now() > drawnAt + FRAME_WAIT_MS) {
        this.advance(FADE_SECONDS);
        frames = this.frames;
        continue;
      }
      if (frames !== this.frames) [frames, drawnAt] = [this.frames, performance.now()];
      await pause(10);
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
    if (this.running || this.stopped || !(this.newScene || (this.hasScene && !this.failure))) return;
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

  private post(request: Request, transfer: ArrayBuffer[] = []): void {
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
      this.worker.onerror = (event) => {
        event.preventDefault();
        die(event.message);
      };
    }
    this.worker.postMessage(request, transfer);
  }

  /** Sends what the worker lacks, in short tasks. */
  private async send({ occluders = [], ...rest }: FieldScene): Promise<SentScene> {
    const [before, now] = [this.sent, new Map<Geometry | Look, number>()];
    const idOf = async (value: Geometry | Look): Promise<number> => {
      let id = now.get(value) ?? before.get(value);
      if (id === undefined) {
        const [copy, buffers] = await copyArrays(value);
        this.post({ id: (id = this.nextId++), value: copy }, buffers);
      }
      now.set(value, id);
      return id;
    };
    const parts = [];
    for (const { name, medium, transforms, geometry, look } of occluders) {
      const [part] = await copyArrays({ name, medium, transforms });
      parts.push({ ...part, geometry: await idOf(geometry), look: await idOf(look) });
    }
    this.sent = now;
    return { ...rest, occluders: parts };
  }

  private async solve(): Promise<void> {
    // Lets the caller set the rest first.
    await Promise.resolve();
    const { sun, focus, newScene, options } = this;
    this.failure = undefined;
    this.newScene = undefined;
    this.outdated = false;
    const [scene, baked] = await Promise.all([
      newScene && this.send(newScene),
      !this.lit && options.baked ? bytesOf(options.baked) : undefined,
    ]);
    this.outdated = !!this.newScene;
    sun.copyWithin(3, 0);
    focus.copyWithin(3, 0);
    const point = (values: Float64Array): Point => [values[0], values[1], values[2]];
    const job: Job = {
      tier: options.tier,
      baked,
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
    this.store(atlas);
    this.weigh((this.fade = this.lit ? 0 : 1));
    this.lit++;
    this.announce();
  }
}

async function bytesOf(baked: NonNullable<LiveFieldOptions['baked']>): Promise<Uint8Array> {
  if (typeof baked !== 'string' && !(baked instanceof URL)) return new Uint8Array(baked);
  try {
    const response = await fetch(baked);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw new Error(`oldgrowth: the baked light ${baked} did not load (${(error as Error).message}).`);
  }
}
