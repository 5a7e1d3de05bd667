/** A light field that follows a running scene: solved in workers, and faded from old light to new. */
import type { Point } from '../core/part.ts';
import { pause } from '../core/slices.ts';
import type { Tier } from '../core/tier.ts';
import { differs } from './daylight.ts';
import { LightField } from './field.ts';
import type { Reply } from './messages.ts';
import type { FieldScene } from './scene.ts';
import { EVEN_SKY } from './sky-weights.ts';
import { Workers } from './workers.ts';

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

/** While the sun or sky keeps changing, the workers rest this many times as long as they worked. */
const REST_RATIO = 3.5;

/** A user's callback that throws must not leave a job half read. */
function tell<Value>(callback: ((value: Value) => void) | undefined, value: Value): void {
  try {
    callback?.(value);
  } catch (error) {
    reportError(error);
  }
}

export class LiveField extends LightField {
  /** Resolves when there is any light. Set the scene, daylight and focus in one task, and they are solved together. */
  readonly firstLight: Promise<void>;
  readonly #options: LiveFieldOptions;
  #workers: Workers | undefined;
  readonly #replies: Reply[] = [];
  #wake = (): void => {};
  /** How many times light has been shown. */
  #lit = 0;
  #fade = 1;
  #drawnAtMs = -Infinity;
  #announce!: () => void;
  #refuse!: (error: unknown) => void;
  /** Why it has stopped for good. */
  #stopped: unknown;
  #running: Promise<void> | undefined;
  #failure: unknown;
  readonly #download = new AbortController();
  #outdated = false;

  #newScene: FieldScene | undefined;
  #hasScene = false;
  /** Wanted, then last asked for. A zero sun is none, and a NaN focus is the middle of the stand. */
  readonly #sun = new Float64Array(6);
  readonly #focus = new Float64Array(6).fill(NaN);
  #weights: ArrayLike<number> = EVEN_SKY;
  #askedWeights = EVEN_SKY;
  #slack = 0;
  #restsUntilMs = 0;

