export * from '../../forest/public.ts';
export { lightForest } from './light-forest.ts';
export { forestLookup, type ForestLookup } from './lookup.ts';
export * from '../../wood/public.ts';
export { woodMaterial } from './wood.ts';
export * from '../../bark/public.ts';
export { barkMaterial } from './bark.ts';
export * from './moss.ts';
