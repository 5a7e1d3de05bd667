/** All that the core asks of an engine. Meshes, materials and textures are the engine's own, and opaque here. */
import type { Geometry, Image, Look, Rgb } from '../core/part.ts';
import type { Work } from '../core/slices.ts';
import type { TextureCache } from '../patch/bindings.ts';
import type { Patcher } from '../patch/patcher.ts';
import type { SceneContext } from './context.ts';
import type { Device } from './device.ts';

/** A `Look` whose textures have not been read yet. */
export interface MaterialFacts extends Omit<Look, 'image' | 'diffuseTransmission'> {
  colorMap?: object;
  /** Each map below comes with the channel that is read from it, 0 to 3. */
  alphaMap?: readonly [texture: object, channel: number];
  metalnessMap?: readonly [texture: object, channel: number];
  roughnessMap?: readonly [texture: object, channel: number];
  diffuseTransmission?: { factor: number; color: Rgb; colorMap?: object; /** The engine draws it. */ native: boolean };
  lightMapped: boolean;
  occlusionMap?: object;
}

export interface TextureFacts {
  width: number;
  height: number;
  anisotropy: number;
}

export interface MeshFacts {
  name: string;
  /** Skinned, or carried by the camera. */
  animated: boolean;
  /** A sky box, an overlay, or a lower level of detail. */
  decoration: boolean;
  visible: boolean;
}

export interface Sun {
  /** The engine's light, or nothing if the scene has no sun. */
  light: object | undefined;
  readonly direction: [number, number, number];
  readonly irradiance: [number, number, number];
  /** Column-major, from the world to the shadow map's box of −1..1. All zero where cascades follow the camera. */
  readonly shadowMatrix: Float32Array;
  /** How far from the eye the shadow map reaches. */
  shadowDistance: number;
  /** In world units, at the map's finest. */
  shadowTexelSize: number;
  shadowNormalBias: number;
}

/** A camera, as it is drawing or about to draw the scene. */
export interface View {
  /** The engine's own, or nothing until there is one. */
  camera: object | undefined;
  readonly eye: [number, number, number];
  readonly forward: [number, number, number];
  /** Column-major, from the world to clip space. Only its rows for X, Y and W are read. */
  readonly toClip: Float64Array;
  /** The cotangent of half the upright field of view, or 0 without perspective. */
  zoom: number;
}

/** One drawing of the scene by a camera. */
export interface Shot {
  camera: object;
  /** It stands for another camera: a mirror, one eye of a pair, or a face of a probe. */
  derived: boolean;
  /** Its pixels over the canvas's. */
  shareOfCanvas: number;
  /** It draws to the canvas, and not into a texture. */
  onCanvas: boolean;
}

export interface Instances {
  /** Tells a mesh's geometries apart, if it has several for one material. It stays when vertices are rewritten. */
  slot: number;
  geometry: Geometry;
  transforms: Float32Array;
  /** They are hidden one by one, whatever the mesh is. */
  hidden?: boolean;
}

/** One scene of one engine. Calls that are made every frame allocate nothing. */
export interface SceneHost<Mesh extends object = object, Material extends object = object> {
  readonly scene: object;
  readonly context: SceneContext;
  readonly patcher: Patcher<Material>;
  readonly textures: TextureCache<unknown>;
  readDevice(): Device;
  gpuName(): string;

  /** Calls back before each drawing of the scene that is not inside another, until the returned function is called. */
  onShot(callback: (shot: Shot) => void): () => void;
  onDispose(callback: () => void): () => void;
  /** The shots of the next frame, as far as the engine knows them. */
  expectedShots(): Shot[];
  /** Every frame. Fills `view` from its camera. */
  readView(view: View): void;
  /** Every frame. Where the engine's shaders have their origin. */
  readOrigin(origin: [number, number, number]): void;
  /** Every frame. Whether a camera's layers hold a mesh, or without one, the layer that meshes start in. */
  sees(camera: object, mesh?: Mesh): boolean;

  /** Every frame. Visits the directional lights that are on, and that no camera carries. `afresh` forbids a cache. */
  forEachDirectionalLight(visit: (light: object, strength: number) => void, afresh: boolean): void;
  /** Every frame. Whether a light falls on a mesh, or on meshes in general, in a camera's picture. */
  shinesOn(light: object, mesh: Mesh | undefined, camera: object | undefined): boolean;
  /** Every frame. Fills `sun` from its light. */
  readSun(sun: Sun): void;

  /** Brings world matrices up to date outside a frame. */
  updateTransforms(): Work;
  /** Every frame. What lies directly under the scene, or under one of the objects that this gave. */
  childrenOf(node: object): readonly object[];
  /** Every frame. The materials that an object draws with, hidden or not, in a list that lasts until the next call. */
  materialsOf(node: object): readonly Material[];
  /** A small whole number that changes when the mesh moves, is shown or hidden, or its instances change. */
  fingerprint(mesh: Mesh): number;
  /** Changes when the mesh's vertices or triangles do. */
  shapeVersion(mesh: Mesh): number;
  /** At least 1 for a mesh that is instanced, and 0 for any other. */
  instanceCount(mesh: Mesh): number;
  describeMesh(mesh: Mesh): MeshFacts;
  /** The triangles that `material` draws. Equal geometry is the same object each time. */
  readInstances(mesh: Mesh, material: Material): Instances[];
  describeMaterial(material: Material): MaterialFacts;
  /** Its shader is not one of the engine's stock lit or unlit ones. */
  isCustom(material: Material): boolean;
  /** Nothing while the texture is still loading. */
  describeTexture(texture: object): TextureFacts | undefined;
  /** Draws `probePoint` and `probeColor` over a target of this size, and reads it back. Colour comes as sRGB. */
  probeTexture(texture: object, width: number, height: number, isColor: boolean): Promise<Image>;
  /** Every frame. Whether the user has marked a mesh to cast. */
  castsShadow(mesh: Mesh, light: object): boolean;
  /** Every frame. The scene has screen-space occlusion. */
  hasScreenOcclusion(): boolean;
}
