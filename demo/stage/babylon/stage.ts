import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import { Constants } from '@babylonjs/core/Engines/constants.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import '@babylonjs/core/Engines/WebGPU/Extensions/index.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import '@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js';
import { ImageProcessingConfiguration } from '@babylonjs/core/Materials/imageProcessingConfiguration.js';
import { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import { Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Scene } from '@babylonjs/core/scene.js';
import { completeView, normalise, scale, shadowFrame } from '../maths.ts';
import { vertexValuesArrived } from '../../../src/patch/vertex-values.ts';
import { Picture } from '../picture.ts';
import { hemispheresOf } from '../sky.ts';
import { finishWebGl, StageBase, webGlDevice, webGpuDevice } from '../stage.ts';
import type * as types from '../types.ts';
import { colourOf, createVeil, meshBuilder, toNative } from './content.ts';
import { environmentOf } from './environment.ts';

type Library = typeof import('oldgrowth/babylon');

const READY_TIMEOUT_MS = 120_000;

export class BabylonStage extends StageBase<AbstractMesh, Library> {
  readonly family = 'babylon';
  readonly scene: Scene;
  readonly camera: TargetCamera;
  readonly renderer: Engine | WebGPUEngine;
  readonly device: string;
  sun: DirectionalLight | null = null;
  skyLight: HemisphericLight | null = null;
  shadowGenerator: ShadowGenerator | null = null;
  protected readonly engineOptions = {};
  readonly #buildMesh: (description: types.MeshDescription) => Mesh;
  readonly #casters = new Set<AbstractMesh>();
  #floatTarget: RenderTargetTexture | null = null;
  #shaderError: string | null = null;

  constructor(
    target: types.Target,
    canvas: HTMLCanvasElement,
    options: types.StageOptions,
    engine: Engine | WebGPUEngine,
  ) {
    super(target, canvas, options);
    this.renderer = engine;
    this.device = engine instanceof WebGPUEngine ? webGpuDevice(engine._device) : webGlDevice(engine._gl);
    engine.onEffectErrorObservable.add(({ errors }) => (this.#shaderError = errors));
    this.scene = new Scene(engine, { useFloatingOrigin: options.floatingOrigin });
    engine.useReverseDepthBuffer = options.depth === 'reversed';
    if (options.depth === 'logarithmic')
      this.scene.onBeforeRenderObservable.add(() => {
        for (const material of this.scene.materials) material.useLogarithmicDepth ||= true;
      });
    this.scene.detachControl();
    this.scene.useRightHandedSystem = options.rightHanded ?? false;
    this.scene.clearColor = new Color4(0, 0, 0, 0);
    this.scene.imageProcessingConfiguration.skipFinalColorClamp = true;
    this.camera = new TargetCamera('camera', Vector3.Zero(), this.scene);
    this.#buildMesh = meshBuilder(this.scene);
  }

  get oldgrowth(): Promise<Library> {
    return import('oldgrowth/babylon');
  }

  add(description: types.MeshDescription): Mesh {
    const mesh = this.#buildMesh(description);
    this.setShadowRoles(mesh, description);
    return mesh;
  }

  remove(mesh: AbstractMesh): void {
    mesh.dispose();
  }

  addVeil(name: string, vertexCount: number, indices: number[]): types.Veil {
    return createVeil(this.scene, name, vertexCount, indices);
  }

  async addGltf(source: string | Uint8Array, options: types.GltfOptions = {}): Promise<types.Model<AbstractMesh>> {
    const model = await (await import('./gltf.ts')).addGltf(this.scene, source);
    for (const mesh of model.meshes) this.setShadowRoles(mesh, options);
    return model;
  }

  /** Also for a mesh made with Babylon's own API. */
  setShadowRoles(mesh: AbstractMesh, { castShadow = true, receiveShadow = true }: types.ShadowRoles = {}): void {
    if (!mesh.isAnInstance) mesh.receiveShadows = receiveShadow;
    if (!castShadow) return;
    this.#casters.add(mesh);
    mesh.onDisposeObservable.add(() => this.#casters.delete(mesh));
    this.shadowGenerator?.addShadowCaster(mesh, false);
  }

  setSky(sky: types.Sky | null): void {
    const { scene } = this;
    const kind = sky && (sky.kind ?? 'environment');
    const previous = scene.environmentTexture;
    scene.environmentTexture = sky && kind === 'environment' ? environmentOf(scene, sky) : null;
    previous?.dispose();
    scene.ambientColor = colourOf(sky && kind === 'ambient' ? hemispheresOf(sky)[0] : 0);
    if (sky && kind === 'hemispheric') {
      const [diffuse, groundColor] = hemispheresOf(sky).map(colourOf);
      this.skyLight ??= new HemisphericLight('sky', Vector3.Up(), scene);
      Object.assign(this.skyLight, { diffuse, groundColor, specular: diffuse.clone() });
    } else {
      this.skyLight?.dispose();
      this.skyLight = null;
    }
  }

  setSun(sun: types.Sun | null): void {
    if (!sun?.shadow) {
      this.shadowGenerator?.dispose();
      this.shadowGenerator = null;
    }
    if (!sun) {
      this.sun?.dispose();
      this.sun = null;
      return;
    }
    const light = (this.sun ??= new DirectionalLight('sun', Vector3.Down(), this.scene));
    const { eye, radius, far, size, bias, frozen } = shadowFrame(sun.direction, sun.shadow);
    light.direction = this.#vector(scale(normalise(sun.direction), -1));
    light.position = this.#vector(eye);
    light.diffuse = colourOf(sun.irradiance);
    light.specular = light.diffuse.clone();
    if (!sun.shadow) return;
    Object.assign(light, { shadowFrustumSize: 2 * radius, shadowMinZ: 0, shadowMaxZ: far });
    if (!this.shadowGenerator) {
      this.shadowGenerator = new ShadowGenerator(size, light);
      this.shadowGenerator.usePercentageCloserFiltering = true;
      this.shadowGenerator.filteringQuality = ShadowGenerator.QUALITY_MEDIUM;
      this.shadowGenerator.getShadowMap()!.renderList = [...this.#casters];
    }
    if (this.shadowGenerator.mapSize !== size) this.shadowGenerator.mapSize = size;
    // The bias is in clip space, whose depth spans 2 in WebGL and 1 in WebGPU.
    this.shadowGenerator.bias = ((this.renderer.isNDCHalfZRange ? 1 : 2) * bias) / far;
    this.shadowGenerator.normalBias = bias / 2;
    this.shadowGenerator.getShadowMap()!.refreshRate = frozen ? 0 : 1;
  }

  setCamera(view: types.View): void {
    const { eye, target, up, fov, near, far } = completeView(view);
    Object.assign(this.camera, { fov, minZ: near, maxZ: far, position: this.#vector(eye), upVector: this.#vector(up) });
    this.camera.setTarget(this.#vector(target));
  }

  setFog(fog: types.Fog | null): void {
    this.scene.fogMode = fog ? Scene.FOGMODE_EXP2 : Scene.FOGMODE_NONE;
    if (!fog) return;
    this.scene.fogColor = colourOf(fog.colour).toGammaSpace();
    // PBRMaterial raises the fog's transmittance to the power 2.2.
    this.scene.fogDensity = fog.density / Math.sqrt(2.2);
  }

  setBackground(colour: types.Vec3): void {
    this.scene.clearColor = colourOf(colour).toGammaSpace().toColor4();
  }

  setToneMapping(enabled: boolean, exposure = 1): void {
    const processing = this.scene.imageProcessingConfiguration;
    processing.toneMappingEnabled = enabled;
    processing.toneMappingType = ImageProcessingConfiguration.TONEMAPPING_ACES;
    // three's version of the same curve divides by 0.6 first.
    processing.exposure = enabled ? exposure / 0.6 : 1;
  }

  resize(width: number, height: number): void {
    this.renderer.setSize(width, height);
    this.#floatTarget?.dispose();
    this.#floatTarget = null;
  }

  toNative(vector: types.Vec3): types.Vec3 {
    return toNative(this.scene, vector);
  }

  render(): void {
    this.renderer.beginFrame();
    this.scene.render();
    this.renderer.endFrame();
  }

  draw(): Promise<void> {
    return this.#drawTo(null);
  }

  async read(): Promise<Picture> {
    const { width, height } = this.canvas;
    const target = (this.#floatTarget ??= new RenderTargetTexture('float', { width, height }, this.scene, {
      type: Constants.TEXTURETYPE_FLOAT,
      samplingMode: Constants.TEXTURE_NEAREST_SAMPLINGMODE,
    }));
    await this.#drawTo(target);
    return Picture.fromBottomUp((await target.readPixels()) as Float32Array, width, height);
  }

  async finish(): Promise<void> {
    if (this.renderer instanceof WebGPUEngine) await this.renderer._device.queue.onSubmittedWorkDone();
    else finishWebGl(this.renderer._gl);
  }

  override dispose(): void {
    this.renderer.dispose();
    super.dispose();
  }

  #vector(vector: types.Vec3): Vector3 {
    return new Vector3(...this.toNative(vector));
  }

  async #drawTo(target: RenderTargetTexture | null): Promise<void> {
    this.camera.outputRenderTarget = target;
    // This is how Babylon's materials are told to write linear light.
    this.scene.imageProcessingConfiguration.applyByPostProcess = Boolean(target);
    const deadline = performance.now() + READY_TIMEOUT_MS;
    for (;;) {
      // A material checks itself only once for each render id.
      this.scene.incrementRenderId();
      if (this.scene.isReady()) break;
      if (this.#shaderError) throw new Error(`A shader failed to compile: ${this.#shaderError}`);
      if (performance.now() > deadline) throw new Error('The scene never became ready to draw.');
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    this.render();
    if (await vertexValuesArrived()) this.render();
  }
}

export async function create(
  target: types.Target,
  canvas: HTMLCanvasElement,
  options: types.StageOptions,
): Promise<BabylonStage> {
  const { antialias = false } = options;
  if (target === 'babylon-webgl2') {
    return new BabylonStage(target, canvas, options, new Engine(canvas, antialias, { loseContextOnDispose: true }));
  }
  if (!(await WebGPUEngine.IsSupportedAsync)) throw new Error('This browser has no WebGPU. Choose babylon-webgl2.');
  const engine = new WebGPUEngine(canvas, { antialias, enableAllFeatures: true });
  await engine.initAsync();
  return new BabylonStage(target, canvas, options, engine);
}
