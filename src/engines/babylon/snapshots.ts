/** Under snapshot rendering Babylon replays one recorded frame, and in its fast mode runs no material's code at all. */
import type { WebGPUDrawContext } from '@babylonjs/core/Engines/WebGPU/webgpuDrawContext.js';
import type { WebGPUPipelineContext } from '@babylonjs/core/Engines/WebGPU/webgpuPipelineContext.js';
import type { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Patch } from '../../patch/patch.ts';
import { UNIFORMS } from '../../patch/uniforms.ts';
import type { MaterialHooks } from './hooks.ts';

interface RecordedDraw {
  hooks: MaterialHooks;
  patch: Patch;
  textures: BaseTexture[];
  /** Where the patch's uniforms lie in the draw's own buffer. */
  byteOffset: number;
}

type Recording = Omit<WebGPUEngine, '_snapshotRendering'> & { _snapshotRendering: { record: boolean; play: boolean } };
type Layout = { _uniformLocations: Record<string, number> };

const isCurrent = ({ hooks, patch, textures }: RecordedDraw): boolean =>
  textures.every((texture, i) => texture === hooks.texture(patch, i));

export class Snapshots {
  readonly #engine: Recording;
  readonly #draws = new Map<WebGPUDrawContext, RecordedDraw>();
  #outdated = false;

  constructor(scene: Scene) {
    const engine = (this.#engine = scene.getEngine() as unknown as Recording);
    if (!engine.isWebGPU) return;
    const observer = engine.onBeginFrameObservable.add(() => this.#beforeFrame());
    scene.onDisposeObservable.add(() => observer.remove());
    scene.onAfterRenderObservable.add(() => this.#afterFrame());
  }

  /** The next frame is recorded afresh. */
  outdate(): void {
    this.#outdated = true;
    this.#draws.clear();
  }

  note(hooks: MaterialHooks, patch: Patch, subMesh: SubMesh): void {
    if (!this.#engine._snapshotRendering?.record) return;
    const { uniformBuffer } = subMesh.effect!._pipelineContext as WebGPUPipelineContext;
    this.#draws.set(subMesh._drawWrapper.drawContext as WebGPUDrawContext, {
      hooks,
      patch,
      textures: patch.textures.map((_, i) => hooks.texture(patch, i)),
      byteOffset: Float32Array.BYTES_PER_ELEMENT * (uniformBuffer as unknown as Layout)._uniformLocations[UNIFORMS],
    });
  }

  /** A recording can only start here: one that started within a frame would hold half of it. */
  #beforeFrame(): void {
    const engine = this.#engine;
    if (engine._snapshotRendering.play) {
      for (const draw of this.#draws.values()) this.#outdated ||= !isCurrent(draw);
      if (this.#outdated) engine.snapshotRenderingReset();
    }
    this.#outdated = false;
    if (!engine._snapshotRendering.play) this.#draws.clear();
  }

  /** The frame has not been submitted yet, so it sees these writes. */
  #afterFrame(): void {
    if (!this.#engine._snapshotRendering.play) return;
    for (const [{ buffers }, draw] of this.#draws) {
      // Uniforms may describe a texture's layout, and so wait for a recording that has the new one.
      if (!buffers.LeftOver || !isCurrent(draw)) continue;
      draw.hooks.update(draw.patch);
      const uniforms = draw.patch.uniforms as Float32Array<ArrayBuffer>;
      this.#engine._device.queue.writeBuffer(buffers.LeftOver.underlyingResource, draw.byteOffset, uniforms);
    }
  }
}
