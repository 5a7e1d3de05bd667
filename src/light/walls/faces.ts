/**
 * A wall is a barrier on the links between neighbouring cells, however thin it is. Each link that it
 * shuts has two faces, one for each of its cells, which follow each other in `Grid.faces`.
 */
import type { Area, Grid } from '../grid.ts';

/** Floats a face. */
export const FACE = 11;
/** The cell, and which of its sides: twice the axis (X, Y, Z), plus one for the negative way. */
export const CELL = 0;
export const SIDE = 1;
/** The wall's unit normal, towards the cell. */
export const NORMAL = 2;
export const ALBEDO = 5;
/** A point halfway through the wall, from the cell's centre. */
export const MIDDLE = 8;

/** From a cell to its neighbour along X, Y and Z. */
export const stridesOf = ({ columns, layers }: Grid): number[] => [layers, 1, columns * layers];

/** Visits the cells about one, and itself, with the steps to each. */
export function forEachNeighbour(
  { columns, layers }: Grid,
  at: number,
  visit: (next: number, x: number, y: number, z: number) => void,
): void {
  const [i, layer, j] = [Math.floor(at / layers) % columns, at % layers, Math.floor(at / layers / columns)];
  for (let z = j ? -1 : 0; z < Math.min(2, columns - j); z++)
    for (let x = i ? -1 : 0; x < Math.min(2, columns - i); x++)
      for (let y = layer ? -1 : 0; y < Math.min(2, layers - layer); y++)
        visit(at + (z * columns + x) * layers + y, x, y, z);
}

/** The faces of a grid, by cell. */
export class Walls {
  readonly faces: Float32Array;
  /** For each side of each cell, where its face starts in `faces`, plus one. It is 0 with no face. */
  readonly faceAt: Int32Array;
  /** For each cell, a bit for each side that has a face. */
  readonly sides: Uint8Array;
  /** For each column, how many layers lie under the highest wall in or beside it. */
  readonly gated: Uint8Array;
  /** All the cells that are in or beside a wall. */
  readonly area: Area;
  readonly #strides: number[];
  /** What `gate` gave for each of a cell's 27 neighbours, in sixths, plus one. */
  readonly #gates: Uint8Array;

  constructor(grid: Grid) {
    const { faces, columns, layers, codes } = grid;
    this.faces = faces;
    this.faceAt = new Int32Array(codes.length * 6);
    this.sides = new Uint8Array(codes.length);
    this.gated = new Uint8Array(columns ** 2);
    this.#strides = stridesOf(grid);
    this.#gates = new Uint8Array(codes.length * 27);
    const area = (this.area = { left: columns, right: 0, back: columns, front: 0, layers: 0 });
    for (let face = 0; face < faces.length; face += FACE) {
      const at = faces[face + CELL];
      this.faceAt[at * 6 + faces[face + SIDE]] = face + 1;
      this.sides[at] |= 1 << faces[face + SIDE];
      const [x, z] = [Math.floor(at / layers) % columns, Math.floor(at / layers / columns)];
      const top = Math.min(layers, (at % layers) + 3);
      area.layers = Math.max(area.layers, top);
      for (let j = Math.max(0, z - 1); j < Math.min(columns, z + 2); j++) {
        for (let i = Math.max(0, x - 1); i < Math.min(columns, x + 2); i++) {
          this.gated[j * columns + i] = Math.max(this.gated[j * columns + i], top);
          area.left = Math.min(area.left, i);
          area.right = Math.max(area.right, i + 1);
          area.back = Math.min(area.back, j);
          area.front = Math.max(area.front, j + 1);
        }
      }
    }
  }

  isShut(at: number, side: number): boolean {
    return (this.sides[at] & (1 << side)) > 0;
  }

  /** The share of light that passes between a cell and the one so many columns and layers from it. */
  gate(at: number, x: number, y: number, z: number): number {
    if (y * y > 1) return this.#passes(at, [x, y, z]);
    const key = at * 27 + 13 + x * 9 + y * 3 + z;
    return ((this.#gates[key] ||= 1 + Math.round(6 * this.#passes(at, [x, y, z]))) - 1) / 6;
  }

  /**
   * The mean over three ways round the corner. A way that is stopped twice has only dipped behind a slanting wall,
   * which the straight line does not, and is left out. One of the three always stays in front of a plane.
   */
  #passes(from: number, steps: number[]): number {
    let [sum, count] = [0, 0];
    for (let first = 0; first < 3; first++) {
      let [at, stopped] = [from, 0];
      for (let turn = 0; turn < 3; turn++) {
        const axis = (first + turn) % 3;
        for (let left = Math.abs(steps[axis]); left > 0; left--) {
          stopped += +this.isShut(at, axis * 2 + +(steps[axis] < 0));
          at += Math.sign(steps[axis]) * this.#strides[axis];
        }
      }
      if (stopped > 1) continue;
      sum += 1 - stopped;
      count++;
    }
    return count && sum / count;
  }
}
