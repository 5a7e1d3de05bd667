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
  'foliage',
  'repair',
  'facing',
  'light',
  'planted',
  'base',
  'wind',
  'leaf',
  'impostor',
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

export type PerVertex<Result> = (geometry: Geometry, scale: Point) => Result;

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
  /**
   * `Vertex.attributeA` and `attributeB`, four floats a vertex. Called once a geometry, before it is first drawn, and
   * again when its vertices change. `scale` is that of the first mesh that uses it. One effect a material may have
   * this. Materials that have the same function share its results, and can share a program.
   */
  readonly attributes?: PerVertex<readonly Float32Array[] | Promise<readonly Float32Array[]>>;
  /** Quick to compute, and drawn until a promise of `attributes` is kept. Without it they are zero meanwhile. */
  readonly roughAttributes?: PerVertex<readonly Float32Array[]>;
  /**
   * `Surface.foliage`, one float a vertex, called and shared as `attributes` is. One effect a material may have this.
   * The geometry has the UVs and colours that the material reads. Until a promise is kept, all is foliage.
   * It costs a varying. An effect that has no `fallback` stays on without it where there is no room.
   */
  readonly foliage?: (geometry: Geometry) => Float32Array | Promise<Float32Array>;
  /** It lights thin surfaces from behind, so the engine's own translucency must not. */
  readonly transmits?: boolean;
  /** It is part of the material, as bark is, and so passes to its clones. */
  readonly inherent?: boolean;
  /** The role of the material that it is part of, as a glTF file would declare it. */
  readonly role?: 'bark' | 'wood' | 'plant';
  /** Its surface steps make a `BarkSample`, whose height later steps may take. */
  readonly furrowed?: boolean;
  /** Its steps are skipped while this is off, with no new program. */
  readonly switch?: { readonly on: boolean };
  /** What it multiplies the material's colour by, on average, so that the light field scatters the right light. */
  readonly meanColor?: Rgb;
  /** The same with less work in each pixel, for more varyings or vertex textures. It takes only room that is spare. */
  readonly quicker?: Effect;
  /** The same with fewer textures or varyings, for a material that has no room. Without one the effect is left out. */
  readonly fallback?: Effect;
}

/** Whether a step of these effects, in this stage, reads or writes a field such as `Vertex.offset`. */
export function touches(effects: readonly Effect[], stage: Stage, how: 'reads' | 'writes', field: string): boolean {
  for (let i = 0; i < effects.length; i++) {
    const steps = effects[i].steps[stage];
    for (let k = 0; steps && k < steps.length; k++) if (steps[k][how]?.includes(field)) return true;
  }
  return false;
}
