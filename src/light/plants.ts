/** Parts a tree that has one material into its timber and its foliage, which stop light differently. */
import { cornersOf } from '../core/weld.ts';
import { foliageOf } from '../scene/roles/foliage.ts';
import type { Occluder } from './scene.ts';

/** Nothing if it is all of one kind. A look that passes light is already known to be leaves. */
export function splitPlant(occluder: Occluder): [timber: Occluder, foliage: Occluder] | undefined {
  const { medium, geometry, look } = occluder;
  if (medium !== 'foliage' || look.diffuseTransmission || look.opacity < 1) return undefined;
  const foliage = foliageOf(geometry, look);
  const corners = cornersOf(geometry);
  const [wood, leaves]: number[][] = [[], []];
  for (let at = 0; at + 2 < corners.length; at += 3) {
    const [a, b, c] = [corners[at], corners[at + 1], corners[at + 2]];
    (foliage[a] + foliage[b] + foliage[c] > 1 ? leaves : wood).push(a, b, c);
  }
  if (!wood.length || !leaves.length) return undefined;
  const only = (kept: number[]): Occluder => ({
    ...occluder,
    geometry: { ...geometry, indices: Uint32Array.from(kept) },
  });
  return [{ ...only(wood), medium: 'timber', look: { ...look, alphaMode: 'opaque' } }, only(leaves)];
}
