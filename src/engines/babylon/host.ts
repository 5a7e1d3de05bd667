import type { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import type { CascadedShadowGenerator } from '@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Node } from '@babylonjs/core/node.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { TextureCache } from '../../patch/bindings.ts';
import type { MeshFacts, SceneHost, Sun, View } from '../../scene/host.ts';
import type { Patcher } from '../../patch/patcher.ts';
import { remember } from '../../core/remember.ts';
import type { Image } from '../../core/part.ts';
import { fingerprint, readInstances } from './geometry.ts';
import { describeMaterial, describeTexture } from './materials.ts';
import { readDevice } from './device.ts';
import { createPatcher } from './patcher.ts';
import { SceneContext } from '../../scene/context.ts';
import type { Device } from '../../scene/device.ts';
import { probeTexture } from './probe.ts';
import { createTextureCache } from './textures.ts';

const DIRECTIONAL_LIGHT = 1;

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
  readonly readInstances = readInstances;
  readonly describeMaterial = describeMaterial;
  readonly describeTexture = describeTexture as SceneHost['describeTexture'];

  constructor(scene: Scene) {
    this.scene = scene;
    this.textures = createTextureCache(scene);
    this.context = new SceneContext(this);
    this.patcher = createPatcher(this.context, this.textures);
  }

  readDevice(): Device {
    return readDevice(this.scene.getEngine());
  }

  onFrame(callback: () => void): () => void {
    const observer = this.scene.onBeforeCameraRenderObservable.add(callback);
    return () => observer.remove();
  }

  onDispose(callback: () => void): () => void {
    const observer = this.scene.onDisposeObservable.add(callback);
    return () => observer.remove();
  }

  updateTransforms(): void {
    for (const mesh of this.scene.meshes) mesh.computeWorldMatrix(true);
    this.scene.activeCamera?.getViewMatrix();
  }

  readWorld(sun: Sun, view: View): void {
    const { scene } = this;
    const camera = scene.activeCamera;
    if (camera) {
      view.known = true;
      camera.globalPosition.toArray(view.eye);
      const { m } = camera.getViewMatrix();
      for (let i = 0; i < 3; i++) view.forward[i] = scene.useRightHandedSystem ? -m[i * 4 + 2] : m[i * 4 + 2];
    }
    scene.floatingOriginOffset.toArray(view.origin);
    let best: DirectionalLight | undefined;
    for (let i = 0; scene.lightsEnabled && i < scene.lights.length; i++) {
      const light = scene.lights[i] as DirectionalLight;
      if (light.getTypeID() !== DIRECTIONAL_LIGHT || !light.isEnabled() || carriedByCamera(light)) continue;
      if (!best || strength(light) > strength(best)) best = light;
    }
    sun.light = best;
    if (!best) return;
    const direction = best.computeTransformedInformation() ? best.transformedDirection : best.direction;
    direction.toArray(sun.direction);
    best.diffuse.toArray(sun.irradiance);
    for (let i = 0; i < 3; i++) {
      sun.direction[i] /= -direction.length();
      sun.irradiance[i] *= best.getScaledIntensity();
    }
    readShadow(best, scene, sun);
  }

  forEachDrawable(visit: (mesh: AbstractMesh, material: Material) => void): void {
    const { meshes } = this.scene;
    for (let i = 0; i < meshes.length; i++) {
      const mesh = meshes[i];
      if (!mesh.subMeshes?.length || !mesh.getTotalVertices()) continue;
      const material = mesh.material ?? this.scene.defaultMaterial;
      const { subMaterials } = material as MultiMaterial;
      if (!subMaterials) visit(mesh, material);
      else for (let k = 0; k < subMaterials.length; k++) if (subMaterials[k]) visit(mesh, subMaterials[k]!);
    }
  }

  describeMesh(mesh: AbstractMesh): MeshFacts {
    const visible = mesh.isEnabled() && mesh.isVisible && mesh.visibility > 0;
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
    // With no list, a map draws the whole scene.
    return generator?.getShadowMap()?.renderList?.includes(mesh) ?? true;
  }

  hasScreenOcclusion(): boolean {
    return !!this.scene.activeCamera?._postProcesses.some(isOcclusionPass);
  }
}

const hosts = new WeakMap<Scene, BabylonHost>();

export function hostOf(scene: Scene): BabylonHost {
  return remember(hosts, scene, () => new BabylonHost(scene));
}
