/** All that soft shadows ask of an engine, beside its `SceneHost`. */
import type { SceneHost } from '../../scene/host.ts';
import type { Batch } from './batches.ts';

/** The maps on the GPU: `tiles` depth maps in a row, and their coarse ranges. */
export interface ShadowMaps<Mesh extends object = object> {
  /** The engine's own textures. */
  readonly depths: unknown;
  readonly ranges: unknown;
  /** Clip space's depth runs from 0, not from −1. */
  readonly halfDepth: boolean;
  /** Clip space's +Y is the texture's first row. */
  readonly topFirst: boolean;
  /** The context was lost and is back, so these must be replaced. */
  readonly lost: boolean;
  /**
   * Clears one tile and draws into it: the batches, and the meshes that only their engine can shape. `toClip` is a
   * column-major matrix from the world. False if something was left out because it is still compiling.
   */
  draw(tile: number, batches: readonly Batch[], meshes: readonly Mesh[], toClip: Float64Array): boolean;
  /** Frees what was uploaded for a batch, or made for a mesh. */
  release(drawn: Batch | Mesh): void;
  dispose(): void;
}

export interface SunEngine<Mesh extends object = object> {
  readonly host: SceneHost;
  createMaps(size: number, tiles: number): ShadowMaps<Mesh>;
  /** Whether a camera on its layers would draw it, if it were in view. */
  isShown(mesh: Mesh): boolean;
  /** Whether bones, morphs or shader code move its vertices. */
  deforms(mesh: Mesh): boolean;
  /** Every frame, for a mesh that deforms. It changes when the shape may have, and is NaN if that cannot be known. */
  poseOf(mesh: Mesh): number;
  /** Whether a mesh whose material we cannot patch may be reading the engine's own shadow map. */
  readsOwnShadow(mesh: Mesh, material: object): boolean;
  /** Switches a light's own shadows. Returns whether they were on. */
  setOwnShadow(light: object, on: boolean): boolean;
}
