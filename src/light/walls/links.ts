/** Finds the faces of a level: which links between its cells a wall crosses, and how much of each it leaves open. */
import { HEADROOM_METRES } from '../../scene/roles/scale.ts';
import { FLOOR_LIFT, type Caster, type Hit, type Place } from './caster.ts';
import { stridesOf } from './faces.ts';

/** No room is narrower, so a cell's centre in such a gap is inside a wall. */
const THICKEST_WALL_METRES = 0.7;
/** How far from a link's middle, in cells, its four other ways pass. */
const ASIDE = 0.35;

const moved = (place: Place, axis: number, by: number): number[] =>
  [0, 1, 2].map((i) => place[i] + (i === axis ? by : 0));
const between = (a: Place, b: Place, share: number): number[] => [0, 1, 2].map((i) => a[i] + (b[i] - a[i]) * share);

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

/** Both faces of a link, if it has any. A straight way gives all or nothing, so at a wall's rim four more are tried. */
function facesOf(caster: Caster, at: number, next: number, axis: number, atRim: boolean): number[] {
  const { cell, layers, layerHeight, heights } = caster.grid;
  const column = Math.floor(at / layers);
  const [a, b] = [caster.placeOf(at), caster.placeOf(next)];
  let ends = [caster.hit(column, a, b), caster.hit(column, b, a)];
  let points = ends[0] && ends[1] && [between(a, b, ends[0].clear), between(b, a, ends[1].clear)];
  let [open, ways] = [+!points, 1];
  for (let corner = 0; atRim && corner < 4; corner++) {
    const via = between(a, b, 0.5);
    for (const bit of [1, 2]) {
      const across = (axis + bit) % 3;
      via[across] += (corner & bit ? ASIDE : -ASIDE) * (across === 1 ? layerHeight : cell);
    }
    if (via[1] < heights[column]) continue;
    const [first, last] = [caster.hit(column, a, via), caster.hit(column, b, via)];
    // Meeting one face from both ends, it has only dipped behind a wall that runs along the link.
    if (first && last && first.normal.reduce((sum, value, i) => sum + value * last.normal[i], 0) > 0.5) continue;
    ways++;
    if (!first && !last) open++;
    if (points || !(first ?? last)) continue;
    ends = [first ?? caster.hit(column, via, b), last ?? caster.hit(column, via, a)];
    if (ends[0] && ends[1]) points = Array(2).fill(first ? between(a, via, first.clear) : between(b, via, last!.clear));
  }
  if (!points) return [];
  const middle = between(points[0], points[1], 0.5);
  return [at, next].flatMap((own, end) => {
    const { normal, albedo } = ends[end] as Hit;
    const centre = caster.centreOf(own);
    return [own, axis * 2 + end, open / ways, ...normal, ...albedo.slice(0, 3), ...middle.map((v, i) => v - centre[i])];
  });
}

/** Also moves cells out of thin walls, and gives the ground the colour of a slab that lies on it. */
export function findFaces(caster: Caster, headroom: number): Float32Array {
  const { grid, spans } = caster;
  const { columns, layers, layerHeight, heights, groundAlbedo, codes } = grid;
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
    // Inside a thin wall, both ways along some axis are blocked.
    if (!((blocked[at] | (at % layers ? 0 : 8)) & (blocked[at] << 1) & 0b101010)) continue;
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
    for (let axis = 0; axis < 3; axis++) {
      const bit = 1 << (axis * 2);
      const [first, second] = [strides[(axis + 1) % 3], strides[(axis + 2) % 3]];
      const differs = (other: number): boolean => !!((blocked[at] ^ (blocked[other] ?? blocked[at])) & bit);
      const atRim = differs(at + first) || differs(at - first) || differs(at + second) || differs(at - second);
      if ((atRim || blocked[at] & bit) && hasLink(at, axis))
        faces.push(...facesOf(caster, at, at + strides[axis], axis, atRim));
    }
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
