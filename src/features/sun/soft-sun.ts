/** softSun, for any engine: takes over the sun's shadow, in every lit material of a scene. */
import type { Work } from '../../core/slices.ts';
import { admitsLightChange } from '../../patch/attach.ts';
import { cloudEffect } from '../../scene/effects/cloud.ts';
import { Feature } from '../../scene/feature.ts';
import { MaterialPatches, reportIfUnpatchable } from '../../scene/patches.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import type { SunEngine } from './engine.ts';
import { MappedShadows } from './mapped.ts';
import type { SunMode } from './mode.ts';
import { settingsOf, type SoftSunOptions, type SunSettings } from './options.ts';
import { CasterPolicy } from './policy.ts';

type ModeClass = new (engine: SunEngine, settings: SunSettings, policy: CasterPolicy) => SunMode;

export class SoftSun extends Feature {
  readonly mode: 'maps' | 'dapple';
  readonly #engine: SunEngine;
  readonly #policy: CasterPolicy;
  readonly #shadows: SunMode;
  readonly #patches: MaterialPatches<{ solid: boolean }>;
  /** The light whose own shadows we have switched off. */
  #silenced: object | undefined;
  /** A material that cannot be patched needs the engine's own map. */
  #keepsOwnShadow = false;
  /** That of the effects on the materials. There are none before the first survey. */
  #edition: number | undefined;

  private constructor(engine: SunEngine, settings: SunSettings, Mode: ModeClass) {
    super(engine.host, { sharesCompile: true });
    this.mode = settings.mode;
    this.#engine = engine;
    this.#policy = new CasterPolicy(engine.host, settings.casters);
    this.#shadows = new Mode(engine, settings, this.#policy);
    this.#patches = new MaterialPatches(engine.host);
    this.undo.push(
      () => (this.#patches.dispose(), this.#silence(undefined), this.#shadows.dispose()),
      this.context.facts.sunShadows.state({
        replacedLight: () => this.#replacedLight(),
        dispose: () => this.dispose(),
      }),
    );
  }

  /** Resolves with the shadows in place. A second call on a scene replaces the first. */
  static async start(engine: SunEngine, options: SoftSunOptions): Promise<SoftSun> {
    const { context } = engine.host;
    const settings = settingsOf(options, context);
    const Mode = settings.mode === 'maps' ? MappedShadows : (await import('./dapple.ts')).DappledShadows;
    context.facts.sunShadows.latest?.dispose();
    const sun = new SoftSun(engine, settings, Mode);
    return sun.start(settings, {
      materialAdded: (material) => sun.#edition !== undefined && sun.#patch(material),
      materialRemoved: (material) => sun.#patches.delete(material),
      meshChanged: (tracked) => sun.#shadows.meshChanged?.(tracked),
      surveyed: (materials, asked) => sun.#surveyed(materials, asked),
      frame: (leads) => leads && sun.#edition !== undefined && sun.#frame(),
    });
  }

  /** How often each cascade has been drawn, nearest first. Empty in the mode that has none. */
  get redraws(): number[] {
    return [...this.#shadows.redraws];
  }

  /** The light whose own shadows are off, or will be once the materials have ours. */
  #replacedLight(): object | undefined {
    return this.#keepsOwnShadow ? undefined : this.context.sun.light;
  }

  override async settled(): Promise<void> {
    await super.settled();
    if (!this.disposed) this.#silence(this.#replacedLight());
  }

  protected async catchUp(): Promise<void> {
    if (this.disposed) return;
    await this.#shadows.settled().catch((error) => {
      if (!this.disposed) throw error;
    });
  }

  *#surveyed(materials: readonly SurveyedMaterial[], asked: boolean): Work {
    yield* this.#policy.read(materials);
    yield* this.#shadows.surveyed(materials, asked);
    const isOutdated = this.#edition !== this.#shadows.edition;
    this.#edition = this.#shadows.edition;
    for (const material of this.context.survey!.materialsInUse) {
      if (isOutdated || !this.#patches.notes.has(material)) this.#patch(material);
      yield;
    }
    for (const { material, role } of materials) {
      const own = this.#patches.notes.get(material);
      if (own) own.solid = role === 'bark' || role === 'ground' || role === 'wood';
    }
    this.#keepsOwnShadow = materials
      .filter((surveyed) => reportIfUnpatchable(this.host, surveyed))
      .some(({ material, placements }) => placements.some(({ mesh }) => this.#engine.readsOwnShadow(mesh, material)));
  }

  #frame(): void {
    if (this.#silenced || admitsLightChange(this.host.patcher)) this.#silence(this.#replacedLight());
    this.#shadows.frame();
  }

  #silence(light: object | undefined): void {
    if (this.#silenced && this.#silenced !== light) {
      this.#engine.setOwnShadow(this.#silenced, true);
      this.#silenced = undefined;
    }
    if (light && this.#engine.setOwnShadow(light, false)) this.#silenced = light;
  }

  #patch(material: object): void {
    if (this.host.patcher.refusal(material)) return;
    const own = { solid: false };
    this.#patches.set(material, own, [{ ...cloudEffect }, ...this.#shadows.effects(own)]);
  }
}
