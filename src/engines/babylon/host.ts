import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import type { CascadedShadowGenerator } from '@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Node } from '@babylonjs/core/node.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { TextureCache } from '../../patch/bindings.ts';
import type { MeshFacts, SceneHost, Shot, Sun, View } from '../../scene/host.ts';
import type { Patcher } from '../../patch/patcher.ts';
import { remember } from '../../core/remember.ts';
import type { Image } from '../../core/part.ts';
import { followList } from '../../core/lists.ts';
import type { Work } from '../../core/slices.ts';
import { eachItem } from '../../core/steps.ts';
import { gpuNameOf } from '../device.ts';
import { fingerprint, instanceCount, isShown, readInstances, shapeVersion, sourceOf } from './geometry.ts';
import { describeMaterial, describeTexture } from './materials.ts';
import { gpuOf, readDevice } from './device.ts';
import { createPatcher } from './patcher.ts';
import { SceneContext } from '../../scene/context.ts';
import type { Device } from '../../scene/device.ts';
import { probeTexture } from './probe.ts';
import { createTextureCache } from './textures.ts';

const DIRECTIONAL_LIGHT = 1;
/** The layers that a mesh starts in. */
const DEFAULT_LAYERS = 0x0fffffff;

const toClip = /* @__PURE__ */ new Matrix();
const materials: Material[] = [undefined as never];
const NONE: readonly never[] = [];

function describeShot(shot: Partial<Shot>, camera: Camera): Shot {
  const { viewport, outputRenderTarget: target } = camera;
  const engine = camera.getEngine();
  const targetShare = target
    ? (target.getRenderWidth() * target.getRenderHeight()) /
      (engine.getRenderWidth(true) * engine.getRenderHeight(true))
    : 1;
  shot.camera = camera;
  shot.derived = camera.isRigCamera;
  shot.onCanvas = !target;
  shot.shareOfCanvas = viewport.width * viewport.height * targetShare;
  return shot as Shot;
}

function carriedByCamera(node: Node | null): boolean {
  return !!node && ('getViewMatrix' in node && 'fov' in node ? true : carriedByCamera(node.parent));
}

const strength = (light: DirectionalLight): number =>
  (light.diffuse.r + light.diffuse.g + light.diffuse.b) * light.getScaledIntensity();

const isOcclusionPass = (pass: { name: string } | null): boolean => pass?.name === 'ssao';

const generatorOf = (light: DirectionalLight, scene: Scene): CascadedShadowGenerator | null =>
  (light.getShadowGenerator(scene.activeCamera) ?? light.getShadowGenerator()) as CascadedShadowGenerator | null;

function readShadow(light: DirectionalLight, scene: Scene, sun: Sun): void {
  const generator = generatorOf(light, scene);
  sun.shadowDistance = 0;
  if (!generator || !light.shadowEnabled || !scene.shadowsEnabled) return;
  const matrix = sun.shadowMatrix;
  // Babylon's normal bias moves the caster, not the receiver.
  sun.shadowNormalBias = generator.normalBias;
  if ('numCascades' in generator) {
    matrix.fill(0);
    sun.shadowDistance = generator.shadowMaxZ;
    sun.shadowTexelSize = Math.min(generator.shadowMaxZ, 200) / generator.numCascades / generator.mapSize;
    return;
  }
  // The map as it was last drawn. Asking for the matrix afresh would fit it again, before the casters have moved.
  const drawn = generator as unknown as { _transformMatrix: { m: ArrayLike<number> }; mapSize: number };
  matrix.set(drawn._transformMatrix.m);
  // Past its near and far planes the map still holds: depth is clamped.
  matrix[2] = matrix[6] = matrix[10] = matrix[14] = 0;
  const scale = Math.sqrt(matrix[0] ** 2 + matrix[4] ** 2 + matrix[8] ** 2);
  sun.shadowDistance = 1e9;
  sun.shadowTexelSize = scale ? 2 / scale / drawn.mapSize : 0;
}

