/**
 * Carries scattered light through a level, as a flow: along each direction a cell takes in what leaves its three upwind
 * neighbours. That spreads a beam about as widely as the directions lie apart, so a few of them give smooth light, and a
 * window passes light in proportion to its area.
 *
 * Four numbers travel: the mean of R, G and B for the sky's light and for the sun's, and the red and blue of their sum.
 * The sky gives level ground an irradiance of π, and so does the sun when it faces it.
 */
import type { Point } from '../core/part.ts';
import { depthsAlong, forEachColumn, type Area } from './grid.ts';
import type { Level } from './level.ts';
import { FACE, NORMAL } from './walls/faces.ts';

/** Floats a cell: the four mean radiances, and then a vector each for sky and sun. Irradiance ÷ π is mean + vector · normal. */
export const SCATTER = 10;
export const SKY_LEAN = 4;
export const SUN_LEAN = 7;
/** Floats a cell in `Sources.cells`: four radiances, then the vector by which they lean towards the light. */
export const SOURCE = 8;

/** What each cell, each column's ground and each face of a wall sends out. */
export interface Sources {
  cells: Float32Array;
  ground: Float32Array;
  faces: Float32Array;
}

/** Towards the light, each with an equal share of the sphere. The rings hold 4, 8, 12 and so on, from each pole. */
export function flowDirections(rings: number): Point[] {
  const directions: Point[] = [];
  for (let ring = 1; ring <= rings; ring++) {
    const rise = 1 - ring ** 2 / (rings * (rings + 1));
    const run = Math.sqrt(1 - rise * rise);
    for (let i = 0.5; i < 4 * ring; i++) {
      const angle = (i * Math.PI) / (2 * ring);
      for (const y of [rise, -rise]) directions.push([run * Math.cos(angle), y, run * Math.sin(angle)]);
    }
  }
  return directions;
}

/** One direction's way through a level. */
class Stream {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** What its radiance adds to a cell's mean, and to its vector. */
  readonly share: number;
  readonly leanX: number;
  readonly leanY: number;
  readonly leanZ: number;
  /** Optical depth for each unit of length, by code. */
  readonly depths: Float32Array;
  /** What leaves the last row's cells, and a column more at each end. */
  readonly leaving: Float32Array;

  constructor([x, y, z]: Point, all: Point[], { grid }: Level) {
    const total = (axis: number): number => all.reduce((sum, towards) => sum + Math.max(0, towards[axis]), 0);
    [this.x, this.y, this.z] = [x, y, z];
    this.share = 1 / all.length;
    this.leanX = x / 2 / total(0);
    // Chosen so that the light on a level surface is exact.
    this.leanY = Math.max(y, 0) / total(1) - this.share;
    this.leanZ = z / 2 / total(2);
    this.depths = depthsAlong((1 - y * y) / grid.layerHeight ** 2, (y / grid.layerHeight) ** 2);
    this.leaving = new Float32Array((grid.columns + 2) * grid.layers * 4);
  }
}

export class Flow {
  readonly #level: Level;
  readonly #streams: Stream[];
  readonly #sum: Float32Array;
  /** Four floats: what comes in from above or below, and then what the walls of a cell send. */
  readonly #light = new Float32Array(4);
  readonly #weights = new Float32Array(3);

  constructor(level: Level, rings: number) {
    this.#level = level;
    this.#streams = flowDirections(rings).map((towards, _, all) => new Stream(towards, all, level));
    this.#sum = new Float32Array(level.scatter.length);
  }

