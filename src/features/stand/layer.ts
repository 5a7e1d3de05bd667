/** The cells about the eye, in a window that wraps round, so that memory stays the same however far it travels. */
import type { Cell } from './plants.ts';

export class Layer {
  readonly cellMetres: number;
  /** Counts the cells that have been grown. */
  version = 0;
  readonly #grow: (column: number, row: number) => Cell;
  readonly #side: number;
  readonly #slots: (Cell | undefined)[];
  /** Columns and rows from the eye's cell, nearest first, and the least distance that each can have. */
  readonly #offsets: [column: number, row: number, metres: number][] = [];
  #column = NaN;
  #row = NaN;
  #next = 0;

  constructor(cellMetres: number, radiusMetres: number, grow: (column: number, row: number) => Cell) {
    this.cellMetres = cellMetres;
    this.#grow = grow;
    // One cell more than can be seen, so that each is grown before it is needed.
    const reach = Math.ceil(radiusMetres / cellMetres) + 1;
    this.#side = 2 * reach + 1;
    this.#slots = Array.from({ length: this.#side ** 2 });
    for (let row = -reach; row <= reach; row++) {
      for (let column = -reach; column <= reach; column++) {
        const metres = cellMetres * Math.hypot(Math.max(Math.abs(column) - 1, 0), Math.max(Math.abs(row) - 1, 0));
        if (metres < radiusMetres + cellMetres) this.#offsets.push([column, row, metres]);
      }
    }
    this.#offsets.sort((a, b) => a[2] - b[2] || Math.hypot(a[0], a[1]) - Math.hypot(b[0], b[1]));
  }

  /** Metres from the eye within which every cell has been grown. */
  get grownMetres(): number {
    return this.#offsets[this.#next]?.[2] ?? Infinity;
  }

  /** Grows what is missing, nearest first: all within `atOnceMetres`, and then more until `deadlineMs`. */
  follow(x: number, z: number, atOnceMetres: number, deadlineMs: number): void {
    const column = Math.floor(x / this.cellMetres);
    const row = Math.floor(z / this.cellMetres);
    if (column !== this.#column || row !== this.#row) [this.#column, this.#row, this.#next] = [column, row, 0];
    for (; this.#next < this.#offsets.length; this.#next++) {
      const offset = this.#offsets[this.#next];
      if (this.held(column + offset[0], row + offset[1])) continue;
      if (offset[2] > atOnceMetres && performance.now() > deadlineMs) return;
      this.#store(column + offset[0], row + offset[1]);
    }
  }

  /** Calls back for each grown cell that may lie within a distance of the eye, roughly nearest first. */
  forEachWithin(metres: number, visit: (cell: Cell) => void): void {
    const offsets = this.#offsets;
    for (let i = 0; i < offsets.length && offsets[i][2] <= metres; i++) {
      const cell = this.held(this.#column + offsets[i][0], this.#row + offsets[i][1]);
      if (cell) visit(cell);
    }
  }

  held(column: number, row: number): Cell | undefined {
    const cell = this.#slots[this.#slotOf(column, row)];
    return cell?.column === column && cell.row === row ? cell : undefined;
  }

  regrow(column: number, row: number): void {
    if (this.held(column, row)) this.#store(column, row);
  }

  #store(column: number, row: number): void {
    this.#slots[this.#slotOf(column, row)] = this.#grow(column, row);
    this.version++;
  }

  #slotOf(column: number, row: number): number {
    const side = this.#side;
    return (((row % side) + side) % side) * side + (((column % side) + side) % side);
  }
}
