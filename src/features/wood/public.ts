/** What each engine's module exports beside `woodMaterial`. */
export { WOOD_FINISHES, type WoodFinish, type WoodFinishName } from './finishes.ts';
export { WOOD_CUTS, type WoodCutName, type WoodOptions } from './options.ts';
export { WOOD_SPECIES, type WoodColor, type WoodSpecies, type WoodSpeciesName } from './species.ts';
