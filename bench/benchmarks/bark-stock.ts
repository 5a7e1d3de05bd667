import { geometryArrays } from '../../demo/stage/geometry.ts';
import type { Bitmap, MeshDescription } from '../../demo/stage/index.ts';
import type { BarkSpecies } from '../../src/features/bark/public.ts';
import { promisedBarkSet } from '../../src/textures/bark.ts';
import type { DataTexture } from '../../src/core/texture.ts';

/** Each of `channels` is one of the texture's, or `none` or `full`. */
function remap({ data, width, height }: DataTexture, ...channels: (number | 'none' | 'full')[]): Bitmap {
  const mapped = new Uint8Array(data.length).fill(255);
  channels.forEach((from, to) => {
    if (from !== 'full') for (let i = 0; i < data.length; i += 4) mapped[i + to] = from === 'none' ? 0 : data[i + from];
  });
  return { data: mapped, width, height };
}

/** A trunk in a stock material with a species' texels as three maps, at one repeat a metre as ours has. */
export function stockTrunk(species: BarkSpecies, radius: number, height: number): MeshDescription {
  const { color, packed } = promisedBarkSet(species, 'medium') as Record<'color' | 'packed', DataTexture>;
  const geometry = geometryArrays({ shape: 'cylinder', radius, height, segments: 48 });
  const uvs = geometry.uvs!.map((value, i) => value * (i % 2 ? height : Math.round(2 * Math.PI * radius)));
  const maps = {
    map: remap(color, 0, 1, 2),
    normalMap: remap(packed, 0, 1, 'full'),
    ormMap: remap(packed, 3, 2, 'none'),
  };
  return { name: 'trunk', geometry: { ...geometry, uvs }, material: maps };
}
