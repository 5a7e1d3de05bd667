/** Finds the faces of a level: which links between its cells a wall crosses. */
import { HEADROOM_METRES } from '../../scene/roles/scale.ts';
import { FLOOR_LIFT, type Caster, type Place } from './caster.ts';
import { stridesOf } from './faces.ts';

/** No room is narrower, so a cell's centre in such a gap is inside a wall. */
const THICKEST_WALL_METRES = 0.7;

const moved = (place: Place, axis: number, by: number): number[] =>
  [0, 1, 2].map((i) => place[i] + (i === axis ? by : 0));

/** The ways out of the thin wall that a place is in, as distances and the places beyond. None if it is in none. */
function exitsOf(caster: Caster, column: number, place: Place, thickest: number): [number, Place][] {
  const { heights, cell } = caster.grid;
  const height = place[1] - heights[column];
  return [0, 1, 2].flatMap((axis) => {
    const ahead = caster.hit(column, place, moved(place, axis, thickest));
    if (!ahead) return [];
    // A slab may go on into the ground.
    const floor = axis === 1 ? { clear: height / thickest, outside: ahead.outside } : undefined;
    const behind = caster.hit(column, place, moved(place, axis, -thickest)) ?? floor;
    if (!behind || ahead.clear + behind.clear > 1 || (ahead.outside && behind.outside)) return [];
    return [ahead.clear, -behind.clear - 1e-9]
      .map((share) => share * thickest + (share < 0 ? -cell : cell) / 50)
      .map((by): [number, Place] => [axis === 1 && by < -height ? Infinity : Math.abs(by), moved(place, axis, by)]);
  });
}

/** Both faces of the link from a cell to the next along an axis, if a wall crosses it. */
function facesOf(caster: Caster, at: number, next: number, axis: number): number[] {
  const column = Math.floor(at / caster.grid.layers);
  const [a, b] = [caster.placeOf(at), caster.placeOf(next)];
  const first = caster.hit(column, a, b);
  const last = first && caster.hit(column, b, a);
  if (!last) return [];
  const share = (first.clear + 1 - last.clear) / 2;
  return [first, last].flatMap(({ normal, albedo }, end) => {
    const own = end ? next : at;
    const middle = caster.centreOf(own).map((centre, i) => a[i] + (b[i] - a[i]) * share - centre);
    return [own, axis * 2 + end, ...normal, ...albedo.slice(0, 3), ...middle];
  });
}

/** Also moves cells out of thin walls, and gives the ground the colour of a slab that lies on it. */
export function findFaces(caster: Caster): Float32Array {
  const { grid, spans } = caster;
  const { columns, layers, layerHeight, heights, groundAlbedo, codes, headroom } = grid;
  const strides = stridesOf(grid);
  const cells: number[] = [];
  for (let column = 0; column < columns ** 2; column++) {
    const [low, high] = [0, 1].map((end) => (spans[column * 2 + end] - heights[column]) / layerHeight);
    for (let layer = Math.max(0, Math.ceil(low)); layer < Math.min(layers, high); layer++)
      cells.push(column * layers + layer);
  }
  if (!cells.length) return new Float32Array(0);

  /** A bit for each side, as in `Walls.sides`. */
  const blocked = new Uint8Array(codes.length);
  const hasLink = (at: number, axis: number): boolean =>
    at >= 0 && (Math.floor(at / strides[axis]) + 1) % (axis === 1 ? layers : columns) > 0;
  const test = (at: number, axis: number): void => {
    if (!hasLink(at, axis)) return;
    const next = at + strides[axis];
    const met = +!!caster.meets(Math.floor(at / layers), caster.placeOf(at), caster.placeOf(next));
    blocked[at] = (blocked[at] & ~(1 << (axis * 2))) | (met << (axis * 2));
    blocked[next] = (blocked[next] & ~(2 << (axis * 2))) | (met << (axis * 2 + 1));
  };
  for (const at of cells) for (let axis = 0; axis < 3; axis++) test(at, axis);

  const thickest = Math.min((THICKEST_WALL_METRES / HEADROOM_METRES) * headroom, 2 * grid.cell);
  for (const at of cells) {
    if (!blocked[at]) continue;
    const column = Math.floor(at / layers);
    const exit = exitsOf(caster, column, caster.placeOf(at), thickest)
      .sort((a, b) => a[0] - b[0])
      .find(([distance, place]) => distance < Infinity && !exitsOf(caster, column, place, thickest).length);
    if (exit) caster.moved.set(at, exit[1]);
  }
  for (const at of caster.moved.keys())
    for (let axis = 0; axis < 3; axis++) for (const from of [at, at - strides[axis]]) test(from, axis);

  const faces: number[] = [];
  for (const at of cells) {
    for (let axis = 0; axis < 3; axis++)
      if (blocked[at] & (1 << (axis * 2))) faces.push(...facesOf(caster, at, at + strides[axis], axis));
    if (at % layers) continue;
    const place = caster.placeOf(at);
    const slab = caster.hit(at / layers, place, [
      place[0],
      heights[at / layers] - (FLOOR_LIFT * layerHeight) / 20,
      place[2],
    ]);
    if (slab) groundAlbedo.set(slab.albedo.slice(0, 3), (at / layers) * 3);
  }
  return Float32Array.from(faces);
}
