/** The types that every engine's moss file exports. */
export type { MossSpecies } from './tile.ts';
export type { Moss } from './grow.ts';
export type { HangingMoss } from './hang.ts';
export type { GrowMossOptions, GrowMossValues, HangMossOptions, HangMossValues } from './options.ts';
