/** Finds the small polygon that holds all that a card's texture draws. */
import type { Look } from '../../core/part.ts';
import { texelAt } from '../../core/texels.ts';
import { cutoffOf } from './raster.ts';

export type Corner = readonly [u: number, v: number];

/** Texels of the reduced image that are kept around the drawn ones, for its lost detail and for filtering. */
const MARGIN = 1.5;
/** Two more triangles must save this share of a card's pixels. */
const WORTH_TWO_CORNERS = 0.22;

const turn = (o: Corner, a: Corner, b: Corner): number => (a[0] - o[0]) * (b[1] - o[1]) - (a[1] - o[1]) * (b[0] - o[0]);

export const areaOf = (corners: readonly Corner[]): number =>
  corners.reduce((sum, corner, i) => sum + turn(corners[0], corner, corners[(i + 1) % corners.length]), 0) / 2;

/** Anticlockwise. Andrew 1979. */
function hullOf(points: Corner[]): Corner[] {
  const half = (sorted: Corner[]): Corner[] => {
    const chain: Corner[] = [];
    for (const point of sorted) {
      while (chain.length > 1 && turn(chain.at(-2)!, chain.at(-1)!, point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...half(sorted), ...half(sorted.toReversed())];
}

/** Takes out the edge whose neighbours, run on to meet, add least area. Nothing if all would meet outside the card. */
function dropEdge(corners: Corner[], inside: (corner: Corner) => boolean): Corner[] | undefined {
  let best: Corner[] | undefined;
  let least = Infinity;
  corners.forEach((b, i) => {
    const [a, c, d] = [corners.length - 1, 1, 2].map((step) => corners[(i + step) % corners.length]);
    const along = turn(a, c, d) / ((b[0] - a[0]) * (d[1] - c[1]) - (b[1] - a[1]) * (d[0] - c[0]));
    const meeting: Corner = [a[0] + along * (b[0] - a[0]), a[1] + along * (b[1] - a[1])];
    const added = turn(b, meeting, c);
    if (!(along >= 1 && added < least && inside(meeting))) return;
    least = added;
    best = corners.filter((corner) => corner !== c).map((corner) => (corner === b ? meeting : corner));
  });
  return best;
}

/** Outlines of at most four and at most six corners, within the UV rectangle from `low` to `high`. */
export function trimRectangle(look: Look, low: Corner, high: Corner): { coarse: Corner[]; fine: Corner[] } {
  const { width, height, data } = look.image!;
  const clamp = (u: number, v: number): Corner => [
    Math.min(Math.max(u, low[0]), high[0]),
    Math.min(Math.max(v, low[1]), high[1]),
  ];
  // Half the cutoff, because the reduced image has thinned fine twigs.
  const cutoff = cutoffOf(look) / 2;
  const points: Corner[] = [];
  for (let row = Math.floor(low[1] * height) + 0.5; row < high[1] * height; row++) {
    let [first, last] = [Infinity, -Infinity];
    for (let column = Math.floor(low[0] * width) + 0.5; column < high[0] * width; column++) {
      if (data[texelAt(look.image!, column / width, row / height) + 3] < cutoff) continue;
      [first, last] = [Math.min(first, column), column];
    }
    for (const edge of first <= last ? [row - MARGIN, row + MARGIN] : [])
      points.push(clamp((first - MARGIN) / width, edge / height), clamp((last + MARGIN) / width, edge / height));
  }
  if (!points.length) return { coarse: [], fine: [] };

  const [us, vs] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, right, bottom, top] = [Math.min(...us), Math.max(...us), Math.min(...vs), Math.max(...vs)];
  const box: Corner[] = [
    [left, bottom],
    [right, bottom],
    [right, top],
    [left, top],
  ];
  const inside = ([u, v]: Corner): boolean => clamp(u, v).every((value, axis) => Math.abs(value - [u, v][axis]) < 1e-6);
  let [coarse, fine] = [box, box];
  for (
    let corners: Corner[] | undefined = hullOf(points);
    corners && corners.length >= 3;
    corners = dropEdge(corners, inside)
  ) {
    if (corners.length <= 6 && areaOf(corners) < areaOf(fine)) fine = corners;
    if (corners.length <= 4 && areaOf(corners) < areaOf(coarse)) coarse = corners;
  }
  return { coarse, fine: areaOf(fine) < (1 - WORTH_TWO_CORNERS) * areaOf(coarse) ? fine : coarse };
}
