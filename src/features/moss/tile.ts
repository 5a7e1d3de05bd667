import { cushionMossTexel, featherMossTexel } from '../../generated/moss/tile.ts';
import type { DataTexture } from '../../core/texture.ts';
import { runPasses } from '../../textures/passes.ts';

export const MOSS_SPECIES = ['feather', 'cushion'] as const;
export type MossSpecies = (typeof MOSS_SPECIES)[number];

/** Weak, so that a tile's memory goes with the last material that uses it. */
const made = new Map<string, WeakRef<DataTexture>>();

/** A whole set in one texture, made on the GPU. src/shading/moss/tile.ts lists its channels. Do not change it. */
export function mossTile(species: MossSpecies, seed: number, size: number): DataTexture {
  const key = [species, seed, size].join();
  const known = made.get(key)?.deref();
  if (known) return known;
  const texel = species === 'feather' ? featherMossTexel : cushionMossTexel;
  const data = runPasses(size, size, ({ draw, read }) =>
    read(draw({ uses: [texel], main: `output0=${texel.name}(uv,values.x);`, values: [seed, 0, 0, 0] })[0]),
  );
  const shape = { kind: '2d', format: 'rgba8', wrap: 'repeat', mipmaps: true, depth: 1, version: 0 } as const;
  const tile = { ...shape, width: size, height: size, data };
  made.set(key, new WeakRef(tile));
  return tile;
}