export class BabylonHost implements SceneHost<AbstractMesh, Material> {
  readonly scene: Scene;
  readonly textures: TextureCache<BaseTexture>;
  readonly context: SceneContext;
  readonly patcher: Patcher<Material>;
  readonly fingerprint = fingerprint;
  readonly shapeVersion = shapeVersion;
  readonly instanceCount = instanceCount;
  readonly readInstances = readInstances;
  readonly describeMaterial = describeMaterial;
  readonly describeTexture = describeTexture as SceneHost['describeTexture'];
  /** A shadow map's list, as a set. Searching the list for every mesh would take the square of their number. */
  readonly #marks = { list: [] as AbstractMesh[], set: new Set<AbstractMesh>(), frame: -1 };

  constructor(scene: Scene) {
    this.scene = scene;
    this.textures = createTextureCache(scene);
    this.context = new SceneContext(this);
    this.patcher = createPatcher(this.context, this.textures);
  }

  readDevice(): Device {
    return readDevice(this.scene.getEngine());
  }

  gpuName(): string {
    return gpuNameOf(gpuOf(this.scene.getEngine()));
  }

  onShot(callback: (shot: Shot) => void): () => void {
    const { scene } = this;
    const shot = {};
    const observers = [
      scene.onBeforeCameraRenderObservable.add((camera) => {
        // Only its eyes draw for a stereo or XR camera, and it is the viewer.
        if (camera.rigParent?.rigCameras[0] === camera) callback(describeShot(shot, camera.rigParent));
        callback(describeShot(shot, camera));
      }),
      // A frame graph tells of no camera, and leaves none active between its tasks.
      scene.onBeforeRenderTargetsRenderObservable.add(() => {
        const camera = scene.frameGraph?.findMainCamera();
        if (!camera) return;
        const { _activeCamera: active } = scene;
        scene._activeCamera = camera;
        scene.updateTransformMatrix();
        callback(describeShot(shot, camera));
        scene._activeCamera = active;
      }),
    ];
    return () => observers.forEach((observer) => observer.remove());
  }

  onDispose(callback: () => void): () => void {
    const observer = this.scene.onDisposeObservable.add(callback);
    return () => observer.remove();
  }

  expectedShots(): Shot[] {
    const { frameGraph, activeCameras, activeCamera } = this.scene;
    const cameras = frameGraph ? [frameGraph.findMainCamera()] : activeCameras?.length ? activeCameras : [activeCamera];
    return cameras.flatMap((camera) => (camera ? describeShot({}, camera) : []));
  }

  readView(view: View): void {
    const camera = view.camera as Camera;
    const { m } = camera.getViewMatrix();
    const projection = camera.getProjectionMatrix();
    camera.globalPosition.toArray(view.eye);
    for (let i = 0; i < 3; i++) view.forward[i] = this.scene.useRightHandedSystem ? -m[i * 4 + 2] : m[i * 4 + 2];
    view.toClip.set(camera.getViewMatrix().multiplyToRef(projection, toClip).m);
    view.zoom = projection.m[15] ? 0 : projection.m[5];
  }

  readOrigin(origin: [number, number, number]): void {
    this.scene.floatingOriginOffset.toArray(origin);
  }

  sees(camera: Camera, mesh?: AbstractMesh): boolean {
    return !!(camera.layerMask & (mesh?.layerMask ?? DEFAULT_LAYERS));
  }

  forEachDirectionalLight(visit: (light: object, strength: number) => void): void {
    const { lights, lightsEnabled } = this.scene;
    for (let i = 0; lightsEnabled && i < lights.length; i++) {
      const light = lights[i] as DirectionalLight;
      if (light.getTypeID() === DIRECTIONAL_LIGHT && light.isEnabled() && !carriedByCamera(light))
        visit(light, strength(light));
    }
  }

