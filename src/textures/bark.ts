/** A tile of bark, which bark and wood materials both draw. */
import type { Rgb } from '../core/part.ts';
import { pause } from '../core/slices.ts';
import type { DataTexture } from '../core/texture.ts';
import type { Tier } from '../core/tier.ts';
import type { PatchTexture } from '../patch/effect.ts';
import { BARK_SPECIES, type BarkSpecies } from './bark-species.ts';
import { awaitSet, generateSet, tilingTexture, type TextureSet, type TileRecipe } from './generate.ts';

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

const sizesOf = ({ sizeMetres, reliefMetres }: TileRecipe): Pick<BarkSet, 'tileMetres' | 'reliefMetres'> => ({
  tileMetres: [sizeMetres, sizeMetres],
  reliefMetres,
});

const barkSetOf = (recipe: TileRecipe, { color, surface }: TextureSet): BarkSet => ({
  ...sizesOf(recipe),
  color,
  packed: surface,
  meanColor: meanColorOf(color),
});

/** Weak, as generated sets are. Its textures keep each alive. */
const promised = new Map<string, WeakRef<BarkSet>>();

/**
 * For a caller that cannot wait. The tile is made in the background, and only a draw that comes sooner waits for it:
 * that draw may be the only one.
 */
export function promisedBarkSet(species: BarkSpecies, tier: Tier): BarkSet {
  const known = promised.get(species + tier)?.deref();
  if (known) return known;
  const [recipe, size] = [recipeOf(species, tier), GENERATED_SIZE[tier]];
  let made: TextureSet | undefined;
  const texture = (name: keyof TextureSet, format: 'rgba8' | 'srgba8'): DataTexture =>
    Object.defineProperties(tilingTexture(format, size, size, new Uint8Array()), {
      data: { get: () => (made ??= generateSet(recipe, 0, size))[name].data },
      owner: { get: () => set },
    });
  const set: BarkSet = {
    ...sizesOf(recipe),
    color: texture('color', 'srgba8'),
    packed: texture('surface', 'rgba8'),
    meanColor: TYPICAL_BARK,
  };
  // A failure is left for the draw to meet.
  void pause().then(async () => (made ??= await awaitSet(recipe, 0, size).catch(() => made)));
  promised.set(species + tier, new WeakRef(set));
  return set;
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
