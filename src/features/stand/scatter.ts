/**
 * Where plants stand. A cell depends on the seed and its place alone. Hashes are whole numbers, and the rest is
 * arithmetic that IEEE 754 rounds exactly, with no sine or exponential, so every machine grows the same forest.
 */
import { remember } from '../../core/remember.ts';
import { cellRandom, vec3, type Vec3 } from '../../shading/gpu.ts';
import type { Spot } from './options.ts';
import { plantMatrix, plantRow, X, Z, type Body } from './plants.ts';
import type { HeightAt } from './terrain.ts';

/** How one kind is scattered. */
export interface Habit extends Body {
  perHectare: number;
  density?: (x: number, z: number) => number;
  scale: readonly [number, number];
  lean: number;
  sink: number;
  followSlope: number;
  light: readonly [number, number];
}

/** What ground cover asks of the trees over one cell. */
export interface Shelter {
  lightAt(x: number, z: number): number;
  isInTrunk(x: number, z: number): boolean;
}

/** No two trunks are nearer than this share of the mean spacing, and that leaves this share of sites. */
const [CLEARANCE, SURVIVORS] = [0.35, 0.945];
/** A kind thins out over this much light, beyond its own range. */
const LIGHT_EDGE = 0.08;
const SLOPE_METRES = 0.5;

export const cellKey = (column: number, row: number): number => column * 2 ** 20 + row;

export class Scatter {
  readonly cellMetres: number;
  readonly habits: readonly Habit[];
  readonly #heightAt: HeightAt;
  readonly #seed: number;
  /** Trunks keep apart; ground cover may touch. */
  readonly #spaced: boolean;
  /** Along a cell's side. */
  readonly #sites: number;
  readonly #listed = new Map<number, number[][]>();
  #spots = 0;

  constructor(habits: readonly Habit[], heightAt: HeightAt, seed: number, cellMetres: number, spaced: boolean) {
    this.habits = habits;
    this.cellMetres = cellMetres;
    this.#heightAt = heightAt;
    this.#seed = Math.imul(seed, 0x9e3779b1) + (spaced ? 0 : 8);
    this.#spaced = spaced;
    this.#sites = Math.ceil(Math.sqrt(habits.reduce((sum, habit) => sum + this.#perCell(habit), 0)));
  }

  /** Where a kind would stand at a spot. Nothing if the spot has no height and the terrain none there. */
  matrixAt(kind: number, { x, y, z, yaw, scale }: Spot): number[] | undefined {
    const habit = this.habits[kind];
    const foot = y ?? this.#heightAt(x, z) - habit.sink;
    if (!Number.isFinite(foot)) return undefined;
    const chance = this.#random(Math.round(16 * x), Math.round(16 * z), 3);
    const [cos, sin] = yaw === undefined ? turnOf(chance.x) : [Math.cos(yaw), Math.sin(yaw)];
    const [slopeX, slopeZ] = this.#slopeAt(habit, x, z);
    return plantMatrix(x, foot, z, scale ?? scaleOf(habit, chance.y), cos, sin, slopeX, slopeZ);
  }

