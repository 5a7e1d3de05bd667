/** A scene as plain data. Each engine, and the glTF reader, describes its meshes this way. */

/** Linear sRGB. */
export type Rgb = readonly [number, number, number];
export type Point = readonly [number, number, number];

export interface Geometry {
  /** XYZ triples in the mesh's own space. */
  positions: Float32Array;
  /** Three a triangle. Without them, every three vertices make one. */
  indices?: Uint16Array | Uint32Array;
  /** Pairs that address `Look.image`, with the texture's transform already applied. They repeat outside 0..1. */
  uvs?: Float32Array;
  /** Linear RGB triples that multiply the base colour. */
  colors?: Float32Array;
  /** On a level of detail. What is measured on the full mesh and carried over is the same in every level. */
  simplified?: Simplified;
}

export interface Simplified {
  /** The full geometry. */
  geometry: Geometry;
  /** Values for each of its vertices, as values for each of the simplified one's. */
  carry(values: Float32Array, size: number): Float32Array;
}

/** RGBA bytes, with sRGB colour and straight alpha. Row 0 is at v = 0. */
export interface Image {
  width: number;
  height: number;
  data: Uint8Array;
}

/** What a colour that cannot be known is taken to be: that of soil or of grass. White would light a wood like snow. */
export const UNKNOWN_ALBEDO = 0.2;

/** What a material looks like, whatever its engine. */
export interface Look {
  name: string;
  /** What its maker says that it is, as in glTF's `extras.oldgrowth.role`. Unchecked. */
  declaredRole?: unknown;
  /** Names of its textures, which often say more than the material's. */
  textureNames: readonly string[];
  /** Multiplies `image` and the vertex colours. */
  color: Rgb;
  /** Its colour comes from code, or from a map that is not read, and `color` has been multiplied by `UNKNOWN_ALBEDO`. */
  colorUnknown?: boolean;
  opacity: number;
  /** Base colour and alpha, reduced to a few hundred texels a side at most. */
  image?: Image;
  alphaMode: 'opaque' | 'mask' | 'blend';
  alphaCutoff: number;
  doubleSided: boolean;
  /** The factor times the mean of its map. */
  metalness: number;
  roughness: number;
  /** Its metalness map marks real metal, such as a barrel's hoops, and leaves the rest at 0. */
  hasMetalParts?: boolean;
  /** KHR_materials_diffuse_transmission: the share of diffuse light that leaves by the far side, and its colour. */
  diffuseTransmission?: { factor: number; color: Rgb; /** Multiplies `color`. */ image?: Image };
  /** Refracts, like glass or water. */
  refractive: boolean;
  unlit: boolean;
}

/** One geometry with one material, and every place where it stands. Parts share `Geometry` and `Look` objects. */
export interface MeshPart {
  /** The mesh's name, and its parent's where that says more. */
  name: string;
  geometry: Geometry;
  look: Look;
  /** Column-major 4×4 matrices from the mesh's space to the world, one an instance. */
  transforms: Float32Array;
}
