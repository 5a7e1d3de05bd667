/** Tells the scene's surveys where the real trees stand, whatever is drawn of them. */
import type { Placement } from '../../scene/placements.ts';
import type { Kind } from './kind.ts';
import { KIND, STRIDE, type Cell } from './plants.ts';
import { cellKey } from './scatter.ts';
import { unmoved } from './shape.ts';
import type { Surroundings } from './surroundings.ts';

/** Within the first, trees bear moss. Within the second, each is given to the light field. */
const [NEAR_METRES, WHOLE_METRES] = [72, 224];
/** Farther out, where the field's cells are far wider than a crown, one tree this many times as wide stands for its square. */
const WIDENING = 5;
const [NEAR, DISTANT] = [0, 1];

function speak({ speakers, parts }: Kind, transforms: readonly Float32Array[]): void {
  for (const { part, mesh, contribution } of speakers) {
    const { name, material, geometry } = part;
    const placement: Placement = {
      name,
      mesh,
      material,
      geometry,
      transforms: unmoved(),
      animated: false,
      decoration: false,
      visible: true,
      wasVisible: true,
      moves: false,
      declared: true,
    };
    const placed = transforms
      .map((own, group) => ({ ...placement, transforms: own, distant: group === DISTANT }))
      .filter((own) => own.transforms.length);
    // With none standing, its material must still be told from its shape.
    contribution.placements = placed.length && parts.includes(part) ? placed : [{ ...placement, decoration: true }];
    contribution.version++;
  }
}

/** For plants that are lit but block no light. */
export const contributeNothing = (kind: Kind): void => speak(kind, []);

/** It yields often, and changes what surveys see only at its end. */
export function* contributeTrees(all: readonly Surroundings[], kinds: readonly Kind[]): Generator<void, void> {
  const { cellMetres } = all[0].trees;
  const metresTo = ({ column, row }: Cell, { sharedAt: [x, z] }: Surroundings): number =>
    Math.hypot((column + 0.5) * cellMetres - x, (row + 0.5) * cellMetres - z);
  const found = new Map<number, Cell>();
  for (const { trees } of all)
    trees.forEachWithin(Infinity, (cell) => cell.plants.length && found.set(cellKey(cell.column, cell.row), cell));
  const cells = [...found.values()];
  // In an order that does not depend on the eye, so that the same trees are seen to be the same.
  cells.sort((a, b) => a.row - b.row || a.column - b.column);
  const lists = kinds.map(() => [0, 1].map(() => ({ values: new Float32Array(1024), length: 0 })));
  for (const [count, cell] of cells.entries()) {
    const { column, row, plants } = cell;
    const metres = Math.min(...all.map((around) => metresTo(cell, around)));
    const widening = metres > WHOLE_METRES ? WIDENING : 1;
    const first = Math.abs(7 * column + 13 * row) % widening ** 2;
    for (let at = first * STRIDE; at < plants.length; at += STRIDE * widening ** 2) {
      const list = lists[plants[at + KIND]][metres < NEAR_METRES ? NEAR : DISTANT];
      if (list.length === list.values.length) {
        const longer = new Float32Array(2 * list.length);
        longer.set(list.values);
        list.values = longer;
      }
      for (let i = 0; i < 16; i++)
        list.values[list.length++] = plants[at + i] * (i < 12 && i >> 2 !== 1 && i % 4 !== 1 ? widening : 1);
    }
    if (count % 64 === 63) yield;
  }
  kinds.forEach((kind, i) =>
    speak(
      kind,
      lists[i].map(({ values, length }) => values.subarray(0, length)),
    ),
  );
}
