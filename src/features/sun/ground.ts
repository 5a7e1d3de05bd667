/** A rough height map of the ground, to tell undergrowth from crowns and a walker from a bird. */
import { Triangles } from '../../light/triangles.ts';
import type { SurveyedMaterial } from '../../scene/survey.ts';
import type { Placement } from '../../scene/placements.ts';
import { boundsOf } from '../../core/bounds.ts';
import type { Geometry } from '../../core/part.ts';

const COLUMNS = 256;

/** The least and the most that one instance reaches along a world axis. */
export function extent(geometry: Geometry, m: Float32Array, at: number, axis: number, side: 1 | -1): number {
  const { low, high } = boundsOf(geometry);
  let end = m[at + 12 + axis];
  for (let i = 0; i < 3; i++) end += m[at + 4 * i + axis] * (m[at + 4 * i + axis] * side > 0 ? high[i] : low[i]);
  return end;
}

function extentOfAll(placements: readonly Placement[], axis: number, side: 1 | -1): number {
  let end = -Infinity;
  for (const { geometry, transforms } of placements) {
    for (let at = 0; at < transforms.length; at += 16)
      end = Math.max(end, side * extent(geometry, transforms, at, axis, side));
  }
  return side * end;
}

export const isUsable = ({ fault, decoration, transforms }: Placement): boolean =>
  !fault && !decoration && transforms.length > 0;

export class Ground {
  /** For ground with nothing under it, the sine of its steepest slope: a higher sun leaves none of it in shade. */
  readonly steepest: Map<object, number> = new Map();
  readonly #heights = new Float32Array(COLUMNS * COLUMNS);
  #lattice = { firstI: 0, firstJ: 0, spacing: 1, size: COLUMNS };
  #read: Placement[] = [];
  #slopes = new Map<Placement, number>();
  #floor = 0;

  heightAt(x: number, z: number): number {
    const { firstI, firstJ, spacing } = this.#lattice;
    const column = Math.min(Math.max(Math.round((x - firstI) / spacing), 0), COLUMNS - 1);
    const row = Math.min(Math.max(Math.round((z - firstJ) / spacing), 0), COLUMNS - 1);
    const height = this.#heights[row * COLUMNS + column];
    return this.#read.length && height < Infinity ? height : this.#floor;
  }

  read(materials: readonly SurveyedMaterial[]): void {
    const of = (wanted: (role: string) => boolean): Placement[] =>
      materials.flatMap(({ role, placements }) => (wanted(role) ? placements.filter(isUsable) : []));
    const all = of((role) => role !== 'sky');
    const ground = of((role) => role === 'ground');
    const lowestTop = all.reduce((lowest, placement) => Math.min(lowest, extentOfAll([placement], 1, 1)), Infinity);
    this.#floor = all.length ? extentOfAll(all, 1, -1) : 0;
    if (ground.length !== this.#read.length || ground.some((placement, i) => placement !== this.#read[i])) {
      const plants = of((role) => role === 'leaf' || role === 'bark' || role === 'plant');
      this.#rasterise(materials, ground, plants.length ? plants : ground);
    }
    this.steepest.clear();
    for (const [placement, slope] of this.#slopes) {
      const lowest = extentOfAll([placement], 1, -1) <= lowestTop;
      this.steepest.set(placement.mesh, Math.max(lowest ? slope : 1, this.steepest.get(placement.mesh) ?? 0));
    }
  }

  /** The lowest surface in each column, over the land that `standing` covers. */
  #rasterise(materials: readonly SurveyedMaterial[], ground: Placement[], standing: Placement[]): void {
    const [firstI, firstJ] = [0, 2].map((axis) => extentOfAll(standing, axis, -1));
    const width = Math.max(extentOfAll(standing, 0, 1) - firstI, extentOfAll(standing, 2, 1) - firstJ, 1e-6);
    const lattice = (this.#lattice = { firstI, firstJ, spacing: width / (COLUMNS - 1), size: COLUMNS });
    const heights = this.#heights.fill(Infinity);
    this.#read = ground;
    this.#slopes = new Map();
    for (const placement of ground) {
      const { geometry, transforms, material } = placement;
      const triangles = new Triangles(geometry, materials.find((surveyed) => surveyed.material === material)!.look);
      const visit = (column: number, s: number, t: number): void => {
        heights[column] = Math.min(heights[column], triangles.position(1, s, t));
      };
      let leastCosine = 1;
      for (let at = 0; at < transforms.length; at += 16) {
        const matrix = transforms.subarray(at, at + 16);
        for (let triangle = 0; triangle < triangles.count; triangle++) {
          triangles.select(triangle, matrix);
          triangles.rasterise(0, 2, lattice, visit);
          const area = triangles.area();
          if (area) leastCosine = Math.min(leastCosine, Math.abs(triangles.shadowArea(0, 2)) / area);
        }
      }
      this.#slopes.set(placement, Math.sqrt(1 - leastCosine * leastCosine));
    }
  }
}
