/** The types that every engine's stand file exports. */
export type {
  CoverOptions,
  DensityMap,
  GroundOptions,
  PlantForestOptions,
  Spot,
  StandValues,
  TreeOptions,
} from './options.ts';
export type { PlantedTree, Stand, StandStats } from './stand.ts';
