/**
 * A filtered lookup blends the cells on both sides of a wall. So each cell near one is given a side, the level is stored
 * once for each side, and a signed distance tells a lookup which of the two to read.
 */
import { UnionFind } from '../../core/union-find.ts';
import { SCATTER } from '../flow.ts';
import { clamp } from '../grid.ts';
import type { Level } from '../level.ts';
import { SKY } from '../sky-weights.ts';
import { FAR_FROM_WALLS, RED, SKY_SCATTER, STORED, type StoredLevel } from '../stored.ts';
import { CELL, FACE, MIDDLE, NORMAL, SIDE, stridesOf } from './faces.ts';

/** Cells between which less light passes than this are on two sides of a wall. */
const SHUT = 0.45;
/** A wall's claim on a side carries so many cells, weaker by this ratio in each. */
const CLAIM_STEPS = 5;
const CLAIM_DECAY = 0.75;
/** Where three spaces meet, one wall must leak. Light under this share of the usual outer light is not worth keeping apart. */
const NEGLIGIBLE = 0.02;
/** A cell that has less than this share of it is indoors. It has a weak claim to the outer side, as one under eaves has to the inner. */
const INDOORS = 0.2;
/** With the same light on both sides, the one that faces this way is the outer. Nothing is built square to it. */
const OUTWARDS = [0.21, 0.15, 0.13];
/** In cells: the most that filtering rounds off a corner. A room's side reaches that far through its walls there. */
const CORNER_MARGIN = 0.375;
const LEAST_DISTANCE = 0.01;

/** For each cell: positive on the darker side of a wall, negative on the other, and 0 away from any. */
function claimSides({ grid, walls, sky, scatter }: Level, shut: number[]): Float32Array {
  const { faces, layers } = grid;
  const strides = stridesOf(grid);
  const lightAt = (at: number): number => sky[at * SKY] + scatter[at * SCATTER];
  const lightOf = (face: number): number => lightAt(faces[face + CELL]);
  const floor =
    (NEGLIGIBLE * shut.reduce((sum, face) => sum + Math.max(lightOf(face), lightOf(face + FACE)), 0)) / shut.length +
    1e-9;
  const claims = new Float32Array(grid.codes.length);
  let claimed: number[] = [];
  const claim = (at: number, strength: number): void => {
    if (!(Math.abs(strength) > Math.abs(claims[at]))) return;
    claims[at] = strength;
    claimed.push(at);
  };
  for (const face of shut) {
    const outwards = OUTWARDS.reduce((sum, value, i) => sum + value * faces[face + NORMAL + i], 0);
    const contrast = Math.log((lightOf(face + FACE) + floor) / (lightOf(face) + floor)) - 2 * outwards;
    for (const [own, other, strength] of [
      [face, face + FACE, contrast],
      [face + FACE, face, -contrast],
    ]) {
      // A thick wall may hold one black cell. If it is much lighter beyond that, the two rooms must still be parted.
      const [next, side] = [faces[other + CELL], faces[own + SIDE]];
      const isCore = !lightOf(other) && walls!.isShut(next, side);
      const light = lightOf(own) + floor;
      const outdoors = Math.min(1, (light * NEGLIGIBLE) / (floor * INDOORS));
      const beyond = isCore ? lightAt(next + (side & 1 ? -1 : 1) * strides[side >> 1]) : 0;
      claim(
        faces[own + CELL],
        beyond > 2 * light ? Math.log(beyond / light) : strength * (strength < 0 ? outdoors : 1 - outdoors / 2),
      );
    }
  }
  for (let step = 0; step < CLAIM_STEPS; step++) {
    const last = [...new Set(claimed)];
    claimed = [];
    for (const [i, strength] of last.map((at) => claims[at] * CLAIM_DECAY).entries()) {
      for (let side = 0; side < 6; side++) {
        const [at, axis, way] = [last[i], side >> 1, side & 1 ? -1 : 1];
        const count = axis === 1 ? layers : grid.columns;
        const place = (Math.floor(at / strides[axis]) % count) + way;
        if (place >= 0 && place < count && !walls!.isShut(at, side)) claim(at + way * strides[axis], strength);
      }
    }
  }
  return claims;
}

/** Visits the cells about one, and itself, with the steps to each. */
function forEachNeighbour(
  { grid: { columns, layers } }: Level,
  at: number,
  visit: (next: number, x: number, y: number, z: number) => void,
): void {
  const [i, layer, j] = [Math.floor(at / layers) % columns, at % layers, Math.floor(at / layers / columns)];
  for (let z = j ? -1 : 0; z < Math.min(2, columns - j); z++)
    for (let x = i ? -1 : 0; x < Math.min(2, columns - i); x++)
      for (let y = layer ? -1 : 0; y < Math.min(2, layers - layer); y++)
        visit(at + (z * columns + x) * layers + y, x, y, z);
}

interface Nearest {
  face: number;
  squared: number;
  /** To its plane, in cells. */
  distance: number;
  /** The most that it lies outside the plane of any wall near it. At a room's corner that is its distance from the room. */
  outside: number;
  /** A wall at a sharp angle to it is near too. */
  inCorner: boolean;
}

