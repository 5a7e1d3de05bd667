import type { Material } from '@babylonjs/core/Materials/material.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { TextureCache } from '../../patch/bindings.ts';
import type { Composition } from '../../patch/composition.ts';
import type { Patcher } from '../../patch/patcher.ts';
import { remember } from '../../core/remember.ts';
import { chanceOfFrame } from '../../patch/waiting.ts';
import type { SceneContext } from '../../scene/context.ts';
import { Compiler } from './compiler.ts';
import { refusal } from './kinds.ts';
import { MaterialHooks, type Shared } from './hooks.ts';
import { Snapshots } from './snapshots.ts';

class BabylonPatcher implements Patcher<Material> {
  readonly refusal = refusal;
  readonly compilesInFrames = true;
  readonly #context: SceneContext;
  readonly #textures: TextureCache<BaseTexture>;
  readonly #hooks = new WeakMap<Material, MaterialHooks>();
  /** Both are known from the first material. */
  #scene: Scene | undefined;
  #shared: Shared | undefined;
  /** Since the last frame, and since the last time that anyone waited. */
  #changedSinceFrame = false;
  #changedSinceWait = false;

  constructor(context: SceneContext, textures: TextureCache<BaseTexture>) {
    this.#context = context;
    this.#textures = textures;
  }

  setPatch(material: Material, composition: Composition | undefined): void {
    this.#hooksOf(material).show(composition);
    this.#shared!.snapshots.outdate();
    this.#changedSinceFrame = this.#changedSinceWait = true;
  }

  postpone(material: Material, next: Composition): boolean {
    const hooks = this.#hooksOf(material);
    // A replayed frame asks for no program, and so would compile none.
    if (!hooks.hasProgram || this.#scene!.getEngine().snapshotRendering) return false;
    hooks.expect(next);
    return true;
  }

  async precompile(changes: ReadonlyMap<Material, Composition>): Promise<void> {
    const scene = this.#scene!;
    // With no loop running, the first frame compiles, once, whatever has been asked for by then.
    if (!(await this.#drawsFrames())) return;
    const waiting = [...changes].map(([material]) => this.#hooksOf(material)).filter(({ next }) => next);
    for (const hooks of waiting) hooks.compilesNext = true;
    this.#changedSinceFrame = true;
    const before = scene.getFrameId();
    await chanceOfFrame();
    this.#askForUnseen(new Set(waiting.filter(({ askedAt }) => askedAt <= before)));
    await this.#shared!.compiler.finished();
  }

  async prepareFrame(): Promise<void> {
    if (!this.#scene || this.#scene.isDisposed) return;
    const { compiler } = this.#shared!;
    this.#forEachSubMesh((subMesh, hooks) => {
      const mesh = subMesh.getMesh();
      if (mesh.isVisible && mesh.isEnabled()) hooks.supply(mesh);
    });
    if (this.#changedSinceWait && this.#scene.getFrameId()) {
      // New materials start to compile in the first frame that has them.
      await chanceOfFrame();
      await compiler.finished();
    }
    this.#changedSinceWait = false;
    compiler.promiseFrame();
  }

  #hooksOf(material: Material): MaterialHooks {
    this.#shared ??= this.#join(material.getScene());
    return remember(this.#hooks, material, () => new MaterialHooks(material, this.#shared!));
  }

  #join(scene: Scene): Shared {
    this.#scene = scene;
    scene.onBeforeRenderObservable.add(() => this.#changedSinceFrame && this.#thaw());
    const compiler = new Compiler(scene, (subMesh, effect) => this.#hooksOf(subMesh.getMaterial()!).bind(effect));
    return { context: this.#context, textures: this.#textures, compiler, snapshots: new Snapshots(scene) };
  }

  async #drawsFrames(): Promise<boolean> {
    const before = this.#scene!.getFrameId();
    await chanceOfFrame();
    return this.#scene!.getFrameId() > before;
  }

  #forEachSubMesh(visit: (subMesh: SubMesh, hooks: MaterialHooks) => void): void {
    for (const { subMeshes } of this.#scene!.meshes)
      for (const subMesh of subMeshes ?? []) {
        const hooks = this.#hooks.get(subMesh.getMaterial(false)!);
        if (hooks) visit(subMesh, hooks);
      }
  }

  /** A frozen mesh asks for its program only when it has a material that is new to it. */
  #thaw(): void {
    this.#changedSinceFrame = false;
    for (const mesh of this.#scene!.meshes as Mesh[])
      if (mesh._instanceDataStorage?.isFrozen)
        (
          mesh as unknown as { _internalMeshDataInfo: { _effectiveMaterial: null } }
        )._internalMeshDataInfo._effectiveMaterial = null;
  }

  /** One mesh for each material that is out of view, so that turning round costs no compile. */
  #askForUnseen(unseen: Set<MaterialHooks>): void {
    const camera = this.#scene!.activeCamera;
    if (!unseen.size || !camera || this.#scene!.isDisposed) return;
    const engine = this.#scene!.getEngine();
    const pass = engine.currentRenderPassId;
    engine.currentRenderPassId = camera.outputRenderTarget?.renderPassId ?? camera.renderPassId;
    this.#forEachSubMesh((subMesh, hooks) => {
      if (!subMesh.effect || !unseen.delete(hooks)) return;
      hooks.material.isReadyForSubMesh(subMesh.getMesh(), subMesh, !!subMesh.materialDefines?.INSTANCES);
    });
    engine.currentRenderPassId = pass;
  }
}

export function createPatcher(context: SceneContext, textures: TextureCache<BaseTexture>): Patcher<Material> {
  return new BabylonPatcher(context, textures);
}
