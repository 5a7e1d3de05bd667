/** Every position and direction here is in glTF space: metres, Y up, right-handed. Colours are linear. */
export type Vec3 = readonly [number, number, number];
/** Linear RGB, or one number for a grey. */
export type Colour = Vec3 | number;

export const TARGETS = ['babylon-webgl2', 'babylon-webgpu', 'three-webgl', 'three-webgpu', 'three-webgpu-gl'] as const;
export type Target = (typeof TARGETS)[number];

export interface StageOptions {
  /** Default: a new canvas, appended to the page and removed by `dispose`. */
  canvas?: HTMLCanvasElement;
  /** Pixels. Default 64 × 64. */
  width?: number;
  height?: number;
  /** Babylon only. By default its scene is left-handed, with X mirrored as its glTF loader mirrors it. */
  rightHanded?: boolean;
  /** Babylon only: draws relative to the camera. */
  floatingOrigin?: boolean;
  /** Default: the ordinary depth buffer. */
  depth?: 'reversed' | 'logarithmic';
  /** Multisamples the canvas; `read` is never multisampled. */
  antialias?: boolean;
}

/** Triangles that wind anticlockwise seen from the front. UV 0, 0 is the first texel of a map. */
export interface Geometry {
  positions: ArrayLike<number>;
  indices: ArrayLike<number>;
  /** Default: smooth normals from the triangles. */
  normals?: ArrayLike<number>;
  uvs?: ArrayLike<number>;
  /** Linear RGB a vertex. */
  colours?: ArrayLike<number>;
}

export type Shape =
  /** Level, facing +Y, centred. */
  | { shape: 'ground'; size: number; segments?: number }
  /** Upright, facing +Z, centred. */
  | { shape: 'card'; width: number; height: number }
  | { shape: 'box'; size: Vec3 }
  | { shape: 'sphere'; radius: number; segments?: number }
  /** An open tube that stands on the origin. */
  | { shape: 'cylinder'; radius: number; height: number; topRadius?: number; segments?: number };

/** 8-bit RGBA, top row first. It repeats. */
export interface Bitmap {
  data: ArrayLike<number>;
  width: number;
  height: number;
}

export interface MaterialDescription {
  name?: string;
  /** Default `pbr`. On Babylon `lambert` and `phong` are StandardMaterial, which lights in gamma space. */
  kind?: 'pbr' | 'lambert' | 'phong' | 'unlit';
  /** Default white. */
  colour?: Colour;
  /** Default 0. */
  metalness?: number;
  /** Default 1. */
  roughness?: number;
  /** As KHR_materials_specular: 0 makes a `pbr` material purely Lambert. Default 1. */
  specular?: number;
  /** sRGB colour and alpha. */
  map?: Bitmap;
  /** Green up, as in glTF. */
  normalMap?: Bitmap;
  /** Occlusion, roughness and metalness, as in glTF. `pbr` only. */
  ormMap?: Bitmap;
  /** Cuts out texels whose alpha is below this. */
  alphaCutoff?: number;
  doubleSided?: boolean;
}

export interface Placement {
  position?: Vec3;
  /** Radians, applied as roll (Z), then pitch (X), then yaw (Y). */
  rotation?: Vec3;
  scale?: Vec3 | number;
}

export interface ShadowRoles {
  /** Both default to true. */
  castShadow?: boolean;
  receiveShadow?: boolean;
}

export interface MeshDescription extends Placement, ShadowRoles {
  name?: string;
  geometry: Geometry | Shape;
  /** Meshes given the same description object share one native material; bitmaps are shared in the same way. */
  material?: MaterialDescription;
  /** Copies, relative to the mesh: thin instances on Babylon, an InstancedMesh on three. */
  instances?: readonly Placement[];
}

/** An unlit, two-sided, blended mesh whose vertices are written every frame: mist or rain. */
export interface Veil {
  positions: Float32Array;
  /** Linear RGB and alpha. */
  colours: Float32Array;
  /** Uploads both, or hides the mesh. */
  show(shown: boolean): void;
}

export type GltfOptions = ShadowRoles;

export interface Model<Mesh> {
  meshes: Mesh[];
  /** As loaded. */
  bounds: { min: Vec3; max: Vec3 };
  /** Why this engine cannot draw it properly. */
  problem?: string;
  /** Replaces the model by instanced copies of it. Call it once. */
  plant(placements: readonly Placement[]): void;
  remove(): void;
}

export interface Sky {
  /** Default `environment`. Babylon's StandardMaterial takes no diffuse light from an environment map. */
  kind?: 'environment' | 'hemispheric' | 'ambient';
  /** A white Lambert surface in the open draws this value. Only an environment can vary with direction. */
  radiance: Colour | ((direction: Vec3) => Vec3);
  /** The lower half of a hemispheric light. Default: `radiance`. */
  ground?: Colour;
}

export interface SunShadow {
  /** Texels a side. Default 1024. */
  size?: number;
  /** The map covers this sphere, and casters up to `depth` towards the sun. Default: 20 m around the origin. */
  centre?: Vec3;
  radius?: number;
  /** Default: twice the radius. */
  depth?: number;
  /** Draws the map once after each `setSun`, not in every frame. */
  frozen?: boolean;
}

export interface Sun {
  /** Towards the sun; any length. */
  direction: Vec3;
  /** Facing the sun: a white Lambert surface draws this ÷ π. */
  irradiance: Colour;
  /** The engine's ordinary filtered shadow map. */
  shadow?: boolean | SunShadow;
}

export interface View {
  eye: Vec3;
  target: Vec3;
  /** Default +Y, or −Z when looking straight up or down. */
  up?: Vec3;
  /** Vertical, radians. Default 50°. */
  fov?: number;
  /** Default 0.1 and 1000. */
  near?: number;
  far?: number;
}

/** Exponential-squared fog, the kind that all five targets share. */
export interface Fog {
  colour: Vec3;
  /** Per metre. */
  density: number;
}
