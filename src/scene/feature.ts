/** The one handle. Every call on a scene resolves to a feature, which lives in that scene's context until `dispose`. */
import { between, checked, isObject, type Rule, oneOf } from '../core/options.ts';
import { TIERS } from '../core/tier.ts';
import { noteWorkerUrl, type WorkerOptions } from '../core/worker-url.ts';
import { gatherPatches, patchesSettled } from '../patch/attach.ts';
import { GATHER_MS } from '../patch/queue.ts';
import { vertexValuesArrived } from '../patch/vertex-values.ts';
import { chanceOfFrame } from '../patch/waiting.ts';
import type { SceneContext } from './context.ts';
import { GIVEN_ROLES, type RoleSelectors } from './facts.ts';
import type { SceneHost } from './host.ts';
import { SELECTOR } from './selector.ts';
import { Survey, type SurveyListener } from './survey.ts';
import type { Weather } from './weather.ts';

/** Every call on a scene takes these. */
export interface SceneOptions extends WorkerOptions {
  /** Says what things are, in place of the guess. Every feature on the scene follows it, until this one is disposed. */
  roles?: RoleSelectors;
  /** Aborting before the call has resolved rejects it, and leaves the scene as it was. */
  signal?: AbortSignal;
}

export interface UnitOptions {
  /** Every feature on the scene follows it. Without it, plants over 150 units tall mean centimetres. */
  metresPerUnit?: number;
}

export const QUALITY: Rule = /* @__PURE__ */ oneOf(TIERS);

const ROLES: Rule = [
  `an object with any of ${GIVEN_ROLES.join(', ')}`,
  (roles: object) => isObject(roles) && Object.keys(roles).every((role) => GIVEN_ROLES.includes(role as never)),
];

/** The options that were given a value, after checking them by `rules` and by those that every call has. */
export function checkedCall<Options extends SceneOptions>(
  call: string,
  options: Options,
  rules: { readonly [Name in keyof Options]?: Rule },
): Options {
  const given = checked(call, options, { roles: ROLES, metresPerUnit: between(1e-6, 1e6), ...rules });
  checked(call, given.roles ?? {}, { leaf: SELECTOR, bark: SELECTOR, ground: SELECTOR, other: SELECTOR }, 'roles.');
  options.signal?.throwIfAborted();
  noteWorkerUrl(given);
  return given;
}

export abstract class Feature {
  /** The scene's one weather. */
  readonly weather: Weather;
  protected readonly host: SceneHost;
  protected readonly context: SceneContext;
  /** What `dispose` undoes, last first. */
  protected readonly undo: (() => void)[] = [];
  /** The call has resolved, so there is nobody left to throw to. */
  protected started = false;
  protected disposed = false;
  #survey: Survey | undefined;

  /** Lets the scene's waiting patches compile. It exists while they wait for this call's. */
  #release: (() => void) | undefined;

  /**
   * A call that `sharesCompile`, and that a running game makes as soon as another has resolved, does not wait for its
   * programs. The game's next call can then join them, which it could not if it were waiting for this one.
   */
  protected constructor(host: SceneHost, { sharesCompile = false } = {}) {
    this.host = host;
    this.context = host.context;
    this.weather = host.context.weather;
    if (!sharesCompile || performance.now() - this.context.calledInPlayAtMs > GATHER_MS) return;
    void gatherPatches(host.patcher, new Promise<void>((release) => this.undo.push((this.#release = release))));
  }

  /** Resolves once it has caught up with the scene, the sun and the camera as they are now. */
  async settled(): Promise<void> {
    await this.#prepare();
    await patchesSettled(this.host.patcher);
  }

  /** Restores the scene. Safe at any time, and more than once. */
  dispose(): void {
    this.disposed = true;
    this.#survey = undefined;
    for (const undo of this.undo.splice(0).reverse()) undo();
  }

  /** What `settled` waits for, once the scene has been surveyed. */
  protected abstract catchUp(): Promise<void>;

  /** Resolves with the feature in place. On any failure the scene is left as it was. */
  protected async start(
    { roles, metresPerUnit, signal }: SceneOptions & UnitOptions,
    listener: SurveyListener,
  ): Promise<this> {
    const { facts } = this.context;
    if (roles) this.undo.push(facts.roles.state({ option: 'roles', selectors: roles }));
    if (metresPerUnit) this.undo.push(facts.metresPerUnit.state(metresPerUnit));
    const abort = (): void => this.dispose();
    const watcher = { ...listener, sceneDisposed: abort };
    const survey = (this.#survey = Survey.watch(this.host, watcher));
    this.undo.push(() => survey.unwatch(watcher));
    signal?.addEventListener('abort', abort);
    try {
      const shots = this.context.shots;
      await (this.#release ? this.#joinCompile() : this.settled());
      signal?.throwIfAborted();
      if (this.context.shots > shots) this.context.calledInPlayAtMs = performance.now();
      this.started = true;
      return this;
    } catch (error) {
      this.dispose();
      throw signal?.aborted ? signal.reason : error;
    } finally {
      signal?.removeEventListener('abort', abort);
    }
  }

  async #prepare(): Promise<void> {
    if (this.#survey) await gatherPatches(this.host.patcher, this.#survey.refresh());
    await this.catchUp();
  }

  async #joinCompile(): Promise<void> {
    await this.#prepare();
    await vertexValuesArrived();
    const shots = this.context.shots;
    await chanceOfFrame();
    this.#release!();
    // A game that has stopped drawing may draw only one more frame.
    if (this.context.shots === shots) return this.settled();
    patchesSettled(this.host.patcher).catch(reportError);
  }
}
