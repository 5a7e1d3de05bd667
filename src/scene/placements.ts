/** Where things stand, as plain data. */
import { concat } from '../core/lists.ts';
import type { Geometry, MeshPart } from '../core/part.ts';
import { remember } from '../core/remember.ts';
import type { Work } from '../core/slices.ts';
import { eachItem } from '../core/steps.ts';
import type { MeshFacts } from './host.ts';

/** One geometry of one mesh. It never changes: a mesh that does gets a new one. */
export interface Placement extends MeshFacts {
  mesh: object;
  material: object;
  geometry: Geometry;
  /** Every instance that stands in the world, whether or not the game is drawing it now. */
  transforms: Float32Array;
  /** It is on its way somewhere, or has only just come. */
  moves: boolean;
  /** It has been shown where it now stands. */
  wasVisible: boolean;
  /** Why it cannot be used, naming the mesh. */
  fault?: string;
  /** A feature has declared it, for a mesh of its own. */
  declared?: boolean;
  /** It is given for the light field alone, and is too far off for any other work. */
  distant?: boolean;
}

export const isUsable = ({ fault, decoration, transforms }: Placement): boolean =>
  !fault && !decoration && transforms.length > 0;

export function groupByGeometry(placements: readonly Placement[]): Map<Geometry, Placement[]> {
  const groups = new Map<Geometry, Placement[]>();
  for (const placement of placements) remember(groups, placement.geometry, () => []).push(placement);
  return groups;
}

/** Placements of one geometry, as one part. */
export const mergedPart = (look: MeshPart['look'], group: readonly Placement[]): MeshPart => ({
  name: group[0].name,
  geometry: group[0].geometry,
  look,
  transforms: concat(group.map(({ transforms }) => transforms)),
});

/** The meshes of the largest usable placements, largest first. One whose size is 0 is passed over. */
export function* largestMeshes(
  materials: readonly { placements: readonly Placement[] }[],
  count: number,
  sizeOf: (placement: Placement) => number,
): Work<object[]> {
  const largest: [mesh: object, size: number][] = [];
  for (const { placements } of materials) {
    yield* eachItem(placements, (placement) => {
      const size = isUsable(placement) ? sizeOf(placement) : 0;
      if (size <= (largest[count - 1]?.[1] ?? 0)) return;
      largest.push([placement.mesh, size]);
      largest.sort((a, b) => b[1] - a[1]).splice(count);
    });
  }
  return largest.map(([mesh]) => mesh);
}
