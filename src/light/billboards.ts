/**
 * Gives a far tree's billboard the body of a tree. A flat, upright card would hide none of the sky overhead, and its
 * shade would turn as it turns to the camera.
 */
import { mean } from '../core/maths.ts';
import type { Geometry } from '../core/part.ts';
import { remember } from '../core/remember.ts';
import { cornersOf } from '../core/weld.ts';
import { isBillboard } from '../scene/living/spots.ts';
import { fraction } from './grid.ts';
import type { Occluder } from './scene.ts';
import { Triangles } from './triangles.ts';

/** Anything lower is undergrowth, or one card of a crown. */
const LEAST_HEIGHT_METRES = 4.5;
/** A wider card is a backdrop. */
const MOST_WIDTH_TO_HEIGHT = 2;
/** A ring holds many. A card that stands alone is ivy on a wall. */
const LEAST_COUNT = 4;
/** The sine of the most that a card leans. */
const MOST_LEAN = 0.2;
/** Each triangle is cut this many times along a side. */
const CUTS = 14;
/** A picture says nothing of how deep its solid parts are. They are given an optical depth of 3. */
const MOST_COVERAGE = 0.95;

/** One instance's card, in the world. */
interface Card {
  /** Level, and along the card. */
  alongX: number;
  alongZ: number;
  /** The middle of its foot. */
  foot: [number, number, number];
  halfWidth: number;
  height: number;
}

/** The X and Z of the level direction in the selected triangle, if it is upright. */
function levelDirection(triangles: Triangles): [number, number] | undefined {
  const [x, y, z] = [triangles.shadowArea(1, 2), triangles.shadowArea(2, 0), triangles.shadowArea(0, 1)];
  const level = Math.hypot(x, z);
  return Math.abs(y) < MOST_LEAN * level ? [z / level, -x / level] : undefined;
}

function cardOf(triangles: Triangles, matrix: Float32Array, bounds: number[]): Card | undefined {
  const foot: Card['foot'] = [(bounds[0] + bounds[3]) / 2, bounds[1], (bounds[2] + bounds[5]) / 2];
  const { corners } = triangles;
  let [along, halfWidth]: [[number, number] | undefined, number] = [undefined, 0];
  for (let triangle = triangles.count - 1; triangle >= 0; triangle--) {
    triangles.select(triangle, matrix);
    along = levelDirection(triangles);
    if (!along) return undefined;
    for (let at = 0; at < 9; at += 3)
      halfWidth = Math.max(halfWidth, Math.hypot(corners[at] - foot[0], corners[at + 2] - foot[2]));
  }
  return along && { alongX: along[0], alongZ: along[1], foot, halfWidth, height: bounds[4] - bounds[1] };
}

/** A point of a triangle, as the weights of its last two corners. */
type Weights = number[];

/** The corners of the pieces of a triangle that is cut so many times along a side. */
const cutTriangle = (cuts: number): Weights[][] =>
  Array.from({ length: cuts ** 2 }, (_, i) => {
    const [s, t] = [i % cuts, Math.floor(i / cuts)];
    return [0, 1, 2].map((k) => [s + (k & 1), t + (k >> 1)].map((at) => (s + t < cuts ? at / cuts : 1 - at / cuts)));
  });

const CUT_TRIANGLE = cutTriangle(CUTS);
/** Where a piece's coverage is read. */
const SAMPLES = cutTriangle(6).map((corners) => [0, 1].map((i) => mean(corners.map((at) => at[i]))));

/** A small triangle of a card. Across runs from −1 to 1, and up from 0 to 1. */
interface Piece {
  corners: { across: number; up: number; uv: number[]; color: number[] }[];
  across: number;
  up: number;
  coverage: number;
}