  /** A plant that is not scattered. Its site is negative. */
  rowOf(kind: number, matrix: readonly number[]): number[] {
    return plantRow(matrix, this.habits[kind], kind, -++this.#spots);
  }

  /** Adds a plant that scattered ones make room for. */
  list(kind: number, matrix: readonly number[]): void {
    const key = cellKey(this.indexOf(matrix[X]), this.indexOf(matrix[Z]));
    remember(this.#listed, key, () => []).push(this.rowOf(kind, matrix));
  }

  indexOf(metres: number): number {
    return Math.floor(metres / this.cellMetres);
  }

  /** The rows of a cell's plants. */
  grow(column: number, row: number, shelter?: Shelter): number[][] {
    const plants = [...(this.#listed.get(cellKey(column, row)) ?? [])];
    const sites = this.#sites;
    if (!sites) return plants;
    const spacing = this.cellMetres / sites;
    const listed = this.#spaced && this.#listed.size ? this.#listedAround(column, row) : [];
    // One site more on each side, for the neighbours.
    const side = sites + 2;
    const chances = Array.from({ length: side * side }, (_, i) =>
      this.#random(column * sites + (i % side) - 1, row * sites + Math.floor(i / side) - 1, 0),
    );
    for (let site = 0; site < sites * sites; site++) {
      const [i, j] = [site % sites, Math.floor(site / sites)];
      const at = (j + 1) * side + i + 1;
      if (this.#spaced && isCrowded(chances, at, side)) continue;
      const [siteX, siteZ] = [column * sites + i, row * sites + j];
      const [x, z] = [(siteX + chances[at].x) * spacing, (siteZ + chances[at].y) * spacing];
      const pick = this.#random(siteX, siteZ, 1);
      const kind = this.#kindAt(x, z, pick.x * sites * sites, shelter);
      if (kind < 0 || shelter?.isInTrunk(x, z)) continue;
      if (
        listed.some(
          (other) => (other[X] - x) * (other[X] - x) + (other[Z] - z) * (other[Z] - z) < (spacing * spacing) / 2,
        )
      )
        continue;
      const habit = this.habits[kind];
      const y = this.#heightAt(x, z) - habit.sink;
      if (!Number.isFinite(y)) continue;
      const lean = this.#random(siteX, siteZ, 2);
      const [slopeX, slopeZ] = this.#slopeAt(habit, x, z);
      const [towardX, towardZ] = turnOf(lean.x).map((value) => value * lean.y * habit.lean);
      const matrix = plantMatrix(
        x,
        y,
        z,
        scaleOf(habit, pick.y),
        ...turnOf(pick.z),
        slopeX + towardX,
        slopeZ + towardZ,
      );
      plants.push(plantRow(matrix, habit, kind, site));
    }
    return plants;
  }

  #perCell({ perHectare }: Habit): number {
    return (perHectare * this.cellMetres * this.cellMetres) / 10_000 / (this.#spaced ? SURVIVORS : 1);
  }

  #random(x: number, z: number, stream: number): Vec3 {
    return cellRandom(vec3(x, z, this.#seed + stream));
  }

  #listedAround(column: number, row: number): number[][] {
    return [-1, 0, 1].flatMap((i) => [-1, 0, 1].flatMap((j) => this.#listed.get(cellKey(column + i, row + j)) ?? []));
  }

  /** Each kind owns a share of the sites, so that changing one's density moves no other. */
  #kindAt(x: number, z: number, ticket: number, shelter?: Shelter): number {
    for (let kind = 0; kind < this.habits.length; kind++) {
      const habit = this.habits[kind];
      const share = this.#perCell(habit);
      if (ticket >= share) {
        ticket -= share;
        continue;
      }
      const light = shelter?.lightAt(x, z) ?? habit.light[0];
      const suited = 1 - Math.max(habit.light[0] - light, light - habit.light[1], 0) / LIGHT_EDGE;
      return suited > 0 && ticket < share * suited * Math.min(habit.density?.(x, z) ?? 1, 1) ? kind : -1;
    }
    return -1;
  }

  #slopeAt({ followSlope, extent }: Habit, x: number, z: number): [number, number] {
    if (!followSlope) return [0, 0];
    const [heightAt, step] = [this.#heightAt, Math.max(SLOPE_METRES, extent.radius / 2)];
    const along = (dx: number, dz: number): number =>
      (followSlope * (heightAt(x - dx, z - dz) - heightAt(x + dx, z + dz))) / (2 * step) || 0;
    return [along(step, 0), along(0, step)];
  }
}

const scaleOf = ({ scale: [least, greatest] }: Habit, chance: number): number => least + (greatest - least) * chance;

/** A cosine and a sine, nearly evenly round the circle: a rational quarter turn, doubled twice. */
function turnOf(chance: number): [number, number] {
  const t = (2 * chance - 1) * 0.41421356;
  const [cos, sin] = [(1 - t * t) / (1 + t * t), (2 * t) / (1 + t * t)];
  const [halfCos, halfSin] = [cos * cos - sin * sin, 2 * cos * sin];
  return [halfCos * halfCos - halfSin * halfSin, 2 * halfCos * halfSin];
}

/** Of two sites that are too near, the one with the lower third number gives way. Matérn 1960. */
function isCrowded(chances: readonly Vec3[], at: number, side: number): boolean {
  for (let j = -1; j <= 1; j++) {
    for (let i = -1; i <= 1; i++) {
      const other = chances[at + j * side + i];
      const [dx, dz] = [i + other.x - chances[at].x, j + other.y - chances[at].y];
      if (other.z > chances[at].z && dx * dx + dz * dz < CLEARANCE * CLEARANCE) return true;
    }
  }
  return false;
}