  constructor(options: LiveFieldOptions = {}) {
    super();
    this.#options = options;
    this.firstLight = new Promise((resolve, reject) => ([this.#announce, this.#refuse] = [resolve, reject]));
    this.firstLight.catch(() => {});
    options.signal?.addEventListener('abort', this.#abort);
    if (options.signal?.aborted) this.#abort();
  }

  get isLit(): boolean {
    return this.#lit > 0;
  }

  /** Starts the workers, which take a moment to load, before there is a scene for them. */
  prepare(): Workers | undefined {
    if (this.#stopped) return undefined;
    return (this.#workers ??= new Workers(
      this.#options.workerUrl,
      (reply) => (this.#replies.push(reply), this.#wake()),
      (error) => {
        if (!this.#stopped) tell(this.#options.onError, error);
        this.#stop(error);
      },
    ));
  }

  /** Call it again when a tree is felled or added. */
  setScene(scene: FieldScene): void {
    this.#newScene = scene;
    this.#hasScene = true;
    this.#request();
  }

  /** Cheap enough for every frame. The vector need not be a unit one, and `weights` may be changed in place. */
  setDaylight(towardsSun: ArrayLike<number> | null, weights: ArrayLike<number> = EVEN_SKY): void {
    const length = towardsSun ? Math.sqrt(towardsSun[0] ** 2 + towardsSun[1] ** 2 + towardsSun[2] ** 2) : 0;
    for (let axis = 0; axis < 3; axis++) this.#sun[axis] = length ? towardsSun![axis] / length || 0 : 0;
    this.#weights = weights;
    if (this.#isDaylightDue()) this.#request();
  }

  /** Where the light should be finest: the camera. Cheap enough for every frame. */
  setFocus(x: number, y: number, z: number): void {
    const focus = this.#focus;
    if (!Number.isFinite(x + z)) return;
    focus[0] = x;
    focus[1] = y;
    focus[2] = z;
    if (!(Math.max(Math.abs(x - focus[3]), Math.abs(z - focus[5])) <= this.#slack)) this.#request();
  }

  /** Moves the cross-fade on. Call it every frame. */
  advance(seconds: number): void {
    this.#drawnAtMs = performance.now();
    if (this.#fade >= 1 || !(seconds > 0)) return;
    this.#fade = Math.min(1, this.#fade + seconds / (this.#lit === 2 ? FIRST_FADE_SECONDS : FADE_SECONDS));
    this.weigh(this.#fade);
  }

  /** Resolves when the light of the scene, daylight and focus as they are now is fully in place, frames or no frames. */
  async settled(): Promise<void> {
    // The job under way, then at most one more: a sun that never stops must not keep this waiting.
    for (let jobs = 0; jobs < 2; jobs++) {
      this.#restsUntilMs = 0;
      if (this.#isDaylightDue()) this.#request();
      await this.#running;
    }
    await this.#faded();
    if (this.#stopped ?? this.#failure) throw this.#stopped ?? this.#failure;
  }

  /** Safe at any time. What is still awaited is rejected. The texture keeps its last light. */
  dispose(): void {
    this.#stop(new DOMException('oldgrowth: the light field was disposed.', 'AbortError'));
  }

  readonly #abort = (): void => this.#stop(this.#options.signal!.reason);

  #stop(reason: unknown): void {
    this.#stopped ??= reason;
    this.#options.signal?.removeEventListener('abort', this.#abort);
    this.#workers?.dispose();
    this.#download.abort();
    this.#refuse(reason);
    this.#wake();
  }

  #isDaylightDue(): boolean {
    const sun = this.#sun;
    const cosine = sun[0] * sun[3] + sun[1] * sun[4] + sun[2] * sun[5];
    const turned = cosine < SAME_SUN && !!(sun[0] || sun[1] || sun[2] || sun[3] || sun[4] || sun[5]);
    return (turned || differs(this.#weights, this.#askedWeights)) && performance.now() >= this.#restsUntilMs;
  }

  async #faded(): Promise<void> {
    for (const lit = this.#lit; lit === this.#lit && this.#fade < 1 && !this.#stopped;) {
      if (performance.now() < this.#drawnAtMs + FRAME_WAIT_MS) await pause(10);
      else this.weigh((this.#fade = 1));
    }
  }

  #request(): void {
    this.#outdated = true;
    if (this.#running || this.#stopped || !(this.#newScene || (this.#hasScene && !this.#failure))) return;
    this.#running = this.#solve()
      .catch((error: Error) => {
        this.#refuse((this.#failure = error));
        if (!this.#stopped) tell(this.#options.onError, error);
      })
      .then(() => {
        this.#running = undefined;
        if (this.#outdated) this.#request();
      });
  }

  async #solve(): Promise<void> {
    // Lets the caller set the rest first.
    await Promise.resolve();
    const [sun, focus, newScene, workers] = [this.#sun, this.#focus, this.#newScene, this.prepare()];
    if (!workers) return;
    const { tier, baked: source, onProgress } = this.#options;
    this.#failure = this.#newScene = undefined;
    this.#outdated = false;
    const [scene, baked] = await Promise.all([
      newScene && workers.send(newScene),
      !this.#lit && source ? bytesOf(source, this.#download.signal) : undefined,
    ]);
    this.#outdated = !!this.#newScene;
    const relights = !!scene || this.#isDaylightDue();
    if (relights) {
      sun.copyWithin(3, 0);
      this.#askedWeights = Float32Array.from(this.#weights);
    }
    focus.copyWithin(3, 0);
    const point = (values: Float64Array): Point => [values[3], values[4], values[5]];
    const towardsSun = point(sun).some(Boolean) ? point(sun) : null;
    const startedAtMs = performance.now();
    // With no frames, nobody would see the coarse light.
    const early = !this.#lit && this.#drawnAtMs > 0;
    if (this.#stopped) return;
    tell(onProgress, 0);
    workers.start(
      { tier, baked, scene, sun: towardsSun, focus: Number.isNaN(focus[0]) ? undefined : point(focus) },
      { tier, towardsSun, weights: this.#askedWeights, early },
    );
    for (let progress = 0; progress < 1;) {
      if (!this.#replies.length && !this.#stopped) await new Promise<void>((resolve) => (this.#wake = resolve));
      if (this.#stopped) return;
      const reply = this.#replies.shift()!;
      if (reply.error) throw new Error(reply.error);
      if (relights && !scene) this.#restsUntilMs = performance.now() + REST_RATIO * (performance.now() - startedAtMs);
      this.metresPerUnit = reply.metresPerUnit ?? this.metresPerUnit;
      this.#slack = reply.slack ?? this.#slack;
      if (reply.update) {
        await this.#faded();
        if (this.#stopped) return;
        this.store(reply.update);
        this.weigh((this.#fade = this.#lit++ ? 0 : 1));
        this.#announce();
      }
      ({ progress } = reply);
      tell(onProgress, progress);
    }
  }
}

async function bytesOf(baked: NonNullable<LiveFieldOptions['baked']>, signal: AbortSignal): Promise<Uint8Array> {
  if (typeof baked !== 'string' && !(baked instanceof URL)) return new Uint8Array(baked);
  try {
    const response = await fetch(baked, { signal });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw new Error(`oldgrowth: the baked light ${baked} did not load (${(error as Error).message}).`);
  }
}
