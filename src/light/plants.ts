/** Parts a tree that has one material into its timber and its foliage, which stop light differently. */
import { atOnce } from '../core/slices.ts';
import { partingPlant } from '../scene/roles/foliage.ts';
import type { Occluder } from './scene.ts';

/** Nothing if it is all of one kind. A look that passes light is already known to be leaves. */
export function splitPlant(occluder: Occluder): [timber: Occluder, foliage: Occluder] | undefined {
  const { medium, geometry, look } = occluder;
  if (medium !== 'foliage' || look.diffuseTransmission || look.opacity < 1) return undefined;
  const [wood, leaves] = atOnce(partingPlant(geometry, look));
  if (!wood.indices?.length || !leaves.indices?.length) return undefined;
  return [
    { ...occluder, geometry: wood, medium: 'timber', look: { ...look, alphaMode: 'opaque' } },
    { ...occluder, geometry: leaves },
  ];
}