  shinesOn(light: DirectionalLight, mesh: AbstractMesh | undefined): boolean {
    if (mesh) return light.canAffectMesh(sourceOf(mesh));
    return !light.includedOnlyMeshes.length && !!((light.includeOnlyWithLayerMask || -1) & DEFAULT_LAYERS);
  }

  updateTransforms(): Work {
    return eachItem([...this.scene.meshes], (mesh) => mesh.computeWorldMatrix(true));
  }

  readSun(sun: Sun): void {
    const { scene } = this;
    const best = sun.light as DirectionalLight;
    const direction = best.computeTransformedInformation() ? best.transformedDirection : best.direction;
    direction.toArray(sun.direction);
    best.diffuse.toArray(sun.irradiance);
    for (let i = 0; i < 3; i++) {
      sun.direction[i] /= -direction.length();
      sun.irradiance[i] *= best.getScaledIntensity();
    }
    readShadow(best, scene, sun);
  }

  childrenOf(node: object): readonly AbstractMesh[] {
    return node === this.scene ? this.scene.meshes : NONE;
  }

  materialsOf(mesh: AbstractMesh): readonly Material[] {
    if (!mesh.subMeshes?.length || !mesh.getTotalVertices()) return NONE;
    materials[0] = mesh.material ?? this.scene.defaultMaterial;
    const parts = (materials[0] as MultiMaterial).subMaterials as Material[] | undefined;
    return !parts ? materials : parts.every(Boolean) ? parts : parts.filter(Boolean);
  }

  isCustom(material: Material): boolean {
    return !('_albedoColor' in material || 'useSpecularOverAlpha' in material);
  }

  describeMesh(mesh: AbstractMesh): MeshFacts {
    const visible = isShown(mesh);
    const template = !visible && !!(mesh as { instances?: unknown[] }).instances?.length;
    return {
      // The glTF loader names the parts of a mesh after it.
      name: mesh.name.replace(/_primitive\d+$/, ''),
      animated: !!mesh.skeleton || carriedByCamera(mesh),
      decoration: template || mesh.infiniteDistance || mesh.isBlocked || /Lines?Mesh/.test(mesh.getClassName()),
      visible,
    };
  }

  probeTexture(texture: BaseTexture, width: number, height: number, isColor: boolean): Promise<Image> {
    return probeTexture(this.scene, texture, width, height, isColor);
  }

  castsShadow(mesh: AbstractMesh, light: DirectionalLight): boolean {
    const generator = generatorOf(light, this.scene);
    // By default a map leaves out blended materials, which many real trees have on their leaves.
    if (generator && !generator.transparencyShadow && mesh.material?.needAlphaBlendingForMesh(mesh)) return false;
    const listed = generator?.getShadowMap()?.renderList;
    const marks = this.#marks;
    if (listed && marks.frame !== this.context.frame) {
      marks.frame = this.context.frame;
      followList(marks.list, listed, this.#unmark, this.#mark);
    }
    // With no list, a map draws the whole scene.
    return !listed || marks.set.has(mesh);
  }

  readonly #mark = (mesh: AbstractMesh): void => void this.#marks.set.add(mesh);
  readonly #unmark = (mesh: AbstractMesh): void => void this.#marks.set.delete(mesh);

  hasScreenOcclusion(): boolean {
    return !!this.scene.activeCamera?._postProcesses.some(isOcclusionPass);
  }
}

const hosts = new WeakMap<Scene, BabylonHost>();

export function hostOf(scene: Scene): BabylonHost {
  return remember(hosts, scene, () => new BabylonHost(scene));
}

/** The host for a call on a scene. */
export function hostForCall(call: string, scene: Scene): BabylonHost {
  if (!Array.isArray(scene?.meshes)) throw new TypeError(`${call}: the first argument must be a Babylon.js Scene.`);
  return hostOf(scene);
}
