/** A rough height map of the ground, to tell undergrowth from crowns and a walker from a bird. */
import { extent, triangleCount } from '../core/bounds.ts';
import { isSameList } from '../core/lists.ts';
import { rasteriseTriangle } from '../core/raster.ts';
import type { Work } from '../core/slices.ts';
import { eachIndex } from '../core/steps.ts';
import { eachInstance } from './living/spots.ts';
import type { SurveyedMaterial } from './materials.ts';
import { isUsable, type Placement } from './placements.ts';
import { isPlant } from './roles/classify.ts';

const COLUMNS = 256;
/** The map's corner moves in steps of this share of its width, so that planting a tree seldom draws it again. */
const CORNER_STEP = 1 / 8;

/** The X and Z of the first column, and the distance between columns. */
type Lattice = [number, number, number];

/** Least XYZ, then greatest. */
function* growBox(box: number[], { geometry, transforms }: Placement): Work<number[]> {
  yield* eachInstance(transforms, (at) => {
    for (let axis = 0; axis < 3; axis++) {
      box[axis] = Math.min(box[axis], extent(geometry, transforms, at, axis, -1));
      box[axis + 3] = Math.max(box[axis + 3], extent(geometry, transforms, at, axis, 1));
    }
  });
  return box;
}

const emptyBox = (): number[] => [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];

function latticeOver([left, , near, right, , far]: number[]): Lattice {
  const width = 2 ** Math.ceil(Math.log2(Math.max(right - left, far - near, 1e-6) / (1 - CORNER_STEP)));
  const snap = (at: number): number => Math.floor(at / (CORNER_STEP * width)) * CORNER_STEP * width;
  return [snap(left), snap(near), width / (COLUMNS - 1)];
}

/** Lowers `heights` to a placement's surface. Returns the sine of its steepest slope. */
function* draw(
  { geometry, transforms: m }: Placement,
  [left, near, spacing]: Lattice,
  heights: Float32Array,
): Work<number> {
  const { positions, indices } = geometry;
  const triangles = triangleCount(geometry);
  const c = new Float64Array(9);
  const lower = (column: number, s: number, t: number): void => {
    heights[column] = Math.min(heights[column], spacing * (c[1] + (c[4] - c[1]) * s + (c[7] - c[1]) * t));
  };
  const origin = [left, 0, near];
  let leastCosine = 1;
  yield* eachIndex((triangles * m.length) / 16, (index) => {
    const at = 16 * Math.floor(index / triangles);
    for (let corner = 0; corner < 3; corner++) {
      const from = 3 * (indices?.[3 * (index % triangles) + corner] ?? 3 * (index % triangles) + corner);
      for (let a = 0; a < 3; a++) {
        const turned =
          m[at + a] * positions[from] + m[at + 4 + a] * positions[from + 1] + m[at + 8 + a] * positions[from + 2];
        c[3 * corner + a] = (turned + m[at + 12 + a] - origin[a]) / spacing;
      }
    }
    rasteriseTriangle(c[0], c[2], c[3], c[5], c[6], c[8], COLUMNS, COLUMNS, lower);
    const across = (i: number, j: number): number =>
      (c[3 + i] - c[i]) * (c[6 + j] - c[j]) - (c[3 + j] - c[j]) * (c[6 + i] - c[i]);
    const area = Math.hypot(across(0, 1), across(1, 2), across(2, 0));
    if (area) leastCosine = Math.min(leastCosine, Math.abs(across(2, 0)) / area);
  });
  return Math.sqrt(1 - leastCosine ** 2);
}

export class Ground {
  /** For ground with nothing under it, the sine of its steepest slope: a higher sun leaves none of it in shade. */
  steepest: ReadonlyMap<object, number> = new Map();
  /** Goes up when the heights change. */
  version = 0;
  #heights: Float32Array | undefined;
  #lattice: Lattice = [0, 0, 1];
  #slopes = new Map<Placement, number>();
  #floor = 0;
  #readFrom: readonly SurveyedMaterial[] | undefined;

  /** The lowest surface there. Where there is no ground, the lowest point of the scene. */
  heightAt(x: number, z: number): number {
    const lattice = this.#lattice;
    const column = Math.min(Math.max(Math.round((x - lattice[0]) / lattice[2]), 0), COLUMNS - 1);
    const row = Math.min(Math.max(Math.round((z - lattice[1]) / lattice[2]), 0), COLUMNS - 1);
    const height = this.#heights?.[row * COLUMNS + column] ?? Infinity;
    return height < Infinity ? height : this.#floor;
  }

  /** Whoever needs the ground calls this with each survey. Only the first call does any work. */
  *read(materials: readonly SurveyedMaterial[]): Work {
    if (materials === this.#readFrom) return;
    const [plants, land] = [emptyBox(), emptyBox()];
    const feet = new Map<Placement, number>();
    let [floor, lowestTop] = [Infinity, Infinity];
    for (const { role, placements } of materials) {
      for (const placement of role === 'sky' ? [] : placements) {
        if (!isUsable(placement) || placement.moves) continue;
        const box = yield* growBox(emptyBox(), placement);
        floor = Math.min(floor, box[1]);
        lowestTop = Math.min(lowestTop, box[4]);
        if (role === 'ground') feet.set(placement, box[1]);
        const whole = role === 'ground' ? land : isPlant(role) ? plants : [];
        whole.forEach((end, i) => (whole[i] = (i < 3 ? Math.min : Math.max)(end, box[i])));
      }
    }
    const lattice = latticeOver(plants[0] < Infinity ? plants : land);
    if (!isSameList([...feet.keys()], [...this.#slopes.keys()]) || (feet.size && !isSameList(lattice, this.#lattice))) {
      const heights = new Float32Array(COLUMNS * COLUMNS).fill(Infinity);
      const slopes = new Map<Placement, number>();
      for (const placement of feet.keys()) slopes.set(placement, yield* draw(placement, lattice, heights));
      [this.#heights, this.#lattice, this.#slopes] = [feet.size ? heights : undefined, lattice, slopes];
      this.version++;
    }
    this.#floor = floor < Infinity ? floor : 0;
    const steepest = new Map<object, number>();
    for (const [placement, slope] of this.#slopes) {
      const isLowest = feet.get(placement)! <= lowestTop;
      steepest.set(placement.mesh, Math.max(isLowest ? slope : 1, steepest.get(placement.mesh) ?? 0));
    }
    this.steepest = steepest;
    this.#readFrom = materials;
  }
}