  /** Replaces an area's `scatter`, and `faceLight`, with the light of `sources`. What they held stands for the light beyond it. */
  carry(area: Area, sources: Sources): void {
    const { grid, scatter, faceLight } = this.#level;
    const { columns, layers } = grid;
    const { left, right, back, front } = area;
    faceLight.fill(0);
    for (let quadrant = 0; quadrant < 4; quadrant++) {
      const [signX, signZ] = [quadrant & 1 ? 1 : -1, quadrant & 2 ? 1 : -1];
      const streams = this.#streams.filter(({ x, z }) => x * signX > 0 && z * signZ > 0);
      for (let row = 0; row < front - back; row++) {
        for (let place = 0; place < right - left; place++) {
          const i = signX > 0 ? right - 1 - place : left + place;
          const column = (signZ > 0 ? front - 1 - row : back + row) * columns + i;
          const own = (i + 1) * layers * 4;
          const beside = (i + 1 + signX) * layers * 4;
          for (const stream of streams) {
            for (let layer = 0; (!row || !place) && layer < area.layers; layer++) {
              if (!row) this.#enter(stream, column, layer, sources, stream.leaving, own + layer * 4);
              if (!place) this.#enter(stream, column, layer, sources, stream.leaving, beside + layer * 4);
            }
            this.#cross(stream, column, own, beside, area.layers, sources);
          }
        }
      }
    }
    forEachColumn(area, columns, (column) => {
      const solved = this.#sum.subarray(column * layers * SCATTER, (column * layers + area.layers) * SCATTER);
      scatter.set(solved, column * layers * SCATTER);
      solved.fill(0);
    });
  }

