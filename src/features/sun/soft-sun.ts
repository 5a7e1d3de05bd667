/** softSun, for any engine: takes over the sun's shadow, in every lit material of a scene. */
import { attachEffect } from '../../patch/attach.ts';
import { cloudEffect } from '../../scene/cloud.ts';
import { watchScene, type SurveyedMaterial, type Watch } from '../../scene/survey.ts';
import type { Weather } from '../../scene/weather.ts';
import type { SunEngine } from './engine.ts';
import { MappedShadows } from './mapped.ts';
import type { SunMode } from './mode.ts';
import { settingsOf, type SoftSunOptions, type SunSettings } from './options.ts';
import { CasterPolicy } from './policy.ts';

const COMPILE_POLL_MS = 10;
/** After this, `settled` resolves without the casters whose shaders have still not compiled. */
const COMPILE_PATIENCE_MS = 30_000;

type ModeClass = new (engine: SunEngine, settings: SunSettings, policy: CasterPolicy) => SunMode;

const current = new WeakMap<object, SoftSun>();

export class SoftSun {
  readonly weather: Weather;
  readonly mode: 'maps' | 'dapple';
  readonly #engine: SunEngine;
  readonly #policy: CasterPolicy;
  readonly #shadows: SunMode;
  readonly #watch: Watch;
  readonly #patches = new Map<object, { own: { solid: boolean }; detach(): void }>();
  /** The light whose own shadows we have switched off. */
  #silenced: object | undefined;
  #started = false;
  #disposed = false;

  private constructor(engine: SunEngine, settings: SunSettings, Mode: ModeClass) {
    this.weather = engine.host.context.weather;
    this.mode = settings.mode;
    this.#engine = engine;
    this.#policy = new CasterPolicy(engine.host, settings);
    this.#shadows = new Mode(engine, settings, this.#policy);
    this.#watch = watchScene(engine.host, {
      materialAdded: (material) => this.#started && this.#patch(material),
      materialRemoved: (material) => this.#unpatch(material),
      surveyed: (materials) => this.#surveyed(materials),
      frame: () => this.#started && this.#update(false),
      sceneDisposed: () => this.dispose(),
    });
  }

  /** Resolves with the shadows in place. A second call on a scene replaces the first. */
  static async start(engine: SunEngine, options: SoftSunOptions): Promise<SoftSun> {
    const settings = settingsOf(options);
    const Mode = settings.mode === 'maps' ? MappedShadows : (await import('./dapple.ts')).DappledShadows;
    current.get(engine.host.scene)?.dispose();
    const sun = new SoftSun(engine, settings, Mode);
    current.set(engine.host.scene, sun);
    try {
      await sun.settled();
      return sun;
    } catch (error) {
      sun.dispose();
      throw error;
    }
  }

  /** How often each cascade has been drawn, nearest first. Empty in the mode that has none. */
  get redraws(): number[] {
    return [...this.#shadows.redraws];
  }

  /** Resolves once the shadows have caught up with the scene, the sun and the camera as they are now. */
  async settled(): Promise<void> {
    await this.#watch.refresh();
    const deadline = performance.now() + COMPILE_PATIENCE_MS;
    while (!this.#disposed && !this.#update(true) && performance.now() < deadline) {
      await new Promise((resolve) => setTimeout(resolve, COMPILE_POLL_MS));
    }
    await this.#shadows.settled?.().catch((error) => {
      if (!this.#disposed) throw error;
    });
  }

  /** Restores the scene, with the engine's own shadows. Safe at any time, and more than once. */
  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    this.#watch.stop();
    for (const material of this.#patches.keys()) this.#unpatch(material);
    this.#silence(undefined);
    this.#shadows.dispose();
  }

  #surveyed(materials: readonly SurveyedMaterial[]): void {
    if (this.#disposed) return;
    this.#policy.read(materials, this.#engine.host.context.sun.light);
    this.#started = true;
    for (const { material, role } of materials) {
      this.#patch(material);
      const own = this.#patches.get(material)?.own;
      if (own) own.solid = role === 'bark' || role === 'ground' || role === 'wood';
    }
  }

  #update(thorough: boolean): boolean {
    this.#silence(this.#engine.host.context.sun.light);
    return this.#shadows.update(this.#watch.meshes, thorough);
  }

  #silence(light: object | undefined): void {
    if (this.#silenced && this.#silenced !== light) {
      this.#engine.setOwnShadow(this.#silenced, true);
      this.#silenced = undefined;
    }
    if (light && this.#engine.setOwnShadow(light, false)) this.#silenced = light;
  }

  #patch(material: object): void {
    const { patcher } = this.#engine.host;
    if (this.#patches.has(material) || patcher.refusal(material)) return;
    const own = { solid: false };
    this.#patches.set(material, {
      own,
      detach: attachEffect(patcher, material, { ...cloudEffect }, this.#shadows.effect(own)),
    });
  }

  #unpatch(material: object): void {
    this.#patches.get(material)?.detach();
    this.#patches.delete(material);
  }
}
