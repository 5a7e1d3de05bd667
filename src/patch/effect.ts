import type { Geometry, Point, Rgb } from '../core/part.ts';
import type { ShaderCode } from './code.ts';
import type { DataTexture } from '../core/texture.ts';

export const STAGES = ['vertex', 'cutout', 'surface', 'sun', 'lamp', 'ambient', 'outgoing'] as const;
export type Stage = (typeof STAGES)[number];

/** Within a stage, effects run in this order. A material holds one effect of each kind: the latest. */
export const EFFECT_KINDS = [
  'cloud',
  'shadow-map',
  'shadow',
  'repair',
  'facing',
  'light',
  'planted',
  'base',
  'wind',
  'leaf',
  'moss',
  'wet',
  'finish',
  'debug',
] as const;
export type EffectKind = (typeof EFFECT_KINDS)[number];

/** A texture that the engine already has. Its adapter binds `native` as it is. */
export interface EngineTexture {
  readonly kind: 'engine';
  native: unknown;
}

export type PatchTexture = DataTexture | EngineTexture;

/**
 * What one capability does to a material, on every engine.
 *
 * A step is a shading function that returns a struct, which is kept for later steps and stages. A parameter whose
 * type is such a struct, a stage's own struct or `World` receives it. Any other parameter is a uniform or a texture,
 * found by its name in `inputs`.
 */
export interface Effect {
  readonly kind: EffectKind;
  readonly steps: Partial<Record<Stage, readonly ShaderCode[]>>;
  /**
   * Read at every draw, so values and textures may be changed in place. A vector is a `Vec` or an array; a struct is
   * an object of its fields, or one Float32Array of them all.
   */
  readonly inputs?: object;
  /** The vertex steps write `varyingA` or `varyingB`. */
  readonly varyings?: boolean;
  /**
   * `Vertex.attributeA` and `attributeB`, four floats a vertex. Called once a geometry, before it is first drawn.
   * `scale` is that of the first mesh that uses it. One effect a material may have this.
   */
  readonly attributes?: (geometry: Geometry, scale: Point) => readonly Float32Array[];
  /** It lights thin surfaces from behind, so the engine's own translucency must not. */
  readonly transmits?: boolean;
  /** It is part of the material, as bark is, and so passes to its clones. */
  readonly inherent?: boolean;
  /** Its steps are skipped while this is off, with no new program. */
  readonly switch?: { readonly on: boolean };
  /** What it multiplies the material's colour by, on average, so that the light field scatters the right light. */
  readonly meanColor?: Rgb;
  /** The same with fewer textures, for a material that has no room. Without one the effect is left out. */
  readonly fallback?: Effect;
}
