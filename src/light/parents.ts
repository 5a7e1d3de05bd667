/** Which cell of the coarser level speaks for each cell of a finer one. */
import { clamp, firstX, firstZ, UNSEEN } from './grid.ts';
import type { Caster } from './walls/caster.ts';

/** Of the eight coarser cells about a place, given in their columns and as a height, the nearest that no wall hides. */
function nearestSeen(own: Caster, coarse: Caster, at: number, x: number, z: number): number {
  const { columns, layers, layerHeight, heights } = coarse.grid;
  const place = own.placeOf(at);
  const choices: [distance: number, cell: number][] = [];
  for (let corner = 0; corner < 8; corner++) {
    const i = clamp(Math.floor(x) + (corner & 1), 0, columns - 1);
    const j = clamp(Math.floor(z) + ((corner >> 1) & 1), 0, columns - 1);
    const y = (place[1] - heights[j * columns + i]) / layerHeight;
    const layer = clamp(Math.floor(y) + (corner >> 2), 0, layers - 1);
    choices.push([(i - x) ** 2 + (j - z) ** 2 + (layer - y) ** 2, (j * columns + i) * layers + layer]);
  }
  const column = Math.floor(at / own.grid.layers);
  const seen = choices.sort((a, b) => a[0] - b[0]).find(([, cell]) => !own.meets(column, place, coarse.placeOf(cell)));
  return seen?.[1] ?? UNSEEN;
}

/** Fills `outsideCells`. */
export function findParentCells(own: Caster, coarse?: Caster): void {
  const { grid } = own;
  const { cell, columns, layers, layerHeight, outsideCells, hasGround, sunk } = grid;
  if (!coarse)
    return hasGround.forEach((has, column) => outsideCells.fill(has, column * layers, (column + 1) * layers));
  const parent = coarse.grid;
  const [offsetX, offsetZ] = [firstX(grid) - firstX(parent), firstZ(grid) - firstZ(parent)];
  const nearest = (place: number): number => clamp(Math.round(place), 0, parent.columns - 1);
  for (let column = 0, at = 0; column < columns ** 2; column++) {
    const x = (offsetX + (column % columns) * cell) / parent.cell;
    const z = (offsetZ + Math.floor(column / columns) * cell) / parent.cell;
    const under = nearest(z) * parent.columns + nearest(x);
    // Levels may disagree on a hollow, but not on the top of the ground.
    const lift = parent.sunk[under] - sunk[column];
    const walled = own.topOfWalls(column) + 2 * parent.layerHeight - grid.heights[column];
    for (let layer = 0; layer < layers; layer++, at++) {
      const theirs = Math.round((layer * layerHeight + lift) / parent.layerHeight - 0.01);
      const holder = under * parent.layers + clamp(theirs, 0, parent.layers - 1);
      const hidden = layer * layerHeight < walled && own.meets(column, own.placeOf(at), coarse.placeOf(holder));
      outsideCells[at] = hidden ? nearestSeen(own, coarse, at, x, z) : holder;
    }
  }
}
