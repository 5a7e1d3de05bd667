import {
  Matrix4,
  Vector3,
  Vector4,
  type RenderTarget,
  type Camera,
  type LOD,
  type Material,
  type Mesh,
  type Object3D,
  type Scene,
  type SkinnedMesh,
  type Texture,
} from 'three';
import type { MeshFacts, SceneHost, Shot, Sun, View } from '../../scene/host.ts';
import type { Patcher } from '../../patch/patcher.ts';
import { interpose } from '../../core/interpose.ts';
import type { Image } from '../../core/part.ts';
import { SceneContext } from '../../scene/context.ts';
import type { Device } from '../../scene/device.ts';
import { gpuOf, readDevice } from './device.ts';
import type { Work } from '../../core/slices.ts';
import { gpuNameOf } from '../device.ts';
import { fingerprint, instanceCount, isShown, readInstances, shapeVersion } from './geometry.ts';
import { SceneLights, type SunLike } from './lights.ts';
import { textures, uploadsTo } from './textures.ts';
import { describeMaterial, describeTexture } from './materials.ts';

/** What the two renderers have in common. */
export interface AnyRenderer {
  shadowMap: { enabled: boolean };
  domElement: { width: number; height: number };
  getViewport(target: Vector4): Vector4;
  getPixelRatio(): number;
}

const position = /* @__PURE__ */ new Vector3();
const target = /* @__PURE__ */ new Vector3();
const matrix = /* @__PURE__ */ new Matrix4();

const viewport = /* @__PURE__ */ new Vector4();
const materials: Material[] = [undefined as never];
const NO_MATERIALS: readonly Material[] = [];

/** Both renderers may draw the canvas's picture through a target of their own. */
const isCanvas = (target: RenderTarget | null): boolean =>
  !target || 'isPostProcessingRenderTarget' in target || 'isXRRenderTarget' in target;

/** A mirror's camera has a slanted near plane. */
const isDerived = ({ parent, projectionMatrix: { elements } }: Camera): boolean =>
  parent?.type === 'CubeCamera' || elements[2] !== 0 || elements[6] !== 0;

export abstract class ThreeHost<Renderer extends AnyRenderer> implements SceneHost<Mesh, Material> {
  readonly scene: Scene;
  readonly renderer: Renderer;
  readonly context: SceneContext;
  abstract readonly patcher: Patcher<Material>;
  readonly fingerprint = fingerprint;
  readonly shapeVersion = shapeVersion;
  readonly instanceCount = instanceCount;
  readonly textures = textures as SceneHost['textures'];
  readonly readInstances = readInstances;
  readonly describeMaterial = describeMaterial;
  readonly describeTexture = describeTexture as SceneHost['describeTexture'];
  /** The option `camera`, until a survey has taken it. */
  expectedCamera: Camera | undefined;
  /** Called when a drawing that `onShot` told of has ended. */
  afterShot: (() => void) | undefined;
  readonly lights: SceneLights = new SceneLights();
  #normalsDrawn = false;

  constructor(scene: Scene, renderer: Renderer) {
    this.scene = scene;
    this.renderer = renderer;
    uploadsTo(renderer);
    this.context = new SceneContext(this);
  }

  readDevice(): Device {
    return readDevice(this.renderer);
  }

  abstract probeTexture(texture: Texture, width: number, height: number, isColor: boolean): Promise<Image>;

  /** The one that is drawing the scene, or last did. */
  get camera(): Camera | undefined {
    return this.context.lens.camera as Camera | undefined;
  }

  gpuName(): string {
    return gpuNameOf(gpuOf(this.renderer));
  }

