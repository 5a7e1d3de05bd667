import { packTileColor, packTileRelief, packTileSurface } from '../generated/texture/tile.ts';
import type { ShaderCode } from '../patch/code.ts';
import type { DataTexture } from '../core/texture.ts';
import { runPasses } from './passes.ts';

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

/** Runs a recipe over `size` × `size` texels on the GPU. `seed` is a whole number below 2²⁴. */
export function generateSet({ texel, sizeMetres, reliefMetres }: TileRecipe, seed: number, size: number): TextureSet {
  const depth = reliefMetres / sizeMetres;
  const key = [texel.name, sizeMetres, depth, seed, size].join();
  const known = made.get(key)?.deref();
  if (known) return known;
  const set = runPasses(size, size, ({ draw, read }) => {
    const values = [seed, 1 / size, depth, sizeMetres] as const;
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
    return {
      color: tilingTexture('srgba8', size, size, read(color)),
      surface: tilingTexture('rgba8', size, size, read(surface)),
    };
  });
  // Either texture keeps the set alive.
  owners.set(set.color, set).set(set.surface, set);
  made.set(key, new WeakRef(set));
  return set;
}
