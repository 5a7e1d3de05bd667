/** A tile of bark, which bark and wood materials both draw. */
import type { Rgb } from '../core/part.ts';
import type { Tier } from '../core/tier.ts';
import type { PatchTexture } from '../patch/effect.ts';
import { BARK_SPECIES, type BarkSpecies } from './bark-species.ts';
import { awaitSet, generateSet, type TextureSet, type TileRecipe } from './generate.ts';

/** A tile that is ready to bind. */
export interface BarkSet {
  color: PatchTexture;
  /** A scan has one. A generated set keeps its normals in `packed`. */
  normal?: PatchTexture;
  packed: PatchTexture;
  /** Width and height. The height is negative where the top row comes first. */
  tileMetres: readonly [number, number];
  /** Zero where there is no height map. */
  reliefMetres: number;
  meanColor: Rgb;
}

export const TEXELS_PER_METRE = 1024;
/** A generated tile is sharp at either size, and the larger repeats less. */
const GENERATED_SIZE: Record<Tier, number> = { low: 1024, medium: 1024, high: 2048 };

/** Stands in for a compressed map, whose texels cannot be read. */
const TYPICAL_BARK: Rgb = [0.15, 0.12, 0.09];

export function meanColorOf(texture: PatchTexture): Rgb {
  if (texture.kind === 'engine') return TYPICAL_BARK;
  const samples = 1000;
  const sum = [0, 0, 0];
  for (let sample = 0; sample < samples; sample++) {
    const texel = Math.floor(((sample * 0.618034) % 1) * texture.width * texture.height);
    for (let channel = 0; channel < 3; channel++) sum[channel] += (texture.data[4 * texel + channel] / 255) ** 2.2;
  }
  return [sum[0] / samples, sum[1] / samples, sum[2] / samples];
}

function recipeOf(species: BarkSpecies, tier: Tier, relief?: number): TileRecipe {
  const { texel, reliefMetres } = BARK_SPECIES[species];
  return { texel, sizeMetres: GENERATED_SIZE[tier] / TEXELS_PER_METRE, reliefMetres: relief ?? reliefMetres };
}

const barkSetOf = ({ sizeMetres, reliefMetres }: TileRecipe, { color, surface }: TextureSet): BarkSet => ({
  color,
  packed: surface,
  tileMetres: [sizeMetres, sizeMetres],
  reliefMetres,
  meanColor: meanColorOf(color),
});

/** It blocks the page, for a caller that cannot wait. */
export function generatedBarkSet(species: BarkSpecies, tier: Tier): BarkSet {
  const recipe = recipeOf(species, tier);
  return barkSetOf(recipe, generateSet(recipe, 0, GENERATED_SIZE[tier]));
}

export async function awaitBarkSet(species: BarkSpecies, tier: Tier, seed = 0, relief?: number): Promise<BarkSet> {
  const recipe = recipeOf(species, tier, relief);
  return barkSetOf(recipe, await awaitSet(recipe, seed, GENERATED_SIZE[tier]));
}

/** What the steps in `shading/bark` read. */
export const barkInputs = (set: BarkSet, seed = 0, metresPerUnit = 1): object => ({
  barkColor: set.color,
  barkNormal: set.normal,
  barkPacked: set.packed,
  barkTileMetres: set.tileMetres,
  barkRelief: set.reliefMetres,
  barkSeed: seed,
  barkMetresPerUnit: metresPerUnit,
});