  onShot(callback: (shot: Shot) => void): () => void {
    const { scene } = this;
    const shot: Shot = { camera: {}, derived: false, shareOfCanvas: 1, onCanvas: true };
    // Mirrors, and the node renderer's shadow maps, draw the scene again from inside a drawing of it.
    let depth = 0;
    const surface = (): void => ((depth = 0), this.afterShot?.());
    const unhooks = [
      interpose(scene, 'onBeforeRender', (inner) => (renderer, ...rest) => {
        inner.call(scene, renderer, ...rest);
        const [, camera, target] = rest as unknown as [Scene, Camera, RenderTarget | null];
        if ((renderer as unknown) !== this.renderer) return;
        this.#normalsDrawn ||= scene.overrideMaterial?.type === 'MeshNormalMaterial';
        const isOuter = !depth || (camera === shot.camera && !scene.overrideMaterial);
        depth = isOuter ? 1 : depth + 1;
        if (!isOuter) return;
        // A drawing that throws, or that only compiles, never says that it has ended.
        queueMicrotask(surface);
        if (!scene.overrideMaterial) callback(this.#describeShot(shot, camera, target));
      }),
      interpose(scene, 'onAfterRender', (inner) => (renderer, ...rest) => {
        if ((renderer as unknown) === this.renderer && --depth < 1) surface();
        inner.call(scene, renderer, ...rest);
      }),
    ];
    return () => unhooks.forEach((unhook) => unhook());
  }

  /** A three scene has no end of its own. */
  onDispose(): () => void {
    return () => {};
  }

  expectedShots(): Shot[] {
    const camera = this.expectedCamera;
    this.expectedCamera = undefined;
    return camera ? [{ camera, derived: false, shareOfCanvas: 1, onCanvas: true }] : [];
  }

  readView(view: View): void {
    const camera = view.camera as Camera;
    // The cameras of a stereo pair have their world matrices written for them.
    if (camera.matrixAutoUpdate) camera.updateWorldMatrix(true, false);
    const { matrixWorld, projectionMatrix } = camera;
    position.setFromMatrixPosition(matrixWorld).toArray(view.eye);
    position.setFromMatrixColumn(matrixWorld, 2).normalize().negate().toArray(view.forward);
    view.toClip.set(matrix.copy(matrixWorld).invert().premultiply(projectionMatrix).elements);
    view.zoom = projectionMatrix.elements[15] ? 0 : projectionMatrix.elements[5];
  }

  readOrigin(): void {}

  sees(camera: Camera, mesh?: Mesh): boolean {
    return mesh ? camera.layers.test(mesh.layers) : camera.layers.isEnabled(0);
  }

  forEachDirectionalLight(visit: (light: object, strength: number) => void, afresh: boolean): void {
    this.lights.forEachDirectional(this.scene, visit, afresh);
  }

  /** three gives a light to every mesh, but only in the picture of a camera that shares a layer with it. */
  shinesOn(light: Object3D, _mesh: Mesh | undefined, camera: Camera | undefined): boolean {
    return camera ? light.layers.test(camera.layers) : light.layers.isEnabled(0);
  }

  *updateTransforms(): Work {
    yield this.scene.updateMatrixWorld();
  }

  readSun(sun: Sun): void {
    const light = sun.light as SunLike;
    position.setFromMatrixPosition(light.matrixWorld);
    if (light.target) position.sub(target.setFromMatrixPosition(light.target.matrixWorld));
    position.normalize().toArray(sun.direction);
    position.setFromColor(light.color).multiplyScalar(light.intensity).toArray(sun.irradiance);

    const { shadow } = light;
    const { camera } = shadow;
    const mapped = light.castShadow && this.renderer.shadowMap.enabled;
    sun.shadowDistance = !mapped ? 0 : light.isSunLight ? camera.far : 1e9;
    sun.shadowNormalBias = shadow.normalBias;
    if (light.isSunLight) {
      sun.shadowMatrix.fill(0);
      sun.shadowTexelSize = Math.min(camera.far, 200) / 2 / shadow.mapSize.x;
    } else {
      // From the camera's own numbers: its projection depends on the back end and on reversed depth.
      matrix.makeOrthographic(camera.left, camera.right, camera.top, camera.bottom, camera.near, camera.far);
      if (shadow.autoUpdate || shadow.needsUpdate) shadow.updateMatrices(light);
      matrix.multiply(camera.matrixWorldInverse).toArray(sun.shadowMatrix);
      sun.shadowTexelSize = (camera.right - camera.left) / shadow.mapSize.x;
    }
  }

  childrenOf(node: Object3D): readonly Object3D[] {
    return node.children;
  }

  materialsOf({ isMesh, material }: Mesh): readonly Material[] {
    if (!isMesh) return NO_MATERIALS;
    if (Array.isArray(material)) return material.every(Boolean) ? material : material.filter(Boolean);
    materials[0] = material;
    return materials;
  }

  isCustom(material: Material): boolean {
    return (
      'isShaderMaterial' in material ||
      'isShadowMaterial' in material ||
      (material.type.endsWith('NodeMaterial') && !/Basic/.test(material.type))
    );
  }

  describeMesh(mesh: Mesh): MeshFacts {
    const [material] = [mesh.material].flat();
    const facts = {
      name: mesh.name || (mesh.parent?.name ?? ''),
      animated: !!(mesh as SkinnedMesh).isSkinnedMesh,
      decoration: !material?.depthTest || !material.colorWrite,
      visible: isShown(mesh),
    };
    for (let object: Object3D = mesh; object.parent; object = object.parent) {
      const { isLOD, levels } = object.parent as LOD;
      if (isLOD && levels.some((level) => level.object === object)) facts.decoration ||= levels[0].object !== object;
      facts.animated ||= !!(object.parent as Camera).isCamera;
    }
    return facts;
  }

  castsShadow(mesh: Mesh): boolean {
    return mesh.castShadow;
  }

  /** three's passes live outside the scene, but its occlusion passes give themselves away by drawing its normals. */
  hasScreenOcclusion(): boolean {
    return this.#normalsDrawn;
  }

  #describeShot(shot: Shot, camera: Camera, target: RenderTarget | null): Shot {
    const { renderer } = this;
    const { width, height } = renderer.domElement;
    const { z: across, w: up } =
      target?.viewport ?? renderer.getViewport(viewport).multiplyScalar(renderer.getPixelRatio());
    shot.camera = camera;
    shot.derived = isDerived(camera);
    shot.onCanvas = isCanvas(target);
    shot.shareOfCanvas = (across * up) / (width * height);
    return shot;
  }
}

/** Finds or makes the one host of a scene and a renderer. */
export function hostCache<Renderer extends AnyRenderer, Host>(
  create: (scene: Scene, renderer: Renderer) => Host,
): (scene: Scene, renderer: Renderer) => Host {
  const hosts = new WeakMap<Scene, WeakMap<Renderer, Host>>();
  return (scene, renderer) => {
    if (!hosts.has(scene)) hosts.set(scene, new WeakMap());
    const byRenderer = hosts.get(scene)!;
    if (!byRenderer.has(renderer)) byRenderer.set(renderer, create(scene, renderer));
    return byRenderer.get(renderer)!;
  };
}
