import { bigleafMapleBark, birchBark, oakBark, redAlderBark } from '../generated/bark/broadleaves.ts';
import { douglasFirBark, pineBark, redCedarBark, sitkaSpruceBark } from '../generated/bark/conifers.ts';
import type { ShaderCode } from '../patch/code.ts';

export type BarkSpecies =
  | 'douglas-fir'
  | 'sitka-spruce'
  | 'western-red-cedar'
  | 'red-alder'
  | 'bigleaf-maple'
  | 'oak'
  | 'birch'
  | 'pine';

/** Each species' generator, and the depth in metres from its highest ridge to its deepest furrow. */
export const BARK_SPECIES: Readonly<Record<BarkSpecies, { texel: ShaderCode; reliefMetres: number }>> = {
  'douglas-fir': { texel: douglasFirBark, reliefMetres: 0.035 },
  'sitka-spruce': { texel: sitkaSpruceBark, reliefMetres: 0.012 },
  'western-red-cedar': { texel: redCedarBark, reliefMetres: 0.018 },
  'red-alder': { texel: redAlderBark, reliefMetres: 0.007 },
  'bigleaf-maple': { texel: bigleafMapleBark, reliefMetres: 0.009 },
  oak: { texel: oakBark, reliefMetres: 0.018 },
  birch: { texel: birchBark, reliefMetres: 0.01 },
  pine: { texel: pineBark, reliefMetres: 0.016 },
};
