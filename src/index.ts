/** The engine-free core. */
export { bakeField } from './light/bake.ts';
export { LightField, type Light } from './light/field.ts';
export type { CanopyMap, FieldScene, ListedTree, Medium, Occluder } from './light/scene.ts';
export { loadField, solveField, type SolveOptions } from './light/solve.ts';
export { FIELD_TIERS } from './light/tiers.ts';
export type { Tier } from './core/tier.ts';
export type { Geometry, Image, Look, MeshPart, Point, Rgb } from './core/part.ts';
export * from './features/wood/public.ts';
