/** How far each cell is from the nearest wall, such that a filtered lookup of it changes sign inside the wall. */
import { UnionFind } from '../../core/union-find.ts';
import { clamp } from '../grid.ts';
import type { Level } from '../level.ts';
import { FAR_FROM_WALLS } from '../stored.ts';
import { CELL, FACE, forEachNeighbour, MIDDLE, NORMAL, stridesOf } from './faces.ts';

/** In cells: the most that filtering rounds off a corner. A room's side reaches that far through its walls there. */
const CORNER_MARGIN = 0.375;
const LEAST_DISTANCE = 0.01;

/** Tells whether there is space to stand on the inner side of a face. Inside a crate there is none, and no corner to keep dark. */
function roomFinder({ grid, walls }: Level, claims: Float32Array): (face: number) => boolean {
  const { faces, cell, layerHeight, headroom } = grid;
  const strides = stridesOf(grid);
  const spaces = new UnionFind(claims.length);
  const sizes = new Int32Array(claims.length);
  for (let at = 0; at < claims.length; at++) {
    for (let axis = 0; claims[at] > 0 && axis < 3; axis++)
      if (claims[at + strides[axis]] > 0 && !walls!.isShut(at, axis * 2)) spaces.join(at, at + strides[axis]);
  }
  for (let at = 0; at < claims.length; at++) if (claims[at] > 0) sizes[spaces.find(at)]++;
  return (face) => {
    const first = face - (face % (2 * FACE));
    const size = Math.max(sizes[spaces.find(faces[first + CELL])], sizes[spaces.find(faces[first + FACE + CELL])]);
    return size * cell * cell * layerHeight > 2 * headroom ** 3;
  };
}

export interface Distances {
  /** In cells, and negative on the inner side. */
  distances: Float32Array;
  /** The cells that a lookup may blend across a wall. */
  near: number[];
  /** 1 where walls at a sharp angle to each other are near. */
  inCorner: Uint8Array;
}

export function findDistances(level: Level, claims: Float32Array): Distances {
  const { grid } = level;
  const { faces, cell, layers, layerHeight, heights } = grid;
  const near: number[] = [];
  const inCorner = new Uint8Array(claims.length);
  /** The nearest face, the squared distance to its middle, and the distance to its plane. */
  const nearest = new Int32Array(claims.length).fill(-1);
  const [squares, planes] = [new Float32Array(claims.length), new Float32Array(claims.length)];
  /** The most that a cell lies outside any plane. At a room's corner that is its distance from the room. */
  const outside = new Float32Array(claims.length);
  const along = (face: number, x: number, y: number, z: number): number =>
    faces[face + NORMAL] * x + faces[face + NORMAL + 1] * y + faces[face + NORMAL + 2] * z;
  for (let face = 0; face < faces.length; face += FACE) {
    const at = faces[face + CELL] | 0;
    const across = faces[face + (face % (2 * FACE) ? -FACE : FACE) + CELL];
    const outwards = +(claims[across] > 0) - +(claims[at] > 0);
    const middleHeight = heights[(at / layers) | 0] + faces[face + MIDDLE + 1];
    forEachNeighbour(grid, at, (next, i, layer, j) => {
      const x = i * cell - faces[face + MIDDLE];
      const y = layer * layerHeight + heights[(next / layers) | 0] - middleHeight;
      const z = j * cell - faces[face + MIDDLE + 2];
      const squared = x * x + y * y + z * z;
      const distance = along(face, x, y, z) / cell;
      const old = nearest[next];
      if (old < 0) near.push(next);
      else if (Math.abs(along(old, faces[face + NORMAL], faces[face + NORMAL + 1], faces[face + NORMAL + 2])) < 0.5)
        inCorner[next] = 1;
      outside[next] = Math.max(outside[next], distance * outwards);
      if (old >= 0 && squared > squares[next]) return;
      nearest[next] = face;
      squares[next] = squared;
      planes[next] = Math.max(Math.abs(distance), LEAST_DISTANCE);
    });
  }

  const isRoom = roomFinder(level, claims);
  // It must stay short of the half layer that a lookup steps off the outer face.
  const margin = Math.min(CORNER_MARGIN, (0.45 * layerHeight) / cell);
  const distances = claims.map((claim) => (claim > 0 ? -FAR_FROM_WALLS : FAR_FROM_WALLS));
  for (const at of near) {
    const fromRoom = inCorner[at] ? Math.min(outside[at], Math.sqrt(squares[at]) / cell) : 0;
    const distance = claims[at] > 0 ? -planes[at] : Math.max(planes[at], fromRoom);
    distances[at] = clamp(
      distance - (inCorner[at] && isRoom(nearest[at]) ? margin : 0),
      -FAR_FROM_WALLS,
      FAR_FROM_WALLS,
    );
  }
  return { distances, near, inCorner };
}
