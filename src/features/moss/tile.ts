import { cushionMossTexel, featherMossTexel } from '../../generated/moss/tile.ts';
import type { DataTexture } from '../../core/texture.ts';
import { MOSS_MEAN_HEIGHT, MOSS_MEAN_LIGHT } from '../../shading/moss/detail.ts';
import { tilingTexture } from '../../textures/generate.ts';
import { awaitPasses } from '../../textures/passes.ts';

export const MOSS_SPECIES = ['feather', 'cushion'] as const;
export type MossSpecies = (typeof MOSS_SPECIES)[number];

/** A whole set in one texture. src/shading/moss/tile.ts lists its channels. Do not change it. */
export interface MossTile extends DataTexture {
  /** Until the GPU has drawn it, it is flat. */
  drawn: Promise<void>;
}

/** Weak, so that a tile's memory goes with the last material that uses it. */
const made = new Map<string, WeakRef<MossTile>>();

export function mossTile(species: MossSpecies, seed: number, size: number): MossTile {
  const key = [species, seed, size].join();
  const known = made.get(key)?.deref();
  if (known) return known;
  const texel = species === 'feather' ? featherMossTexel : cushionMossTexel;
  const flat = Uint8Array.from([0.5, 0.5, MOSS_MEAN_HEIGHT, MOSS_MEAN_LIGHT], (share) => 255 * share);
  const data = new Uint8Array(new Uint32Array(size * size).fill(new Uint32Array(flat.buffer)[0]).buffer);
  const pass = { uses: [texel], main: `output0=${texel.name}(uv,values.x);`, values: [seed, 0, 0, 0] } as const;
  const drawn = awaitPasses(size, ({ draw }) => [draw(pass)[0]]).then(([texels]) => {
    data.set(texels);
    tile.version++;
  });
  // Its callers report a failure, and the next one tries again.
  drawn.catch(() => made.delete(key));
  const tile = { ...tilingTexture('rgba8', size, size, data), drawn };
  made.set(key, new WeakRef(tile));
  return tile;
}
