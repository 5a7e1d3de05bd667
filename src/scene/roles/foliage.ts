/** Tells foliage from wood within one material. */
import type { Geometry, Look } from '../../core/part.ts';
import type { Work } from '../../core/slices.ts';
import { eachIndex, eachItem } from '../../core/steps.ts';
import { cornersOf } from '../../core/weld.ts';
import { isBrown, isGreen, isVivid } from './colour.ts';
import { findingPieces } from './pieces.ts';
import { PROBES, Surface } from './surface.ts';
import { LEAST_SHEET, LEAST_SOLID_COVERAGE, MOST } from './traits.ts';

/** A photographed solid with less green than this is bark with moss on it. */
const MOST_MOSSY_GREEN = 0.35;
/** Volume over area to the power 1.5. A ball has 0.094, a cube 0.068, and a trunk five times its width 0.055. */
const LEAST_BLOB_COMPACTNESS = 0.06;
/** Bright colours are autumn leaves only if at least this share of the tree is dull, to be its wood. */
const LEAST_DULL_SHARE = 0.005;

/** What a triangle shows, as bits. */
const [CUT, GREEN, VIVID, UNBROWN] = [1, 2, 4, 8];

/** Sums over a connected piece, each weighted by area. */
class Piece {
  area = 0;
  drawn = 0;
  green = 0;
  grainy = 0;
  /** Its normals, and the volume that it encloses about its first corner. */
  x = 0;
  y = 0;
  z = 0;
  volume = 0;
  readonly origin: number[];

  constructor(corners: Float64Array) {
    this.origin = [corners[0], corners[1], corners[2]];
  }

  /** Adds the selected triangle, and returns what it shows. */
  add(surface: Surface, area: number): number {
    const { rgb, normal, corners } = surface;
    let [drawn, green, vivid, brown] = [0, 0, 0, 0];
    for (let i = 0; i < PROBES.length; i += 2) {
      if (!surface.isDrawn(PROBES[i], PROBES[i + 1])) continue;
      surface.readColour(PROBES[i], PROBES[i + 1]);
      drawn++;
      if (isBrown(rgb[0], rgb[1], rgb[2])) brown++;
      if (isGreen(rgb[0], rgb[1], rgb[2])) green++;
      else if (isVivid(rgb[0], rgb[1], rgb[2])) vivid++;
    }
    const probes = PROBES.length / 2;
    this.area += area;
    this.drawn += (area * drawn) / probes;
    this.green += (area * green) / probes;
    if (surface.isGrainy(1 / 3, 1 / 3)) this.grainy += area;
    this.x += normal[0];
    this.y += normal[1];
    this.z += normal[2];
    for (let axis = 0; axis < 3; axis++) this.volume += ((corners[axis] - this.origin[axis]) * normal[axis]) / 3;
    const colour = green > MOST * drawn ? GREEN : vivid > MOST * drawn ? VIVID : 0;
    return (drawn < probes ? CUT : 0) | colour | (brown < MOST * drawn ? UNBROWN : 0);
  }

  /** The signs that make one of its triangles foliage; undefined for a card or a blade, which is foliage throughout. */
  signs(autumn: boolean, hasWood: boolean): number | undefined {
    const { area } = this;
    if (Math.hypot(this.x, this.y, this.z) > LEAST_SHEET * area) return undefined;
    const solid = this.drawn > LEAST_SOLID_COVERAGE * area;
    if (solid && this.grainy > MOST * area && this.green && this.green < MOST_MOSSY_GREEN * area) return 0;
    const blob = !this.green && Math.abs(this.volume) > LEAST_BLOB_COMPACTNESS * area ** 1.5;
    return (solid ? 0 : CUT) | GREEN | (hasWood && autumn ? VIVID : 0) | (blob ? VIVID | UNBROWN : 0);
  }
}

/**
 * One value a vertex: 1 for foliage and 0 for wood. A vertex that has both about it takes the side with more area.
 * It needs no up axis and no units, and takes linear time.
 */
export function* findingFoliage(geometry: Geometry, look: Look): Work<Float32Array> {
  const corners = cornersOf(geometry);
  const { pieceOf } = yield* findingPieces(geometry.positions, corners);
  const surface = new Surface(geometry, look);
  const pieces: (Piece | undefined)[] = [];
  const areas = new Float32Array(surface.count);
  const shows = new Uint8Array(surface.count);
  let [soft, vivid, dull] = [0, 0, 0];
  yield* eachIndex(surface.count, (triangle) => {
    const area = (areas[triangle] = surface.select(triangle));
    if (!area) return;
    const shown = (shows[triangle] = (pieces[pieceOf[triangle]] ??= new Piece(surface.corners)).add(surface, area));
    if (shown & (CUT | GREEN)) soft += area;
    else if (shown & VIVID) vivid += area;
    else dull += area;
  });

  const hasWood = dull > LEAST_DULL_SHARE * (soft + vivid + dull);
  const signs: (number | undefined)[] = [];
  yield* eachItem(pieces, (piece) => signs.push(piece?.signs(vivid > soft, hasWood)));
  const balance = new Float32Array(Math.floor(geometry.positions.length / 3));
  yield* eachIndex(surface.count, (triangle) => {
    const telling = signs[pieceOf[triangle]];
    const vote = telling === undefined || telling & shows[triangle] ? areas[triangle] : -areas[triangle];
    for (let corner = 0; corner < 3; corner++) balance[corners[3 * triangle + corner]] += vote;
  });
  yield* eachItem(balance, (sum, vertex) => (balance[vertex] = +(sum > 0)));
  return balance;
}

/** A geometry's triangles of wood, and those of foliage. Each keeps all the vertices. */
export function* partingPlant(geometry: Geometry, look: Look): Work<[wood: Geometry, foliage: Geometry]> {
  const foliage = yield* findingFoliage(geometry, look);
  const corners = cornersOf(geometry);
  const sides = [0, 1].map(() => ({ indices: new Uint32Array(corners.length), length: 0 }));
  yield* eachIndex(Math.floor(corners.length / 3), (triangle) => {
    const at = 3 * triangle;
    const side = sides[+(foliage[corners[at]] + foliage[corners[at + 1]] + foliage[corners[at + 2]] > 1)];
    for (let i = 0; i < 3; i++) side.indices[side.length++] = corners[at + i];
  });
  const [wood, leaves] = sides.map(({ indices, length }) => ({ ...geometry, indices: indices.slice(0, length) }));
  return [wood, leaves];
}