  /** The light that comes into a cell from beyond the area. Round the coarsest level, the ground runs on to the horizon. */
  #enter(
    { x, y, z }: Stream,
    column: number,
    layer: number,
    { ground }: Sources,
    target: Float32Array,
    to: number,
  ): void {
    const { grid, scatter, parent, known } = this.#level;
    if (!parent && !known[column]) {
      for (let i = 0; i < 4; i++) target[to + i] = y < 0 ? ground[column * 4 + i] : 0;
      return;
    }
    const at = (column * grid.layers + layer) * SCATTER;
    // Each hemisphere is taken as even, but for a lean to one side: exact over open ground.
    for (let i = 0, lean = at + SKY_LEAN; i < 2; i++, lean += 3) {
      const aside = (1.5 * (scatter[lean] * x + scatter[lean + 2] * z)) / (scatter[at + i] + 1e-9);
      target[to + i] = Math.max(0, scatter[at + i] + scatter[lean + 1] * Math.sign(y)) * Math.max(0, 1 + aside);
    }
    const scale = (target[to] + target[to + 1]) / (scatter[at] + scatter[at + 1] + 1e-9);
    target[to + 2] = scatter[at + 2] * scale;
    target[to + 3] = scatter[at + 3] * scale;
  }

  #cross(stream: Stream, column: number, own: number, beside: number, top: number, sources: Sources): void {
    const { grid, walls } = this.#level;
    const { cell, layers, layerHeight, codes, slopes, hasGround } = grid;
    const { x, y, z, share, leanX, leanY, leanZ, depths, leaving } = stream;
    const { cells, ground } = sources;
    const sum = this.#sum;
    const light = this.#light;
    const weights = this.#weights;
    // The layers follow the ground, so a slope tilts the direction.
    const rise = (y - x * slopes[column * 2] - z * slopes[column * 2 + 1]) / layerHeight;
    const length = 1 / ((Math.abs(x) + Math.abs(z)) / cell + Math.abs(rise));
    const gated = walls ? walls.gated[column] : 0;
    const fromGround = rise <= 0 && hasGround[column] > 0;
    if (fromGround) for (let i = 0; i < 4; i++) light[i] = ground[column * 4 + i];
    else this.#enter(stream, column, rise > 0 ? top - 1 : 0, sources, light, 0);
    let sky = light[0];
    let sun = light[1];
    let red = light[2];
    let blue = light[3];
    const freeX = (Math.abs(x) / cell) * length;
    const freeZ = (Math.abs(z) / cell) * length;
    for (let i = 0; i < top; i++) {
      const layer = rise > 0 ? top - 1 - i : i;
      const at = column * layers + layer;
      const fromX = beside + layer * 4;
      const fromZ = own + layer * 4;
      const walled = layer < gated && walls!.sides[at] > 0;
      if (i || !fromGround) {
        let alongX = freeX;
        let alongY = 1 - freeX - freeZ;
        let alongZ = freeZ;
        if (walled) {
          this.#meetWalls(at, sources, +(x < 0), +(rise <= 0), +(z < 0), alongX, alongZ);
          alongX = weights[0];
          alongY = weights[1];
          alongZ = weights[2];
        }
        sky = sky * alongY + leaving[fromX] * alongX + leaving[fromZ] * alongZ;
        sun = sun * alongY + leaving[fromX + 1] * alongX + leaving[fromZ + 1] * alongZ;
        red = red * alongY + leaving[fromX + 2] * alongX + leaving[fromZ + 2] * alongZ;
        blue = blue * alongY + leaving[fromX + 3] * alongX + leaving[fromZ + 3] * alongZ;
        if (walled) {
          sky += light[0];
          sun += light[1];
          red += light[2];
          blue += light[3];
        }
      }
      if (walled) this.#lightWalls(at, stream, sky, sun, red, blue);
      const to = at * SCATTER;
      sum[to] += sky * share;
      sum[to + 1] += sun * share;
      sum[to + 2] += red * share;
      sum[to + 3] += blue * share;
      sum[to + 4] += sky * leanX;
      sum[to + 5] += sky * leanY;
      sum[to + 6] += sky * leanZ;
      sum[to + 7] += sun * leanX;
      sum[to + 8] += sun * leanY;
      sum[to + 9] += sun * leanZ;
      if (codes[at]) {
        const depth = depths[codes[at]] * length;
        // The first terms of the exponential.
        const through = 1 / (1 + depth * (1 + depth * 0.5));
        const from = at * SOURCE;
        const emitted =
          (1 - through) * Math.max(0, 1 - cells[from + 4] * x - cells[from + 5] * y - cells[from + 6] * z);
        sky = sky * through + cells[from] * emitted;
        sun = sun * through + cells[from + 1] * emitted;
        red = red * through + cells[from + 2] * emitted;
        blue = blue * through + cells[from + 3] * emitted;
      }
      leaving[fromZ] = sky;
      leaving[fromZ + 1] = sun;
      leaving[fromZ + 2] = red;
      leaving[fromZ + 3] = blue;
    }
  }

  /** Where a wall stands upwind, its own light takes the place of the neighbour's. */
  #meetWalls(
    at: number,
    sources: Sources,
    west: number,
    below: number,
    north: number,
    alongX: number,
    alongZ: number,
  ): void {
    const { faceAt } = this.#level.walls!;
    const light = this.#light;
    light[0] = light[1] = light[2] = light[3] = 0;
    for (let axis = 0; axis < 3; axis++) {
      const weight = axis ? (axis > 1 ? alongZ : 1 - alongX - alongZ) : alongX;
      const face = faceAt[at * 6 + axis * 2 + (axis ? (axis > 1 ? north : below) : west)] - 1;
      this.#weights[axis] = face < 0 ? weight : 0;
      for (let i = 0; face >= 0 && i < 4; i++) light[i] += sources.faces[(face / FACE) * 4 + i] * weight;
    }
  }

  #lightWalls(at: number, { x, y, z }: Stream, sky: number, sun: number, red: number, blue: number): void {
    const { walls, faceLight } = this.#level;
    const { faceAt, faces } = walls!;
    for (let side = 0; side < 6; side++) {
      const face = faceAt[at * 6 + side] - 1;
      if (face < 0) continue;
      const cosine = Math.max(
        0,
        faces[face + NORMAL] * x + faces[face + NORMAL + 1] * y + faces[face + NORMAL + 2] * z,
      );
      const to = (face / FACE) * FACE_LIGHT;
      faceLight[to] += sky * cosine;
      faceLight[to + 1] += sun * cosine;
      faceLight[to + 2] += red * cosine;
      faceLight[to + 3] += blue * cosine;
      faceLight[to + 4] += cosine;
    }
  }
}

/** Floats a face in `faceLight`: the four radiances, each summed by its cosine, and the sum of those. */
export const FACE_LIGHT = 5;
