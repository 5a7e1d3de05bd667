import { bakeImpostor } from './impostor-bake.ts';
import type { PlantPart, Recipe } from './shape.ts';

/** The simplifier is loaded late, since it starts WebAssembly as it loads. */
const makeLevels = async (parts: readonly PlantPart[]): Promise<Recipe[][]> =>
  (await import('./levels.ts')).makeLevels(parts);

export const STAND_CHORES: { makeLevels: typeof makeLevels; bakeImpostor: typeof bakeImpostor } = {
  makeLevels,
  bakeImpostor,
};
