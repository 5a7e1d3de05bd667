import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import type { SmartArray } from '@babylonjs/core/Misc/smartArray.js';
import { ObjectRenderer } from '@babylonjs/core/Rendering/objectRenderer.js';
import type { Scene } from '@babylonjs/core/scene.js';

/**
 * Draws casters with their own materials, so that bones, morphs and plugins shape them as in the picture. With colour
 * writes off, Babylon compiles a material to stop after its alpha test.
 */
export class DeformedCasters {
  readonly #scene: Scene;
  readonly #projection = new Matrix();
  readonly #toWorld = new Matrix();
  readonly #view = new Matrix();
  #renderer: ObjectRenderer | undefined;
  #meshes: readonly AbstractMesh[] = [];
  #complete = true;

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** False if a material was still compiling. */
  draw(meshes: readonly AbstractMesh[], toClip: Float64Array, setViewport: () => void): boolean {
    const scene = this.#scene;
    const engine = scene.getEngine();
    const camera = scene.activeCamera;
    if (!camera) return true;
    const renderer = (this.#renderer ??= this.#createRenderer());
    this.#meshes = meshes;
    this.#complete = true;
    // The view stays the picture's, so that what faces the camera, or fades with distance, has the same shape.
    this.#view.copyFrom(camera.getViewMatrix()).invertToRef(this.#toWorld);
    this.#toWorld.multiplyToRef(Matrix.FromArrayToRef(toClip, 0, this.#projection), this.#projection);

    scene.incrementRenderId();
    renderer.prepareRenderList();
    renderer.initRender(1, 1);
    scene.setTransformMatrix(this.#view, this.#projection);
    scene.finalizeSceneUbo();
    setViewport();
    engine.setColorWrite(false);
    renderer.render();
    engine.setColorWrite(true);
    renderer.finishRender();
    scene.incrementRenderId();
    return this.#complete;
  }

  dispose(): void {
    this.#renderer?.dispose();
  }

  #createRenderer(): ObjectRenderer {
    const renderer = new ObjectRenderer('oldgrowth', this.#scene);
    renderer.renderParticles = renderer.renderSprites = renderer.enableOutlineRendering = false;
    renderer.getCustomRenderList = () => this.#meshes as AbstractMesh[];
    renderer.customIsReadyFunction = () => true;
    for (let group = 0; group < 4; group++) renderer.setRenderingAutoClearDepthStencil(group, false, false, false);
    renderer.customRenderFunction = (opaque, alphaTested, blended) => {
      this.#drawAll(opaque);
      this.#drawAll(alphaTested);
      this.#drawAll(blended);
    };
    return renderer;
  }

  #drawAll({ data, length }: SmartArray<SubMesh>): void {
    const engine = this.#scene.getEngine();
    for (let i = 0; i < length; i++) {
      const subMesh = data[i];
      const material = subMesh.getMaterial() as unknown as { _backFaceCulling: boolean };
      const culling = material._backFaceCulling;
      const drawn = engine._drawCalls.current;
      material._backFaceCulling = false;
      subMesh.render(false);
      material._backFaceCulling = culling;
      this.#complete &&= engine._drawCalls.current > drawn || !!subMesh.effect?.isReady();
    }
  }
}
