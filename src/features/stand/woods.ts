/** A stand's trees and ground cover as data: streamed, queried, added to and felled, with nothing drawn. */
import { remember } from '../../core/remember.ts';
import { Layer } from './layer.ts';
import type { Spot } from './options.ts';
import { Cell, FLOOR_REACH, KIND, lengthAt, RADIUS, SITE, STRIDE, TOP, X, Y, Z } from './plants.ts';
import { cellKey, Scatter, type Habit, type Shelter } from './scatter.ts';
import { bilinear, type HeightAt } from './terrain.ts';

export interface PlantedTree {
  /** The same on every machine that has the same options and has added the same trees in the same order. */
  id: string;
  /** Its place in the option `trees`. */
  kind: number;
  /** Its foot. */
  x: number;
  y: number;
  z: number;
  yaw: number;
  scale: number;
  height: number;
  /** Of its trunk, near the foot. 0 if it has none. */
  radius: number;
}

const [TREE_CELL_METRES, COVER_CELL_METRES] = [32, 8];
/** Points along a cell's side at which its floor is measured, and how far the terrain may dip between them. */
const [FLOOR_SAMPLES, FLOOR_DIP_METRES] = [5, 0.75];
/** A crown shades a point through this cone, as a tangent, and this is its optical depth straight through. */
const [SKY_CONE, CROWN_DEPTH] = [0.25, 1.2];
const LIGHT_SAMPLES = 3;
/** Trees farther than this from a cover cell do not shade it. */
const SHELTER_METRES = 20;
const SHELTERS_KEPT = 64;

/** The cells that are kept about one eye. */
export interface CellWindow {
  trees: Layer;
  cover: Layer;
  close(): void;
}

export class Woods {
  readonly heightAt: HeightAt;
  readonly treeScatter: Scatter;
  readonly coverScatter: Scatter;
  /** Counts the trees that were added or felled. */
  edits = 0;
  readonly #felled = new Map<number, Set<number>>();
  readonly #added = new Map<number, number[][]>();
  /** Cells as they were first grown, which felling does not change. */
  readonly #shelters = new Map<number, number[][]>();
  readonly #hasFloor: boolean;
  readonly #rangeMetres: { trees: number; cover: number };
  readonly #treeLayers = new Set<Layer>();

  constructor(settings: {
    trees: readonly Habit[];
    cover: readonly Habit[];
    heightAt: HeightAt;
    hasFloor: boolean;
    seed: number;
    viewMetres: number;
    coverMetres: number;
  }) {
    const { heightAt, seed } = settings;
    this.heightAt = heightAt;
    this.#hasFloor = settings.hasFloor;
    this.treeScatter = new Scatter(settings.trees, heightAt, seed, TREE_CELL_METRES, true);
    this.coverScatter = new Scatter(settings.cover, heightAt, seed, COVER_CELL_METRES, false);
    this.#rangeMetres = { trees: settings.viewMetres, cover: settings.coverMetres };
  }

