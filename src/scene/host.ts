/** All that the core asks of an engine. Meshes, materials and textures are the engine's own, and opaque here. */
import type { Geometry, Image, Look, Rgb } from '../core/part.ts';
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
  /** A sky box, a billboard, an overlay, or a lower level of detail. */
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

export interface View {
  /** False until there is a camera. */
  known: boolean;
  readonly eye: [number, number, number];
  readonly forward: [number, number, number];
  readonly origin: [number, number, number];
}

/** One scene of one engine. Calls that are made every frame allocate nothing. */
export interface SceneHost<Mesh extends object = object, Material extends object = object> {
  readonly scene: object;
  readonly context: SceneContext;
  readonly patcher: Patcher<Material>;
  readDevice(): Device;
  /** Calls back before each render of the scene, until the returned function is called. */
  onFrame(callback: () => void): () => void;
  onDispose(callback: () => void): () => void;
  /** Brings world matrices up to date outside a frame. */
  updateTransforms(): void;
  /** Every frame. Fills `sun` with the strongest directional light, and `view` from the camera. */
  readWorld(sun: Sun, view: View): void;
  /** Every frame. Visits each mesh once for each of its materials, hidden ones too. */
  forEachDrawable(visit: (mesh: Mesh, material: Material) => void): void;
  /** A small whole number that changes when the mesh moves, is shown or hidden, or its instances or geometry change. */
  fingerprint(mesh: Mesh): number;
  describeMesh(mesh: Mesh): MeshFacts;
  /** The triangles that `material` draws. Equal geometry is the same object each time. */
  readInstances(mesh: Mesh, material: Material): { geometry: Geometry; transforms: Float32Array }[];
  describeMaterial(material: Material): MaterialFacts;
  /** Nothing while the texture is still loading. */
  describeTexture(texture: object): TextureFacts | undefined;
  /** Draws `probePoint` and `probeColor` over a target of this size, and reads it back. Colour comes as sRGB. */
  probeTexture(texture: object, width: number, height: number, isColor: boolean): Promise<Image>;
  /** Every frame, for a few meshes. */
  castsShadow(mesh: Mesh, light: object): boolean;
  /** Every frame. The scene has screen-space occlusion. */
  hasScreenOcclusion(): boolean;
}
