import { remember } from '../../core/remember.ts';
import type { Geometry } from '../../core/part.ts';

/** Vertex numbers, three a triangle. */
export const cornersOf = ({ positions, indices }: Geometry): Uint16Array | Uint32Array =>
  indices ?? Uint32Array.from({ length: Math.floor(positions.length / 9) * 3 }, (_, i) => i);

/** For each vertex, the first one at the same place, to a millionth of the mesh's size. */
function welded(positions: Float32Array): Uint32Array {
  let size = 1e-9;
  for (const value of positions) if (Math.abs(value) > size) size = Math.abs(value);
  const cells = Int32Array.from(positions, (value) => Math.round((value / size) * 1e6));
  const first = new Uint32Array(positions.length / 3);
  const table = new Int32Array(2 * first.length + 1).fill(-1);
  for (let vertex = 0; vertex < first.length; vertex++) {
    const [x, y, z] = [cells[3 * vertex], cells[3 * vertex + 1], cells[3 * vertex + 2]];
    let slot = ((Math.imul(x, 73856093) ^ Math.imul(y, 19349663) ^ Math.imul(z, 83492791)) >>> 0) % table.length;
    for (let at; (at = 3 * table[slot]) >= 0; slot = (slot + 1) % table.length)
      if (cells[at] === x && cells[at + 1] === y && cells[at + 2] === z) break;
    if (table[slot] < 0) table[slot] = vertex;
    first[vertex] = table[slot];
  }
  return first;
}

/**
 * Splits a mesh into its connected pieces, each a list of corners. Boards that were merged while touching share
 * corners and edges, so an edge joins only two triangles: the next one to use it belongs to the next board.
 */
export function piecesOf(geometry: Geometry): number[][] {
  const corners = cornersOf(geometry);
  const place = welded(geometry.positions);
  const parent = Uint32Array.from(place, (_, vertex) => vertex);
  const rootOf = (start: number): number => {
    let vertex = start;
    while (parent[vertex] !== vertex) vertex = parent[vertex] = parent[parent[vertex]];
    return vertex;
  };
  const join = (a: number, b: number): number => (parent[rootOf(a)] = rootOf(b));

  const unpaired = new Map<number, number>();
  for (let i = 0; i < corners.length; i++) {
    const first = i - (i % 3);
    const [from, to, other] = [corners[i], corners[first + ((i + 1) % 3)], corners[first + ((i + 2) % 3)]];
    join(from, to);
    if (place[from] === place[to]) join(from, other);
    if (place[from] === place[to] || place[other] === place[from] || place[other] === place[to]) continue;
    const edge = Math.min(place[from], place[to]) * place.length + Math.max(place[from], place[to]);
    const partner = unpaired.get(edge);
    if (partner === undefined) unpaired.set(edge, from);
    else {
      join(from, partner);
      unpaired.delete(edge);
    }
  }
  // Faces that meet in T-junctions, as after a boolean cut, share only corners.
  const openAt = new Map<number, number>();
  for (const [edge, vertex] of unpaired) {
    for (const end of [Math.floor(edge / place.length), edge % place.length]) {
      const earlier = remember(openAt, end, () => vertex);
      join(vertex, earlier);
    }
  }

  const pieces = new Map<number, number[]>();
  for (const vertex of corners) remember(pieces, rootOf(vertex), () => []).push(vertex);
  return [...pieces.values()];
}
