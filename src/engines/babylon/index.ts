export * from '../../forest/public.ts';
export { lightForest } from './light-forest.ts';
export * from '../../wood/public.ts';
export { woodMaterial } from './wood.ts';
