import { remember } from '../../core/remember.ts';
import type { Geometry } from '../../core/part.ts';
import { UnionFind } from '../../core/union-find.ts';
import { cornersOf, firstAtSamePlace } from '../../core/weld.ts';

/** Of the mesh's size: just above a float's rounding. */
const WELD_TOLERANCE = 1e-6;

/**
 * Splits a mesh into its connected pieces, each a list of corners. Boards that were merged while touching share
 * corners and edges, so an edge joins only two triangles: the next one to use it belongs to the next board.
 */
export function piecesOf(geometry: Geometry): number[][] {
  const corners = cornersOf(geometry);
  const place = firstAtSamePlace(geometry.positions, WELD_TOLERANCE);
  const joined = new UnionFind(place.length);

  const unpaired = new Map<number, number>();
  for (let i = 0; i < corners.length; i++) {
    const first = i - (i % 3);
    const [from, to, other] = [corners[i], corners[first + ((i + 1) % 3)], corners[first + ((i + 2) % 3)]];
    joined.join(from, to);
    if (place[from] === place[to]) joined.join(from, other);
    if (place[from] === place[to] || place[other] === place[from] || place[other] === place[to]) continue;
    const edge = Math.min(place[from], place[to]) * place.length + Math.max(place[from], place[to]);
    const partner = unpaired.get(edge);
    if (partner === undefined) unpaired.set(edge, from);
    else {
      joined.join(from, partner);
      unpaired.delete(edge);
    }
  }
  // Faces that meet in T-junctions, as after a boolean cut, share only corners.
  const openAt = new Map<number, number>();
  for (const [edge, vertex] of unpaired) {
    for (const end of [Math.floor(edge / place.length), edge % place.length]) {
      const earlier = remember(openAt, end, () => vertex);
      joined.join(vertex, earlier);
    }
  }

  const pieces = new Map<number, number[]>();
  for (const vertex of corners) remember(pieces, joined.find(vertex), () => []).push(vertex);
  return [...pieces.values()];
}
