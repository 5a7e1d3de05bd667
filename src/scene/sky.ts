/** What a scene's context knows of its sky: all that a stock PBR material gets as ambient light. */
import { SKY_PATCHES } from '../core/sky-patches.ts';

/** Keeps a `Sky` as the scene has it. Only the calls that ask for the sky bring one along. */
export interface SkySource {
  update(afresh: boolean): void;
  ready(): Promise<void>;
  /** Frees what it holds on the GPU. It may be updated again. */
  rest(): void;
}

/** It is black, and costs nothing, until a feature calls `follow`. Its arrays are always the same objects. */
export class Sky {
  /** Mean RGB radiance of each patch of `core/sky-patches.ts`. A uniform sky of 1 gives `Ambient.stock` = 1. */
  readonly radiance: Float32Array = new Float32Array(3 * SKY_PATCHES);
  /** Irradiance ÷ π facing up, and facing down, as the patches sum to. */
  readonly zenith: [number, number, number] = [0, 0, 0];
  readonly nadir: [number, number, number] = [0, 0, 0];
  /** Goes up on any change. */
  version = 0;
  source: SkySource | undefined;
  readonly #followers = new Set<object>();

  /** Has the sky kept up to date in every frame, until the returned function is called. */
  follow(): () => void {
    const token = {};
    this.#followers.add(token);
    return () => {
      if (this.#followers.delete(token) && !this.#followers.size) this.source?.rest();
    };
  }

  refresh(afresh: boolean): void {
    if (this.#followers.size) this.source?.update(afresh);
  }

  /** Resolves once the sky is as the scene has it now, with its environment map read. It never rejects. */
  async ready(): Promise<void> {
    if (this.#followers.size) await this.source?.ready();
  }
}
