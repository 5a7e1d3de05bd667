/** Shadows from cascaded maps. */
import { inSlices, pause, type Work } from '../../core/slices.ts';
import { readFacet, shadowSunlight } from '../../generated/sun/shadow.ts';
import type { Effect } from '../../patch/effect.ts';
import type { SceneContext } from '../../scene/context.ts';
import type { Tracked } from '../../scene/tracker.ts';
import { PerViewer } from '../../scene/viewers.ts';
import type { SunEngine } from './engine.ts';
import { ViewerMaps } from './maps.ts';
import type { SunMode } from './mode.ts';
import type { SunSettings } from './options.ts';
import type { CasterPolicy } from './policy.ts';

const COMPILE_POLL_MS = 10;
/** After this, `settled` resolves without the casters whose shaders have still not compiled. */
const COMPILE_PATIENCE_MS = 30_000;

export class MappedShadows implements SunMode {
  readonly edition = 0;
  readonly #context: SceneContext;
  readonly #maps: PerViewer<ViewerMaps>;
  #disposed = false;

  constructor(engine: SunEngine, settings: SunSettings, policy: CasterPolicy) {
    this.#context = engine.host.context;
    this.#maps = new PerViewer(this.#context.viewers, (viewer) => new ViewerMaps(engine, settings, policy, viewer));
  }

  get redraws(): readonly number[] {
    return this.#maps.main.redraws;
  }

  effects(own: { solid: boolean }): Effect[] {
    const inputs = this.#maps.shown(this.#context, own, ['frame', 'cascades', 'depths', 'ranges']);
    return [{ kind: 'shadow', steps: { surface: [readFacet], sun: [shadowSunlight] }, inputs }];
  }

  meshChanged(tracked: Tracked): void {
    for (const { casters } of this.#maps.kept.values()) casters.note(tracked);
  }

  *surveyed(): Work {
    for (const { casters } of this.#maps.kept.values()) yield casters.surveyed();
  }

  frame(): void {
    this.#maps.prune();
    this.#maps.of(this.#context.viewer).update();
  }

  async settled(): Promise<void> {
    const deadlineMs = performance.now() + COMPILE_PATIENCE_MS;
    const { all } = this.#context.viewers;
    for (const viewer of all.slice()) {
      while (!this.#disposed && all.includes(viewer) && performance.now() < deadlineMs) {
        if (await inSlices(this.#maps.of(viewer).catchingUp())) break;
        await pause(COMPILE_POLL_MS);
      }
    }
  }

  dispose(): void {
    this.#disposed = true;
    this.#maps.dispose();
  }
}
