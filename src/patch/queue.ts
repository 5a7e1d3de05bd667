/** Gathers changes to materials that are being drawn, so that several cost one compile, and that in the background. */
import { pause } from '../core/slices.ts';
import type { Composition } from './composition.ts';
import type { Patcher } from './patcher.ts';
import { endOf } from './waiting.ts';

/** Calls that are made together reach their ends within about this of each other. */
export const GATHER_MS = 30;
/** A game that never stops making calls, or a survey that waits for a texture, holds changes back no longer. */
const LONGEST_GATHER_MS = 10_000;
/** A change that nobody waits for is often followed by another, once the scene has been surveyed. */
const UNAWAITED_MS = 500;

/** The same program costs nothing, and an effect that has gone may have freed what it drew with. */
const mustShowAtOnce = (shown: Composition | undefined, next: Composition): boolean =>
  !!shown && (shown.id === next.id || shown.effects.some(({ kind }) => !next.has(kind)));

export class PatchQueue<Material extends object> {
  /** While this is false, as it is when a game sets a handle's property, a change shows in the next frame. */
  mayWait = false;
  readonly #patcher: Patcher<Material>;
  readonly #shown = new WeakMap<Material, Composition | undefined>();
  readonly #waiting = new Map<Material, Composition>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #flushing: Promise<void> | undefined;
  readonly #holds = new Set<Promise<unknown>>();
  #compiling = false;

  constructor(patcher: Patcher<Material>) {
    this.#patcher = patcher;
  }

  change(material: Material, next: Composition | undefined): void {
    if (
      !next ||
      !this.mayWait ||
      mustShowAtOnce(this.#shown.get(material), next) ||
      !this.#patcher.postpone?.(material, next)
    )
      return this.#show(material, next);
    this.#waiting.set(material, next);
    this.#timer ??= setTimeout(() => this.flush(), UNAWAITED_MS);
  }

  /** More changes may come until `work` ends, so none is compiled before. */
  holdFor(work: Promise<unknown>): void {
    const held: Promise<unknown> = endOf(work, LONGEST_GATHER_MS).finally(() => this.#holds.delete(held));
    this.#holds.add(held);
  }

  /** An engine compiles every material afresh when its lights change. True if that would be the compile that is due. */
  get admitsLightChange(): boolean {
    return !this.#waiting.size || (this.#compiling && !!this.#patcher.compilesInFrames);
  }

  /** Resolves when no change is waiting. */
  async flush(): Promise<void> {
    while (this.#waiting.size) await (this.#flushing ??= this.#compile().finally(() => (this.#flushing = undefined)));
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  async #compile(): Promise<void> {
    const deadlineMs = performance.now() + LONGEST_GATHER_MS;
    do {
      await Promise.all(this.#holds);
      await pause(GATHER_MS);
    } while (this.#holds.size && performance.now() < deadlineMs);
    const batch = new Map(this.#waiting);
    this.#compiling = true;
    try {
      await this.#patcher.precompile?.(batch);
    } finally {
      this.#compiling = false;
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
