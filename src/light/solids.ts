/** The inside of a trunk, or of a solid too small to be a wall, is dark, but its faces read its cell. This gives each face the light just beyond it. */
import { ease, forEachColumn, LEAFY, OPTICS, type Area } from './grid.ts';
import type { Level } from './level.ts';
import { SKY_SIDE, SKY_UP, SKY_X, SKY_Z, STORED, SUN, SUN_SCATTER, SUN_SCATTER_X, SUN_SCATTER_Z } from './stored.ts';

/** The optical depth at which a cell is wholly solid. */
const SOLID_DEPTH = 1.5;
/** Under this it is not worth asking. */
const FAINT_DEPTH = 0.2;

export function lightSolids({ grid, walls, light }: Level, area: Area): void {
  const { columns, layers, depths, optics } = grid;
  const solidityOf = (at: number): number => ease((depths[at] * (1 - optics[at * OPTICS + LEAFY])) / SOLID_DEPTH);
  /** Each solid cell and its new light, kept until all have read the old. */
  const found: number[] = [];
  const own = new Float32Array(STORED);
  const row = columns * layers;
  const sides = [layers, -layers, row, -row];

  /** Light facing along an axis is `mean` + `scale` × the `x` or `z` channel. Each way takes that of its neighbour. */
  function faceOutwards(at: number, least: number, mean: number, x: number, z: number, scale: number): void {
    const facing = (cell: number, channel: number, sign: number): number =>
      Math.max(0, light[cell * STORED + mean] + light[cell * STORED + channel] * sign * scale);
    const east = facing(at + layers, x, 1);
    const west = facing(at - layers, x, -1);
    const south = facing(at + row, z, 1);
    const north = facing(at - row, z, -1);
    own[mean] = Math.max((east + west) / 2, (south + north) / 2, least);
    own[x] = (east - west) / 2 / scale;
    own[z] = (south - north) / 2 / scale;
  }

  function lightSolid(at: number, solid: number): void {
    const above = (at + 1) % layers ? at + 1 : at;
    // A little of its own, for a cell with no open neighbour.
    let total = 1.001 - solidityOf(above);
    let up = 1;
    let sun = Math.max(light[at * STORED + SUN], light[above * STORED + SUN]);
    for (let i = 0; i < STORED; i++)
      own[i] = light[at * STORED + i] * 0.001 + light[above * STORED + i] * (total - 0.001);
    for (const side of sides) {
      const open = 1 - solidityOf(at + side);
      const from = (at + side) * STORED;
      total += open;
      for (let i = 0; i < STORED; i++) own[i] += light[from + i] * open;
      // The darker side, so that daylight does not seep along the floor of a closed room.
      if (open > 0.5) up = Math.min(up, light[from + SKY_UP]);
      sun = Math.max(sun, light[from + SUN]);
    }
    for (let i = 0; i < STORED; i++) own[i] /= total;
    const isTop = solidityOf(above) < 0.5;
    own[SKY_UP] = isTop ? light[above * STORED + SKY_UP] : Math.min(up, own[SKY_UP]);
    own[SUN] = sun;
    faceOutwards(at, isTop ? light[above * STORED + SKY_SIDE] : 0, SKY_SIDE, SKY_X, SKY_Z, 0.5);
    faceOutwards(at, isTop ? light[above * STORED + SUN_SCATTER] : 0, SUN_SCATTER, SUN_SCATTER_X, SUN_SCATTER_Z, 1);
    found.push(at);
    for (let i = 0; i < STORED; i++) found.push(light[at * STORED + i] + (own[i] - light[at * STORED + i]) * solid);
  }

  forEachColumn(area, columns, (column) => {
    for (let at = Math.max(column * layers, row); at < Math.min((column + 1) * layers, depths.length - row); at++) {
      // Beside a wall, a neighbour may be in another room.
      if (depths[at] > FAINT_DEPTH && !walls?.sides[at] && solidityOf(at) >= 0.05) lightSolid(at, solidityOf(at));
    }
  });
  for (let n = 0; n < found.length; n += 1 + STORED)
    for (let i = 0; i < STORED; i++) light[found[n] * STORED + i] = found[n + 1 + i];
}