  openWindow(): CellWindow {
    const trees = new Layer(TREE_CELL_METRES, this.#rangeMetres.trees, (column, row) => this.#growTrees(column, row));
    const scattered = this.coverScatter.habits.some(({ perHectare }) => perHectare);
    const cover = new Layer(COVER_CELL_METRES, this.#rangeMetres.cover, (column, row) => {
      const shelter = scattered ? this.#shelterOf(column, row) : undefined;
      return new Cell(column, row, this.coverScatter.grow(column, row, shelter));
    });
    this.#treeLayers.add(trees);
    return { trees, cover, close: () => void this.#treeLayers.delete(trees) };
  }

  /** Nearest first. */
  treesNear(x: number, z: number, metres: number): PlantedTree[] {
    const found: PlantedTree[] = [];
    const scatter = this.treeScatter;
    const gap = (tree: PlantedTree): number => Math.hypot(tree.x - x, tree.z - z) - tree.radius;
    const reach = metres + TREE_CELL_METRES / 4;
    for (let row = scatter.indexOf(z - reach); row <= scatter.indexOf(z + reach); row++) {
      for (let column = scatter.indexOf(x - reach); column <= scatter.indexOf(x + reach); column++) {
        const { plants } = this.#treesAt(column, row);
        for (let at = 0; at < plants.length; at += STRIDE) {
          if (Math.hypot(plants[at + X] - x, plants[at + Z] - z) > metres + plants[at + RADIUS]) continue;
          const tree = this.#describe(column, row, plants.subarray(at));
          if (gap(tree) <= metres) found.push(tree);
        }
      }
    }
    return found.sort((a, b) => gap(a) - gap(b));
  }

  add(kind: number, spot: Spot): PlantedTree | undefined {
    const matrix = this.treeScatter.matrixAt(kind, spot);
    if (!matrix) return undefined;
    const plant = this.treeScatter.rowOf(kind, matrix);
    const [column, row] = [spot.x, spot.z].map((metres) => this.treeScatter.indexOf(metres));
    remember(this.#added, cellKey(column, row), () => []).push(plant);
    this.#edited(column, row);
    return this.#describe(column, row, Float32Array.from(plant));
  }

  /** False if no such tree stands. */
  fell(id: string): boolean {
    const [column, row, site] = /^(-?\d{1,5}):(-?\d{1,5}):(-?\d+)$/.exec(id)?.slice(1).map(Number) ?? [];
    if (site === undefined) return false;
    if (!this.#treesAt(column, row).plants.some((value, i) => i % STRIDE === SITE && value === site)) return false;
    remember(this.#felled, cellKey(column, row), () => new Set<number>()).add(site);
    this.#edited(column, row);
    return true;
  }

  /** The share of open sky that ground cover is scattered by. */
  lightAt(x: number, z: number): number {
    return this.#shelterOf(this.coverScatter.indexOf(x), this.coverScatter.indexOf(z)).lightAt(x, z);
  }

  #treesAt(column: number, row: number): Cell {
    for (const layer of this.#treeLayers) if (layer.held(column, row)) return layer.held(column, row)!;
    return this.#growTrees(column, row);
  }

  #edited(column: number, row: number): void {
    for (const layer of this.#treeLayers) layer.regrow(column, row);
    this.edits++;
  }

  #trunkRadius(plant: ArrayLike<number>): number {
    return this.treeScatter.habits[plant[KIND]].trunk.radius * lengthAt(plant, 0);
  }

  #describe(column: number, row: number, plant: Float32Array): PlantedTree {
    const [x, y, z] = [plant[X], plant[Y], plant[Z]];
    const [yaw, scale] = [Math.atan2(-plant[2], plant[0]), lengthAt(plant, 4)];
    const height = scale * this.treeScatter.habits[plant[KIND]].extent.top;
    return {
      id: `${column}:${row}:${plant[SITE]}`,
      kind: plant[KIND],
      x,
      y,
      z,
      yaw,
      scale,
      height,
      radius: this.#trunkRadius(plant),
    };
  }

  #growTrees(column: number, row: number): Cell {
    const key = cellKey(column, row);
    const felled = this.#felled.get(key);
    const plants = [...this.treeScatter.grow(column, row), ...(this.#added.get(key) ?? [])];
    const cell = new Cell(column, row, felled ? plants.filter((plant) => !felled.has(plant[SITE])) : plants);
    let floor = Infinity;
    for (let i = 0; this.#hasFloor && floor > -Infinity && i < FLOOR_SAMPLES ** 2; i++) {
      const [u, v] = [i % FLOOR_SAMPLES, Math.floor(i / FLOOR_SAMPLES)].map(
        (step) => 0.5 + FLOOR_REACH * ((2 * step) / (FLOOR_SAMPLES - 1) - 1),
      );
      floor = Math.min(floor, this.heightAt((column + u) * TREE_CELL_METRES, (row + v) * TREE_CELL_METRES));
    }
    if (Number.isFinite(floor)) cell.floor = floor - FLOOR_DIP_METRES;
    return cell;
  }

  /** From the trees' sizes, and not from the light field, which differs with the tier and the camera. */
  #shelterOf(column: number, row: number): Shelter {
    const [left, back] = [column * COVER_CELL_METRES, row * COVER_CELL_METRES];
    const [middleX, middleZ] = [left + COVER_CELL_METRES / 2, back + COVER_CELL_METRES / 2];
    const [scatter, reach] = [this.treeScatter, SHELTER_METRES + COVER_CELL_METRES / 2];
    if (this.#shelters.size > SHELTERS_KEPT) this.#shelters.clear();
    const trees: number[][] = [];
    for (let j = scatter.indexOf(middleZ - reach); j <= scatter.indexOf(middleZ + reach); j++)
      for (let i = scatter.indexOf(middleX - reach); i <= scatter.indexOf(middleX + reach); i++)
        for (const tree of remember(this.#shelters, cellKey(i, j), () => scatter.grow(i, j))) trees.push(tree);

    const step = COVER_CELL_METRES / (LIGHT_SAMPLES - 1);
    const lights = Array.from({ length: LIGHT_SAMPLES ** 2 }, (_, i) =>
      lightUnder(trees, left + (i % LIGHT_SAMPLES) * step, back + Math.floor(i / LIGHT_SAMPLES) * step),
    );
    const trunks = trees
      .filter((tree) => Math.max(Math.abs(tree[X] - middleX), Math.abs(tree[Z] - middleZ)) < COVER_CELL_METRES)
      .map((tree) => [tree[X], tree[Z], this.#trunkRadius(tree)]);
    return {
      lightAt: (x, z) => bilinear(lights, LIGHT_SAMPLES, (x - left) / step, (z - back) / step),
      isInTrunk: (x, z) => trunks.some(([a, b, radius]) => (a - x) * (a - x) + (b - z) * (b - z) < radius * radius),
    };
  }
}

/** Each crown's optical depth is spread over the ground from which it is seen high in the sky. */
function lightUnder(trees: readonly number[][], x: number, z: number): number {
  let depth = 0;
  for (const tree of trees) {
    const spread = Math.min(tree[RADIUS] + SKY_CONE * (tree[TOP] - tree[Y]), SHELTER_METRES);
    const near = 1 - ((tree[X] - x) * (tree[X] - x) + (tree[Z] - z) * (tree[Z] - z)) / (spread * spread);
    // The outermost twig overstates a crown, whose area is about a third of that circle's. The kernel's mean is a third too.
    if (near > 0) depth += (CROWN_DEPTH * near * near * tree[RADIUS] * tree[RADIUS]) / (spread * spread);
  }
  // The first terms of exp(depth).
  return 1 / (1 + depth * (1 + depth * (0.5 + depth / 6)));
}
