/** Texels that the core owns. An engine uploads them once a scene, and again whenever `version` changes. */
export interface DataTexture {
  readonly kind: '2d' | '3d';
  /** `rgba16f` holds half floats in a Uint16Array. Every format is filtered linearly. */
  readonly format: 'rgba8' | 'srgba8' | 'rgba16f';
  readonly wrap: 'clamp' | 'repeat';
  /** 2D only: the engine makes mips and filters anisotropically. */
  readonly mipmaps: boolean;
  width: number;
  height: number;
  /** 1 for a 2D texture. */
  depth: number;
  /** Row 0 is at v = 0. */
  data: Uint8Array | Uint16Array;
  version: number;
}

/** For textures with mips. */
export const ANISOTROPY = 4;
