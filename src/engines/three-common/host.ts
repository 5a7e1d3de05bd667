import {
  Matrix4,
  Vector3,
  type Camera,
  type DirectionalLight,
  type LOD,
  type Material,
  type Mesh,
  type Object3D,
  type Scene,
  type SkinnedMesh,
  type Texture,
} from 'three';
import type { MeshFacts, SceneHost, Sun, View } from '../../scene/host.ts';
import type { Patcher } from '../../patch/patcher.ts';
import { interpose } from '../../core/interpose.ts';
import type { Image } from '../../core/part.ts';
import { SceneContext } from '../../scene/context.ts';
import type { Device } from '../../scene/device.ts';
import { readDevice } from './device.ts';
import { fingerprint, readInstances } from './geometry.ts';
import { describeMaterial, describeTexture } from './materials.ts';

/** What the two renderers have in common. */
export interface AnyRenderer {
  shadowMap: { enabled: boolean };
}

type SunLike = DirectionalLight & { isSunLight?: boolean };

const position = /* @__PURE__ */ new Vector3();
const target = /* @__PURE__ */ new Vector3();
const matrix = /* @__PURE__ */ new Matrix4();

const strength = ({ color, intensity }: SunLike): number => (color.r + color.g + color.b) * intensity;

/** A directional light that the camera carries is a headlamp, however strong. */
function strongestSun(object: Object3D, best: SunLike | undefined): SunLike | undefined {
  if (!object.visible || (object as Camera).isCamera) return best;
  const light = object as SunLike;
  if ((light.isDirectionalLight || light.isSunLight) && (!best || strength(light) > strength(best))) best = light;
  for (let i = 0; i < object.children.length; i++) best = strongestSun(object.children[i], best);
  return best;
}

function visitDrawables(object: Object3D, visit: (mesh: Mesh, material: Material) => void): void {
  const mesh = object as Mesh;
  if (mesh.isMesh) {
    const { material } = mesh;
    if (!Array.isArray(material)) visit(mesh, material);
    else for (let i = 0; i < material.length; i++) if (material[i]) visit(mesh, material[i]);
  }
  for (let i = 0; i < object.children.length; i++) visitDrawables(object.children[i], visit);
}

export abstract class ThreeHost<Renderer extends AnyRenderer> implements SceneHost<Mesh, Material> {
  readonly scene: Scene;
  readonly renderer: Renderer;
  readonly context: SceneContext;
  /** The one that last drew the scene. */
  camera: Camera | undefined;
  abstract readonly patcher: Patcher<Material>;
  readonly fingerprint = fingerprint;
  readonly readInstances = readInstances;
  readonly describeMaterial = describeMaterial;
  readonly describeTexture = describeTexture as SceneHost['describeTexture'];
  #callbacks: (() => void)[] = [];
  #normalsDrawn = false;
  #unhook: (() => void) | undefined;

  constructor(scene: Scene, renderer: Renderer) {
    this.scene = scene;
    this.renderer = renderer;
    this.context = new SceneContext(this);
  }

  readDevice(): Device {
    return readDevice(this.renderer);
  }

  abstract probeTexture(texture: Texture, width: number, height: number, isColor: boolean): Promise<Image>;

  onFrame(callback: () => void): () => void {
    this.#callbacks = [...this.#callbacks, callback];
    this.#unhook ??= interpose(this.scene, 'onBeforeRender', (inner) => (renderer, scene, camera, a, b, c) => {
      inner.call(this.scene, renderer, scene, camera, a, b, c);
      this.#normalsDrawn ||= this.scene.overrideMaterial?.type === 'MeshNormalMaterial';
      // The node renderer draws shadow maps by rendering the scene again, from inside the frame.
      if ((renderer as unknown) !== this.renderer || this.scene.overrideMaterial) return;
      this.camera = camera;
      const callbacks = this.#callbacks;
      for (let i = 0; i < callbacks.length; i++) callbacks[i]();
    });
    return () => {
      this.#callbacks = this.#callbacks.filter((other) => other !== callback);
      if (this.#callbacks.length) return;
      this.#unhook?.();
      this.#unhook = undefined;
    };
  }

  /** A three scene has no end of its own. */
  onDispose(): () => void {
    return () => {};
  }

  updateTransforms(): void {
    this.scene.updateMatrixWorld();
  }

  readWorld(sun: Sun, view: View): void {
    if (this.camera) {
      view.known = true;
      this.camera.getWorldDirection(position).toArray(view.forward);
      position.setFromMatrixPosition(this.camera.matrixWorld).toArray(view.eye);
    }
    const light = (sun.light = strongestSun(this.scene, undefined));
    if (!light) return;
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

  forEachDrawable(visit: (mesh: Mesh, material: Material) => void): void {
    visitDrawables(this.scene, visit);
  }

  describeMesh(mesh: Mesh): MeshFacts {
    const [material] = [mesh.material].flat();
    const facts = {
      name: mesh.name || mesh.parent!.name,
      animated: !!(mesh as SkinnedMesh).isSkinnedMesh,
      decoration: !material.depthTest || !material.colorWrite,
      visible: material.visible,
    };
    for (let object: Object3D = mesh; object.parent; object = object.parent) {
      const { isLOD, levels } = object.parent as LOD;
      if (isLOD && levels.some((level) => level.object === object)) facts.decoration ||= levels[0].object !== object;
      else facts.visible &&= object.visible;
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
