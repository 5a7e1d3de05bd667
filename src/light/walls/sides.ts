/**
 * A filtered lookup blends the cells on both sides of a wall. So each cell near one is given a side, the level is stored
 * once for each side, and a signed distance tells a lookup which of the two to read.
 */
import type { Level } from '../level.ts';
import { FAR_FROM_WALLS, RED, SKY_SCATTER, STORED, type StoredLevel } from '../stored.ts';
import { claimSides } from './claims.ts';
import { findDistances } from './distances.ts';
import { forEachNeighbour } from './faces.ts';

/** Cells between which less light passes than this are on two sides of a wall. */
const SHUT = 0.45;

/** The level with an `inner` side. */
export function partSides(level: Level, stored: StoredLevel): StoredLevel {
  const { grid } = level;
  const walls = level.walls!;
  const claims = claimSides(level);
  const { distances, near, inCorner } = findDistances(level, claims);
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
    forEachNeighbour(grid, at, (next, x, y, z) => {
      if (!lends(next, x, y, z)) return;
      const weight = (x * x + y * y + z * z) ** -2;
      total += weight;
      for (let i = 0; i < STORED; i++) mean[i] += copy[next * STORED + i] * weight;
    });
    for (let i = 0; total && i < STORED; i++) copy[at * STORED + i] = mean[i] / total;
    return total > 0;
  };
  for (const at of near) {
    // The other side's copy takes the light from beyond the wall.
    const isInner = claims[at] > 0;
    const isBeyond = (next: number, x: number, y: number, z: number): boolean =>
      claims[next] > 0 !== isInner && walls.gate(at, x, y, z) < SHUT;
    if (borrow(at, copies[+!isInner], isBeyond) && !isInner) borrowed.add(at);
  }
  // The tip of a corner may reach between cells of which none is in the room.
  for (const at of near)
    if (inCorner[at] && !(claims[at] > 0) && !borrowed.has(at)) borrow(at, copies[1], (next) => borrowed.has(next));

  const [light, inner] = copies;
  const ground = stored.ground.slice();
  for (let column = 0, at = 0; at < claims.length; column++) {
    let [red, weights] = [0, 0];
    for (let layer = 0; layer < grid.layers; layer++, at++) {
      // The inner side has one tint a column, which leaves its channel for the distance. The floor counts most.
      const weight = distances[at] < FAR_FROM_WALLS && inner[at * STORED + SKY_SCATTER] ? 1 / (1 + layer) ** 2 : 0;
      red += inner[at * STORED + RED] * weight;
      weights += weight;
      inner[at * STORED + RED] = distances[at];
    }
    if (weights) ground[column * 4 + 3] = red / weights;
  }
  return { ...stored, light, inner, ground };
}
