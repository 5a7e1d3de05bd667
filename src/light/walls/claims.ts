/** Which of the two sides each cell near a wall is on. The darker side is the inner. */
import { SCATTER } from '../flow.ts';
import type { Level } from '../level.ts';
import { SKY } from '../sky-weights.ts';
import { CELL, FACE, NORMAL, SIDE, stridesOf } from './faces.ts';

/** A wall's claim on a side carries so many cells, weaker by this ratio in each. */
const CLAIM_STEPS = 5;
const CLAIM_DECAY = 0.75;
/** Where three spaces meet, one wall must leak. Light under this share of the usual outer light is not worth keeping apart. */
const NEGLIGIBLE = 0.02;
/** A cell that has less than this share of it is indoors. It has a weak claim to the outer side, as one under eaves has to the inner. */
const INDOORS = 0.2;
/** With the same light on both sides, the one that faces this way is the outer. Nothing is built square to it. */
const OUTWARDS = [0.21, 0.15, 0.13];

/** For each cell: positive on the darker side of a wall, negative on the other, and 0 away from any. */
export function claimSides({ grid, walls, sky, scatter }: Level): Float32Array {
  const { faces, layers } = grid;
  const strides = stridesOf(grid);
  const shut = Array.from({ length: faces.length / (2 * FACE) }, (_, link) => link * 2 * FACE);
  const lightAt = (at: number): number => sky[at * SKY] + scatter[at * SCATTER];
  const lightOf = (face: number): number => lightAt(faces[face + CELL]);
  const floor =
    (NEGLIGIBLE * shut.reduce((sum, face) => sum + Math.max(lightOf(face), lightOf(face + FACE)), 0)) / shut.length +
    1e-9;
  const outdoorsOf = (face: number): number => Math.min(1, ((lightOf(face) + floor) * NEGLIGIBLE) / (floor * INDOORS));
  const claims = new Float32Array(grid.codes.length);
  let claimed: number[] = [];
  const claim = (at: number, strength: number): void => {
    if (!(Math.abs(strength) > Math.abs(claims[at]))) return;
    claims[at] = strength;
    claimed.push(at);
  };
  for (const face of shut) {
    const outwards = OUTWARDS.reduce((sum, value, i) => sum + value * faces[face + NORMAL + i], 0);
    // Light differs a little along a wall in the open, and its sides must not swap halfway.
    const lean = 2 + 4 * Math.min(outdoorsOf(face), outdoorsOf(face + FACE));
    const contrast = Math.log((lightOf(face + FACE) + floor) / (lightOf(face) + floor)) - lean * outwards;
    for (const [own, other, strength] of [
      [face, face + FACE, contrast],
      [face + FACE, face, -contrast],
    ]) {
      // A thick wall may hold one black cell. If it is much lighter beyond that, the two rooms must still be parted.
      const [next, side] = [faces[other + CELL], faces[own + SIDE]];
      const isCore = !lightOf(other) && walls!.isShut(next, side);
      const light = lightOf(own) + floor;
      const outdoors = outdoorsOf(own);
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
