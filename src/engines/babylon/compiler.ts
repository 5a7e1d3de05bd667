/** Follows a scene's patched programs until they can draw at no cost. */
import type { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import type { Effect } from '@babylonjs/core/Materials/effect.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { untilCompiled } from '../../patch/waiting.ts';
import { MARK, type Request } from './programs.ts';

type Pipelines = Omit<WebGPUEngine, '_getTextureState'> & { _currentEffect: Effect } & {
  _getTextureState(context: unknown, material: unknown): number;
};

const hasEnded = (effect: Effect): boolean => effect.isReady() || effect.isDisposed || !!effect.getCompilationError();

/** A program can draw for another if it differs only by shadows that have gone: it keeps the map that it last had. */
function canStandIn(oldDefines: string, newDefines: string): boolean {
  const kept = new Set(newDefines.split('\n'));
  const isGone = (line: string): boolean => line.startsWith('#define SHADOW') && !kept.has(line);
  return (
    oldDefines
      .split('\n')
      .filter((line) => !isGone(line))
      .join('\n') === newDefines
  );
}

export class Compiler {
  readonly #scene: Scene;
  readonly #bind: (subMesh: SubMesh, effect: Effect) => void;
  readonly #compiling = new Set<Effect>();
  /** WebGPU compiles for a pipeline, not for a shader. An effect is here once one of its pipelines has been asked for. */
  readonly #warmed = new WeakSet<Effect>();
  #warming = 0;
  #promisedFrame = -1;

  constructor(scene: Scene, bind: (subMesh: SubMesh, effect: Effect) => void) {
    this.#scene = scene;
    this.#bind = bind;
  }

  /** A call has said that this frame shows its result, so no mesh may be left out of it while it compiles. */
  get isFramePromised(): boolean {
    return this.#scene.getFrameId() <= this.#promisedFrame;
  }

  /** A scene's first programs are left to compile side by side, as they would without us. */
  promiseFrame(): void {
    if (this.#scene.getFrameId()) this.#promisedFrame = this.#scene.getFrameId() + 1;
  }

  track(effect: Effect): void {
    for (const other of this.#compiling) if (hasEnded(other)) this.#compiling.delete(other);
    if (!hasEnded(effect)) this.#compiling.add(effect);
  }

  /**
   * On WebGL Babylon itself goes on with a mesh's program while the next compiles. On WebGPU it would change at once
   * and wait for the pipeline, so the old one is kept while that is made, in the state of the mesh's next draw.
   */
  holdsBack(subMesh: SubMesh, effect: Effect, { options }: Request): boolean {
    const engine = this.#scene.getEngine() as unknown as Pipelines;
    const pipelines = engine._cacheRenderPipeline;
    if (!pipelines?.preWarmPipeline || effect === subMesh.effect || !effect.isReady()) return false;
    if (!canStandIn(subMesh.effect!.defines.split(MARK)[0], options.defines)) return false;
    if (this.#warmed.has(effect)) return true;
    const mesh = subMesh.getRenderingMesh();
    const held = subMesh.effect;
    mesh.onAfterRenderObservable.addOnce(() => {
      if (this.#warmed.has(effect) || engine._currentEffect !== held) return;
      this.#warmed.add(effect);
      this.#bind(subMesh, effect);
      const textureState = engine._getTextureState(effect._pipelineContext, engine._currentMaterialContext);
      const { fillMode } = subMesh.getMaterial()!;
      const pipeline = pipelines.preWarmPipeline(fillMode, effect, engine.currentSampleCount, textureState);
      const done = (): number => this.#warming--;
      this.#warming++;
      // Babylon reports a failure itself.
      void Promise.resolve(pipeline).then(done, done);
    });
    return true;
  }

  finished(): Promise<void> {
    return untilCompiled(() => this.#scene.isDisposed || (!this.#warming && [...this.#compiling].every(hasEnded)));
  }
}
