/** All that a stand asks of an engine, beside its `SceneHost`. */
import type { Effect } from '../../patch/effect.ts';
import type { SceneHost } from '../../scene/host.ts';
import type { Point } from '../../core/part.ts';
import type { Attributes, Shape } from './shape.ts';

export interface MeshRequest {
  name: string;
  shape: Shape;
  material: object;
  /** The model's mesh, whose layers and winding it takes. */
  like?: object;
  /** A mesh is drawn by the camera alone, or into shadow maps alone. */
  pass: 'view' | 'shadow';
  /** From 0 to 1. Lower is drawn first. */
  order: number;
}

/** It is never culled or picked by the engine. */
export interface DrawnMesh {
  readonly mesh: object;
  /** Draws the first `count` matrices, whose positions are from `anchor`. The array is replaced when it is full. */
  show(matrices: Float32Array, count: number, anchor: Point): void;
  /** Sees to it that the sun's own maps draw it. It lies within `radius` of `centre`. */
  castFrom?(light: object, centre: Point, radius: number): void;
  dispose(): void;
}

export interface StandEngine<Mesh extends object = object, Material extends object = object> {
  readonly host: SceneHost;
  /** The meshes at and under a node, once for each material, with world matrices up to date. Nothing if it is no node. */
  readNode(node: object): { origin: Point; drawables: [Mesh, Material][] } | undefined;
  readAttributes(mesh: Mesh): Attributes;
  /** Returns the way back. */
  hide(mesh: Mesh): () => void;
  addMesh(request: MeshRequest): DrawnMesh;
  /** A white, two-sided, cut-out stock material that takes light as `like` does. */
  impostorMaterial(name: string, like: Material): { material: Material; dispose(): void };
  /** Makes the engine's own shadow maps run a material's vertex effect. Returns the way back. */
  swayInShadows(material: Material, effect: Effect, casters: readonly Mesh[]): () => void;
}
