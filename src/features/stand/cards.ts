/** A crown as separate cards, and the choice of the few that stand for the rest. After Cook, Halstead, Planck and Ryu 2007. */
import { remember } from '../../core/remember.ts';
import type { Work } from '../../core/slices.ts';
import { eachItem, sorted } from '../../core/steps.ts';
import { UnionFind } from '../../core/union-find.ts';
import { isCutOut } from './raster.ts';
import type { PlantPart } from './shape.ts';
import { trimRectangle, type Corner } from './trim.ts';

/** Triangles that hang together. */
export interface Card {
  indices: number[];
  centre: [number, number, number];
  /** The diagonal of its bounds. */
  size: number;
  /** Its own, and that of the cards that it stands for. */
  area: number;
  standsFor: number;
}

/** A vertex as a blend of three. */
export interface Blend {
  sources: readonly number[];
  weights: readonly number[];
}

export interface Outline {
  vertices: Blend[];
  indices: number[];
}

function measure(indices: number[], p: Float32Array): Card {
  const centre: Card['centre'] = [0, 0, 0];
  const [low, high] = [
    [Infinity, Infinity, Infinity],
    [-Infinity, -Infinity, -Infinity],
  ];
  let area = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [3 * indices[i], 3 * indices[i + 1], 3 * indices[i + 2]];
    let squared = 0;
    for (let k = 0; k < 3; k++) {
      const [m, n] = [(k + 1) % 3, (k + 2) % 3];
      squared += ((p[b + m] - p[a + m]) * (p[c + n] - p[a + n]) - (p[b + n] - p[a + n]) * (p[c + m] - p[a + m])) ** 2;
      centre[k] += (p[a + k] + p[b + k] + p[c + k]) / indices.length;
      low[k] = Math.min(low[k], p[a + k], p[b + k], p[c + k]);
      high[k] = Math.max(high[k], p[a + k], p[b + k], p[c + k]);
    }
    area += Math.sqrt(squared) / 2;
  }
  return { indices, centre, area, standsFor: area, size: Math.hypot(...high.map((value, k) => value - low[k])) };
}

/** `welded` gives for each vertex the first that is the same point of the same surface. */
export function* findCards({ geometry: { positions, indices } }: PlantPart, welded: Uint32Array): Work<Card[]> {
  const pieces = new UnionFind(welded.length).joinTriangles(indices);
  yield* eachItem(welded, (first, vertex) => pieces.join(first, vertex));
  const groups = new Map<number, number[]>();
  yield* eachItem(indices, (vertex) => remember(groups, pieces.find(vertex), () => []).push(vertex));
  const cards: Card[] = [];
  yield* eachItem([...groups.values()], (group) => cards.push(measure(group, positions)), 32);
  return cards.filter(({ area }) => area > 0);
}

/** Splits cards into `count` compact groups, and keeps one of each. */
export function* thinCards(cards: readonly Card[], count: number): Work<Card[]> {
  if (count >= cards.length) return [...cards];
  if (count > 1) {
    const spreads = [0, 1, 2].map((axis) => {
      const mean = cards.reduce((sum, { centre }) => sum + centre[axis], 0) / cards.length;
      return cards.reduce((sum, { centre }) => sum + (centre[axis] - mean) ** 2, 0);
    });
    const axis = spreads.indexOf(Math.max(...spreads));
    const row = yield* sorted(cards, (a, b) => a.centre[axis] - b.centre[axis]);
    yield;
    const half = count >> 1;
    const split = Math.round((cards.length * half) / count);
    return [...(yield* thinCards(row.slice(0, split), half)), ...(yield* thinCards(row.slice(split), count - half))];
  }
  const standsFor = cards.reduce((sum, card) => sum + card.standsFor, 0);
  const middle = [0, 1, 2].map(
    (k) => cards.reduce((sum, card) => sum + card.centre[k] * card.standsFor, 0) / standsFor,
  );
  const away = ({ centre }: Card): number => centre.reduce((sum, value, k) => sum + (value - middle[k]) ** 2, 0);
  return [{ ...cards.reduce((best, card) => (away(card) < away(best) ? card : best)), standsFor }];
}

export function wholeOutline(indices: ArrayLike<number>): Outline {
  const numbers = new Map<number, number>();
  const renumbered = Array.from(indices, (vertex) => remember(numbers, vertex, () => numbers.size));
  const vertices = [...numbers.keys()].map((vertex) => ({ sources: [vertex, vertex, vertex], weights: [1, 0, 0] }));
  return { vertices, indices: renumbered };
}

/** Cuts the clear margins off a part's cards. Only a flat parallelogram with an upright rectangle of texture is cut. */
export function cardTrimmer({ geometry: { positions, uvs }, look }: PlantPart): (card: Card, fine: boolean) => Outline {
  const known = new Map<string, ReturnType<typeof trimRectangle>>();
  return ({ indices, size }, fine) => {
    if (!uvs || !isCutOut(look) || indices.length !== 6) return wholeOutline(indices);
    const [a, b, c] = indices.slice(0, 3).map((vertex): Corner => [uvs[2 * vertex], uvs[2 * vertex + 1]]);
    const turn = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    const weightsAt = ([u, v]: Corner): number[] => {
      const s = ((u - a[0]) * (c[1] - a[1]) - (v - a[1]) * (c[0] - a[0])) / turn;
      const t = ((v - a[1]) * (b[0] - a[0]) - (u - a[0]) * (b[1] - a[1])) / turn;
      return [1 - s - t, s, t];
    };
    const [low, high] = [Math.min, Math.max].map((pick): Corner => [pick(a[0], b[0], c[0]), pick(a[1], b[1], c[1])]);
    const atCorners = new Set<number>();
    const regular = indices.every((vertex) => {
      const uv: Corner = [uvs[2 * vertex], uvs[2 * vertex + 1]];
      const weights = weightsAt(uv);
      const off = (k: number): number =>
        positions[3 * vertex + k] - weights.reduce((sum, weight, i) => sum + weight * positions[3 * indices[i] + k], 0);
      atCorners.add(+(uv[0] === low[0]) + 2 * +(uv[1] === low[1]));
      return (
        uv.every((value, k) => value === low[k] || value === high[k]) &&
        Math.hypot(off(0), off(1), off(2)) < 0.01 * size
      );
    });
    if (!regular || atCorners.size < 4 || Math.max(high[0] - low[0], high[1] - low[1]) > 1.01)
      return wholeOutline(indices);

    const corners = remember(known, `${low} ${high}`, () => trimRectangle(look, low, high))[fine ? 'fine' : 'coarse'];
    const sources = indices.slice(0, 3);
    return {
      vertices: (turn > 0 ? corners : corners.toReversed()).map((corner) => ({ sources, weights: weightsAt(corner) })),
      indices: corners.slice(2).flatMap((_, i) => [0, i + 1, i + 2]),
    };
  };
}