/** For each cell that a lookup may blend across a wall, the nearest face. */
function findNearest(level: Level, shut: number[], claims: Float32Array): Map<number, Nearest> {
  const { faces, cell, layers, layerHeight, heights } = level.grid;
  const nearest = new Map<number, Nearest>();
  const along = (face: number, x: number, y: number, z: number): number =>
    faces[face + NORMAL] * x + faces[face + NORMAL + 1] * y + faces[face + NORMAL + 2] * z;
  for (const face of shut.flatMap((first) => [first, first + FACE])) {
    const at = faces[face + CELL];
    const across = faces[face + (face % (2 * FACE) ? -FACE : FACE) + CELL];
    const outwards = +(claims[across] > 0) - +(claims[at] > 0);
    forEachNeighbour(level, at, (next, i, layer, j) => {
      const x = i * cell - faces[face + MIDDLE];
      const y =
        layer * layerHeight +
        heights[Math.floor(next / layers)] -
        heights[Math.floor(at / layers)] -
        faces[face + MIDDLE + 1];
      const z = j * cell - faces[face + MIDDLE + 2];
      const squared = x * x + y * y + z * z;
      const old = nearest.get(next);
      const inCorner =
        !!old &&
        (old.inCorner ||
          Math.abs(along(old.face, faces[face + NORMAL], faces[face + NORMAL + 1], faces[face + NORMAL + 2])) < 0.5);
      const distance = along(face, x, y, z) / cell;
      const own = old ?? { face, squared, distance, outside: 0, inCorner };
      if (squared <= own.squared) Object.assign(own, { face, squared, distance: Math.abs(distance) });
      own.outside = Math.max(own.outside, distance * outwards);
      own.inCorner = inCorner;
      if (!old) nearest.set(next, own);
    });
  }
  return nearest;
}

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

/** The level with an `inner` side. */
export function partSides(level: Level, stored: StoredLevel): StoredLevel {
  const { faces, layers } = level.grid;
  const walls = level.walls!;
  const shut = Array.from({ length: faces.length / (2 * FACE) }, (_, link) => link * 2 * FACE);
  const claims = claimSides(level, shut);
  const nearest = findNearest(level, shut, claims);
  const isRoom = roomFinder(level, claims);
  const copies = [stored.light.slice(), stored.light.slice()];
  const mean = new Float32Array(STORED);
  const borrowed = new Set<number>();
  /** Gives a cell, in one copy, the mean of the neighbours that `lends` picks. False if there are none. */
  const borrow = (
    at: number,
    copy: Float32Array,
    lends: (next: number, x: number, y: number, z: number) => boolean,
  ): boolean => {
    let total = 0;
    mean.fill(0);
    forEachNeighbour(level, at, (next, x, y, z) => {
      if (!lends(next, x, y, z)) return;
      const weight = (x * x + y * y + z * z) ** -2;
      total += weight;
      for (let i = 0; i < STORED; i++) mean[i] += copy[next * STORED + i] * weight;
    });
    for (let i = 0; total && i < STORED; i++) copy[at * STORED + i] = mean[i] / total;
    return total > 0;
  };
  for (const at of nearest.keys()) {
    // The other side's copy takes the light from beyond the wall.
    const isInner = claims[at] > 0;
    const isBeyond = (next: number, x: number, y: number, z: number): boolean =>
      claims[next] > 0 !== isInner && walls.gate(at, x, y, z) < SHUT;
    if (borrow(at, copies[+!isInner], isBeyond) && !isInner) borrowed.add(at);
  }
  // The tip of a corner may reach between cells of which none is in the room.
  for (const [at, { inCorner }] of nearest)
    if (inCorner && !(claims[at] > 0) && !borrowed.has(at)) borrow(at, copies[1], (next) => borrowed.has(next));

  // It must stay short of the half layer that a lookup steps off the outer face.
  const margin = Math.min(CORNER_MARGIN, (0.45 * stored.layerHeight) / stored.cell);
  const [light, inner] = copies;
  const ground = stored.ground.slice();
  for (let column = 0, at = 0; at < claims.length; column++) {
    let [red, weights] = [0, 0];
    for (let layer = 0; layer < layers; layer++, at++) {
      const near = walls.gated[column] > layer ? nearest.get(at) : undefined;
      const side = claims[at] > 0 ? -1 : 1;
      let distance = (near ? Math.max(near.distance, LEAST_DISTANCE) : FAR_FROM_WALLS) * side;
      if (near?.inCorner && side > 0)
        distance = Math.max(distance, Math.min(near.outside, Math.sqrt(near.squared) / stored.cell));
      if (near?.inCorner && isRoom(near.face)) distance -= margin;
      const weight = +(claims[at] > 0 || distance < FAR_FROM_WALLS) / (1 + layer) ** 2;
      if (inner[at * STORED + SKY_SCATTER])
        [red, weights] = [red + inner[at * STORED + RED] * weight, weights + weight];
      inner[at * STORED + RED] = clamp(distance, -FAR_FROM_WALLS, FAR_FROM_WALLS);
    }
    if (weights) ground[column * 4 + 3] = red / weights;
  }
  return { ...stored, light, inner, ground };
}
