/** What every engine's entry point exports beside `barkMaterial`. */
export type { BarkMaps, BarkOptions } from './options.ts';
export { BARK_SPECIES, type BarkSpecies } from '../../textures/bark-species.ts';
