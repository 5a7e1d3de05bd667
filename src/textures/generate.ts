import { packTileColor, packTileRelief, packTileSurface } from '../generated/texture/tile.ts';
import type { ShaderCode } from '../patch/code.ts';
import { remember } from '../core/remember.ts';
import type { DataTexture } from '../core/texture.ts';
import { awaitPasses, runPasses, type Passes } from './passes.ts';

export interface TileRecipe {
  /**
   * A shading function `(uv: Vec2, seed: number) => TileTexel` that repeats outside 0..1. A third
   * parameter, if it has one, receives `sizeMetres`.
   */
  texel: ShaderCode;
  /** The side of the square that one tile covers. */
  sizeMetres: number;
  /** From height 0 to height 1. */
  reliefMetres: number;
}

/** A tiling surface in two textures. Everyone who asks for the same set gets the same object: do not change it. */
export interface TextureSet {
  /** sRGB colour, and height in alpha. */
  color: DataTexture;
  /** The normal's X and Y (along +u and +v, 0.5 is flat), roughness, and occlusion. */
  surface: DataTexture;
}

/** Weak, so that a set's memory goes with the last material that uses it. */
const made = new Map<string, WeakRef<TextureSet>>();
const owners = new WeakMap<DataTexture, TextureSet>();

export function tilingTexture(
  format: 'rgba8' | 'srgba8',
  width: number,
  height: number,
  data: Uint8Array,
): DataTexture {
  return { kind: '2d', format, wrap: 'repeat', mipmaps: true, width, height, depth: 1, data, version: 0 };
}

const keyOf = ({ texel, sizeMetres, reliefMetres }: TileRecipe, seed: number, size: number): string =>
  [texel.name, sizeMetres, reliefMetres, seed, size].join();

function drawSet({ draw }: Pick<Passes, 'draw'>, recipe: TileRecipe, seed: number, size: number): WebGLTexture[] {
  const { texel, sizeMetres, reliefMetres } = recipe;
  const values = [seed, 1 / size, reliefMetres / sizeMetres, sizeMetres] as const;
  const [color, relief] = draw({
    uses: [texel, packTileColor, packTileRelief],
    main: `${(texel.returns as ShaderCode).name} texel=${texel.name}(uv,values.x${texel.members[2] ? ',values.w' : ''});
      output0=${packTileColor.name}(texel);output1=${packTileRelief.name}(texel);`,
    values,
  });
  const [surface] = draw({
    uses: [packTileSurface],
    main: `output0=${packTileSurface.name}(input0,uv,values.y,values.z);`,
    values,
    inputs: [relief],
  });
  return [color, surface];
}

function keepSet(key: string, size: number, [color, surface]: Uint8Array[]): TextureSet {
  const set = made.get(key)?.deref() ?? {
    color: tilingTexture('srgba8', size, size, color),
    surface: tilingTexture('rgba8', size, size, surface),
  };
  // Either texture keeps the set alive.
  owners.set(set.color, set).set(set.surface, set);
  made.set(key, new WeakRef(set));
  return set;
}

/** Runs a recipe over `size` × `size` texels on the GPU, and blocks until it is done. `seed` is a whole number below 2²⁴. */
export function generateSet(recipe: TileRecipe, seed: number, size: number): TextureSet {
  const key = keyOf(recipe, seed, size);
  const run = (passes: Passes): Uint8Array[] => drawSet(passes, recipe, seed, size).map(passes.read);
  return made.get(key)?.deref() ?? keepSet(key, size, runPasses(size, size, run));
}

const underWay = new Map<string, Promise<TextureSet>>();

/** The same without blocking the page. */
export async function awaitSet(recipe: TileRecipe, seed: number, size: number): Promise<TextureSet> {
  const key = keyOf(recipe, seed, size);
  const start = (): Promise<TextureSet> =>
    awaitPasses(size, (passes) => drawSet(passes, recipe, seed, size))
      .then((images) => keepSet(key, size, images))
      .finally(() => underWay.delete(key));
  return made.get(key)?.deref() ?? remember(underWay, key, start);
}
