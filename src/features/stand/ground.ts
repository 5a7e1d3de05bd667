/** Ground without end: square rings about each eye, each four times as coarse as the last, on lattices fixed to the world. */
import type { GroundOptions } from './options.ts';
import type { Shape } from './shape.ts';
import type { HeightAt } from './terrain.ts';

const COARSENING = 4;
/** Steps from the middle to the edge of each ring but the last, which runs on to the view's end. */
const HALF_STEPS = 64;
const STEPS_METRES = [1, 4, 16];
/** The middle must lie on the coarsest lattice. */
export const GROUND_SNAP_METRES = 16;

type Middle = readonly [x: number, z: number];

/** Positions are from the first middle. It yields after each row, so that the work can be spread over frames. */
export function* groundShape(
  heightAt: HeightAt,
  { tileMetres = 2, color }: GroundOptions,
  middles: readonly Middle[],
  radiusMetres: number,
): Generator<void, Shape> {
  const [[originX, originZ]] = middles;
  const halves: number[] = [];
  for (const [ring, step] of STEPS_METRES.entries()) {
    const needed = Math.ceil(radiusMetres / step);
    const last = needed <= HALF_STEPS || ring === STEPS_METRES.length - 1;
    halves.push(last ? needed : HALF_STEPS);
    if (last) break;
  }
  const vertexCount = middles.length * halves.reduce((sum, half) => sum + (2 * half + 1) ** 2, 0);
  const [positions, normals, uvs, colors] = [3, 3, 2, color ? 3 : 0].map(
    (size) => new Float32Array(size * vertexCount),
  );
  const indices = new Uint32Array(6 * vertexCount);
  let [first, indexCount] = [0, 0];

  /** Whether a point lies inside a ring's square about one of the first `count` middles. */
  const isInside = (ring: number, x: number, z: number, count = middles.length): boolean => {
    const reach = halves[ring] * STEPS_METRES[ring];
    for (let i = 0; i < count; i++)
      if (Math.max(Math.abs(x - middles[i][0]), Math.abs(z - middles[i][1])) < reach) return true;
    return false;
  };

  for (const [ring, index] of halves.flatMap((_, ring) => middles.map((_, index) => [ring, index]))) {
    const [half, step, [middleX, middleZ]] = [halves[ring], STEPS_METRES[ring], middles[index]];
    const side = 2 * half + 1;
    const heights = new Float32Array(side * side);
    const at = (i: number, j: number): number => heightAt(middleX + i * step, middleZ + j * step);
    for (let j = -half; j <= half; j++) {
      for (let i = -half; i <= half; i++) {
        // Along its rim a ring follows the next one's edges, so that no crack opens.
        const rim = ring + 1 < halves.length && !isInside(ring, middleX + i * step, middleZ + j * step);
        const [pastI, pastJ] = rim ? [(i + half) % COARSENING, (j + half) % COARSENING] : [0, 0];
        const share = (pastI + pastJ) / COARSENING;
        const before = at(i - pastI, j - pastJ);
        const after = share
          ? at(i - pastI + Math.sign(pastI) * COARSENING, j - pastJ + Math.sign(pastJ) * COARSENING)
          : before;
        heights[(j + half) * side + i + half] = before + share * (after - before);
      }
      yield;
    }
    for (let row = 0; row < side; row++) {
      for (let column = 0; column < side; column++) {
        const [own, i, j] = [row * side + column, column - half, row - half];
        const slope = (place: number, stride: number): number => {
          const [back, ahead] = [+(place > 0), +(place < side - 1)];
          return (heights[own - back * stride] - heights[own + ahead * stride]) / ((back + ahead) * step) || 0;
        };
        const [slopeX, slopeZ, vertex] = [slope(column, 1), slope(row, side), first + own];
        const unit = 1 / Math.sqrt(1 + slopeX * slopeX + slopeZ * slopeZ);
        const [x, z] = [middleX + i * step, middleZ + j * step];
        positions.set([x - originX, Number.isFinite(heights[own]) ? heights[own] : 0, z - originZ], 3 * vertex);
        normals.set([slopeX * unit, unit, slopeZ * unit], 3 * vertex);
        uvs[2 * vertex] = ((originX % tileMetres) + x - originX) / tileMetres;
        uvs[2 * vertex + 1] = ((originZ % tileMetres) + z - originZ) / tileMetres;
        if (color) colors.set(color(x, z), 3 * vertex);

        const [cellX, cellZ] = [x + step / 2, z + step / 2];
        const inHole = (ring > 0 && isInside(ring - 1, cellX, cellZ)) || isInside(ring, cellX, cellZ, index);
        const whole = Number.isFinite(heights[own] + heights[own + 1] + heights[own + side] + heights[own + side + 1]);
        if (inHole || i === half || !whole) continue;
        indices.set([vertex, vertex + side, vertex + 1, vertex + 1, vertex + side, vertex + side + 1], indexCount);
        indexCount += 6;
      }
      yield;
    }
    first += side * side;
  }
  const attributes = {
    position: { size: 3, values: positions },
    normal: { size: 3, values: normals },
    uv: { size: 2, values: uvs },
    ...(color && { color: { size: 3, values: colors } }),
  };
  return { attributes, indices: indices.subarray(0, indexCount) };
}
