/** The inside of a wall or trunk is dark, but its faces read its cell. This gives each face the light just beyond it. */
import { ease, LEAFY, OPTICS, type Grid } from './grid.ts';
import { SKY_SIDE, SKY_UP, SKY_X, SKY_Z, STORED, SUN, SUN_SCATTER, SUN_SCATTER_X, SUN_SCATTER_Z } from './stored.ts';

/** The optical depth at which a cell is wholly solid. */
const SOLID_DEPTH = 1.5;

export function lightSolids({ columns, layers, depths, optics }: Grid, light: Float32Array): void {
  const solidity = new Float32Array(depths.length);
  for (let at = 0; at < depths.length; at++)
    solidity[at] = ease((depths[at] * (1 - optics[at * OPTICS + LEAFY])) / SOLID_DEPTH);
  const source = light.slice();
  const own = new Float32Array(STORED);
  const row = columns * layers;
  const sides = [layers, -layers, row, -row];

  /** Light facing along an axis is `mean` + `scale` × the `x` or `z` channel. Each way takes that of its neighbour. */
  function faceOutwards(at: number, least: number, mean: number, x: number, z: number, scale: number): void {
    const facing = (cell: number, channel: number, sign: number): number =>
      Math.max(0, source[cell * STORED + mean] + source[cell * STORED + channel] * sign * scale);
    const east = facing(at + layers, x, 1);
    const west = facing(at - layers, x, -1);
    const south = facing(at + row, z, 1);
    const north = facing(at - row, z, -1);
    own[mean] = Math.max((east + west) / 2, (south + north) / 2, least);
    own[x] = (east - west) / 2 / scale;
    own[z] = (south - north) / 2 / scale;
  }

  for (let at = row; at < depths.length - row; at++) {
    const solid = solidity[at];
    if (solid < 0.05) continue;
    const above = (at + 1) % layers ? at + 1 : at;
    // A little of its own, for a cell with no open neighbour.
    let total = 1.001 - solidity[above];
    let up = 1;
    let sun = Math.max(source[at * STORED + SUN], source[above * STORED + SUN]);
    for (let i = 0; i < STORED; i++)
      own[i] = source[at * STORED + i] * 0.001 + source[above * STORED + i] * (total - 0.001);
    for (const side of sides) {
      const open = 1 - solidity[at + side];
      const from = (at + side) * STORED;
      total += open;
      for (let i = 0; i < STORED; i++) own[i] += source[from + i] * open;
      // The darker side, so that daylight does not seep along the floor of a closed room.
      if (open > 0.5) up = Math.min(up, source[from + SKY_UP]);
      sun = Math.max(sun, source[from + SUN]);
    }
    for (let i = 0; i < STORED; i++) own[i] /= total;
    const isTop = solidity[above] < 0.5;
    own[SKY_UP] = isTop ? source[above * STORED + SKY_UP] : Math.min(up, own[SKY_UP]);
    own[SUN] = sun;
    faceOutwards(at, isTop ? source[above * STORED + SKY_SIDE] : 0, SKY_SIDE, SKY_X, SKY_Z, 0.5);
    faceOutwards(at, isTop ? source[above * STORED + SUN_SCATTER] : 0, SUN_SCATTER, SUN_SCATTER_X, SUN_SCATTER_Z, 1);
    for (let i = 0; i < STORED; i++) light[at * STORED + i] += (own[i] - light[at * STORED + i]) * solid;
  }
}
