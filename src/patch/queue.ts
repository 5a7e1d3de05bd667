/** Gathers changes to materials that are being drawn, so that several cost one compile, and that in the background. */
import type { Composition } from './composition.ts';
import type { Patcher } from './patcher.ts';
import { pause } from './waiting.ts';

/** Calls that are made together reach their ends within about this of each other. */
const GATHER_MS = 30;
/** A change that nobody waits for is often followed by another, once the scene has been surveyed. */
const UNAWAITED_MS = 500;

/** An effect that has gone may have freed what it drew with, and a debug view is wanted at once. */
function mustShowAtOnce(shown: Composition | undefined, next: Composition): boolean {
  // Until every call awaits `patchesSettled`, the frame after it must compile whatever it shows.
  if (next.effects.length) return true;
  if (next.has('debug') && !shown?.has('debug')) return true;
  return !!shown && (shown.id === next.id || shown.effects.some(({ kind }) => !next.has(kind)));
}

export class PatchQueue<Material extends object> {
  readonly #patcher: Patcher<Material>;
  readonly #shown = new WeakMap<Material, Composition | undefined>();
  readonly #waiting = new Map<Material, Composition>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #flushing: Promise<void> | undefined;

  constructor(patcher: Patcher<Material>) {
    this.#patcher = patcher;
  }

  change(material: Material, next: Composition | undefined): void {
    if (!next || mustShowAtOnce(this.#shown.get(material), next) || !this.#patcher.postpone?.(material, next))
      return this.#show(material, next);
    this.#waiting.set(material, next);
    this.#timer ??= setTimeout(() => this.flush(), UNAWAITED_MS);
  }

  /** Resolves when no change is waiting. */
  async flush(): Promise<void> {
    while (this.#waiting.size) await (this.#flushing ??= this.#compile().finally(() => (this.#flushing = undefined)));
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  async #compile(): Promise<void> {
    await pause(GATHER_MS);
    const batch = new Map(this.#waiting);
    try {
      await this.#patcher.precompile?.(batch);
    } finally {
      for (const [material, { id }] of batch) {
        const next = this.#waiting.get(material);
        if (next?.id === id) this.#show(material, next);
      }
    }
  }

  #show(material: Material, composition: Composition | undefined): void {
    this.#waiting.delete(material);
    this.#shown.set(material, composition);
    this.#patcher.setPatch(material, composition);
  }
}