function piecesOf(triangles: Triangles, matrix: Float32Array, card: Card): Piece[] {
  const { uvs, colors } = triangles.geometry;
  const vertices = cornersOf(triangles.geometry);
  const pieces: Piece[] = [];
  for (let triangle = 0; triangle < triangles.count; triangle++) {
    triangles.select(triangle, matrix);
    const [alongX, alongZ] = levelDirection(triangles)!;
    // Crossed cards show the same tree again.
    if (Math.abs(alongX * card.alongX + alongZ * card.alongZ) < 0.99) continue;
    const offset = (axis: number, [s, t]: Weights): number => triangles.position(axis, s, t) - card.foot[axis];
    const blended = (values: ArrayLike<number> | undefined, size: number, [s, t]: Weights): number[] =>
      Array.from({ length: values ? size : 0 }, (_, i) =>
        mean([1 - s - t, s, t].map((weight, k) => 3 * weight * values![size * vertices[3 * triangle + k] + i])),
      );
    for (const [a, b, c] of CUT_TRIANGLE) {
      const corners = [a, b, c].map((at) => ({
        across: (offset(0, at) * card.alongX + offset(2, at) * card.alongZ) / card.halfWidth,
        up: offset(1, at) / card.height,
        uv: blended(uvs, 2, at),
        color: blended(colors, 3, at),
      }));
      const coverages = SAMPLES.map(([s, t]) => {
        const [u, v] = [0, 1].map((i) => a[i] + s * (b[i] - a[i]) + t * (c[i] - a[i]));
        return triangles.coverage(u, v);
      });
      const [across, up] = [mean(corners.map((it) => it.across)), mean(corners.map((it) => it.up))];
      if (mean(coverages)) pieces.push({ corners, across, up, coverage: mean(coverages) });
    }
  }
  return pieces;
}

/**
 * A round crown, of radius and height 1, that has the card's picture when seen from the front. Each piece is copied as
 * often as its optical depth calls for, and the copies are spread from the crown's front to its back.
 */
function crownOf(pieces: readonly Piece[], slenderness: number): Geometry {
  const rowOf = ({ up }: Piece): number => Math.floor(up * CUTS);
  const radii: number[] = [];
  for (const piece of pieces) radii[rowOf(piece)] = Math.max(radii[rowOf(piece)] ?? 0, Math.abs(piece.across));
  const [positions, uvs, colors]: number[][] = [[], [], []];
  let [copies, wanted] = [0, 0];
  for (const piece of pieces) {
    const { across: x, up: y, corners, coverage } = piece;
    const halfDepth = Math.sqrt(radii[rowOf(piece)] ** 2 - x * x);
    // Of every three copies, one faces each way.
    for (wanted += (-3 * Math.log(1 - Math.min(coverage, MOST_COVERAGE))) / coverage; copies < wanted; copies++) {
      const z = halfDepth * (2 * fraction(copies * 0.618034) - 1);
      for (const { across, up, uv, color } of corners) {
        if (copies % 3 === 0) positions.push(across, up, z);
        else if (copies % 3 === 1) positions.push(x, up, z + across - x);
        else positions.push(across, y, z + slenderness * (up - y));
        uvs.push(...uv);
        colors.push(...color);
      }
    }
  }
  const filled = (values: number[]): Float32Array | undefined =>
    values.length ? Float32Array.from(values) : undefined;
  return { positions: Float32Array.from(positions), uvs: filled(uvs), colors: filled(colors) };
}

const crowns = new WeakMap<Geometry, Map<number, Geometry>>();

/** What stands in the light for one instance, whose box is `bounds`. Nothing if that is not a tree's billboard. */
export function bodyOf(
  { medium, geometry, look, transforms }: Occluder,
  matrix: Float32Array,
  bounds: number[],
  metresPerUnit: number,
): { geometry: Geometry; matrix: Float32Array } | undefined {
  if (medium !== 'foliage' || !isBillboard(geometry) || transforms.length < 16 * LEAST_COUNT) return undefined;
  if ((bounds[4] - bounds[1]) * metresPerUnit < LEAST_HEIGHT_METRES) return undefined;
  const triangles = new Triangles(geometry, look);
  const card = cardOf(triangles, matrix, bounds);
  if (!card || 2 * card.halfWidth > MOST_WIDTH_TO_HEIGHT * card.height) return undefined;
  const { halfWidth: radius, height, foot } = card;
  const slenderness = Math.round(height / radius);
  const known = remember(crowns, geometry, () => new Map<number, Geometry>());
  return {
    geometry: remember(known, slenderness, () => crownOf(piecesOf(triangles, matrix, card), slenderness)),
    matrix: Float32Array.of(radius, 0, 0, 0, 0, height, 0, 0, 0, 0, radius, 0, ...foot, 1),
  };
}
