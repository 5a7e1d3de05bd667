/** Measures a part from a bounded sample of its triangles and texels, so that its size does not change the cost. */
import type { MeshPart } from '../../core/part.ts';
import { atOnce } from '../../core/slices.ts';
import { cornersOf } from '../../core/weld.ts';
import { isBrown, isGreen, isVivid, luminanceOf, saturationOf } from './colour.ts';
import { isNamedAsPlant, voteOfNames } from './names.ts';
import { findingPieces } from './pieces.ts';
import { waistOf } from './profile.ts';
import { isRole, type Role } from './role.ts';
import { Surface } from './surface.ts';

/** Some of a part's surface. Shares run from 0 to 1, and are NaN where there is nothing to share out. */
export interface Patch {
  /** Corners of the first instance's bounds in the world. */
  low: number[];
  high: number[];
  /** The longer horizontal side of those bounds, and the upright one. */
  width: number;
  height: number;
  /** Of the first instance, after alpha. */
  drawnArea: number;
  /** The mean height of what is drawn. */
  middle: number;
  /** Shares of what is drawn. */
  green: number;
  brown: number;
  luminance: number;
  saturation: number;
  /** Share of what is drawn whose texture has fine detail, as a photograph has and a palette has not. */
  grainy: number;
  /** Mean of the normal's vertical part, whatever its sign. */
  level: number;
  /** Share that lies square to the mesh's own axes, as made things do. Level faces count little: a cone has one too. */
  boxy: number;
}

/** What a sample of a part shows. Lengths are in the scene's units. */
export interface PartMeasure extends Patch {
  part: MeshPart;
  /** What its names suggest. */
  named: Role | undefined;
  /** One of its names is that of a plant or of a part of one, whichever name won. */
  namedAsPlant: boolean;
  instances: number;
  triangles: number;
  /** Least X and Z, then greatest, over all instances. */
  footprint: number[];
  /** Over all instances, before alpha. */
  area: number;
  /** Share of the area that alpha leaves standing. */
  coverage: number;
  /** The widths of its lowest and highest fifth. */
  footWidth: number;
  headWidth: number;
  /** Length of the mean normal: 1 for one plane, 0 for a closed surface or scattered cards. */
  planar: number;
  /** The same, taken piece by connected piece: near 1 for cards, near 0 for tubes and solids. */
  sheet: number;
  /** Connected pieces in one instance, estimated. */
  pieces: number;
  /** What is green or cut out, and so may be foliage; and the rest. */
  soft: Patch;
  hard: Patch;
  /** `hard` again, as what has the colours of autumn or blossom, and the rest. */
  vivid: Patch;
  dull: Patch;
  /** The triangles that reach its very bottom. */
  root: Patch;
  /** Its least width in its lower half. */
  waistWidth: number;
}

/** Enough to find a trunk that has a hundredth of a tree's triangles. */
const MOST_SAMPLES = 768;
/** Enough to give a texture's colours to about a twentieth, and a cut-out's coverage to a fiftieth. */
const [LEAST_TEXTURE_SAMPLES, LEAST_ALPHA_SAMPLES] = [128, 512];
/** A face within 10° of an axis is square to it. */
const SQUARE_COSINE = 0.985;
/** A floor is still boxy by this, and the flat underside of a crown no longer makes it so. */
const LEVEL_FACE_WEIGHT = 0.2;
/** The foot and the head of a part, as shares of its height. */
const END_SHARE = 1 / 5;
/** Even a fir's lowest boughs clear the ground by this share of its height. */
const ROOT_SHARE = 1 / 25;

/** Weighted sums over samples. */
class Tally {
  readonly low = [Infinity, Infinity, Infinity];
  readonly high = [-Infinity, -Infinity, -Infinity];
  weight = 0;
  height = 0;
  green = 0;
  brown = 0;
  luminance = 0;
  saturation = 0;
  grainy = 0;
  level = 0;
  boxy = 0;
  /** What `boxy` is a share of. */
  sides = 0;

  enclose(corners: Float64Array): void {
    for (let i = 0; i < corners.length; i++) {
      this.low[i % 3] = Math.min(this.low[i % 3], corners[i]);
      this.high[i % 3] = Math.max(this.high[i % 3], corners[i]);
    }
  }

  /** Adds a point whose colour has been read. */
  add(surface: Surface, s: number, t: number, area: number, square: boolean): void {
    const { rgb } = surface;
    this.enclose(surface.corners);
    this.weight += area;
    this.height += area * surface.position(1, s, t);
    this.luminance += area * luminanceOf(rgb[0], rgb[1], rgb[2]);
    this.saturation += area * saturationOf(rgb[0], rgb[1], rgb[2]);
    this.level += Math.abs(surface.normal[1]);
    if (isGreen(rgb[0], rgb[1], rgb[2])) this.green += area;
    if (isBrown(rgb[0], rgb[1], rgb[2])) this.brown += area;
    if (surface.isGrainy(s, t)) this.grainy += area;
    const side = Math.abs(surface.normal[1]) > SQUARE_COSINE * area ? LEVEL_FACE_WEIGHT * area : area;
    this.sides += side;
    if (square) this.boxy += side;
  }

  patch(trianglesPerSample: number): Patch {
    const { low, high, weight } = this;
    return {
      low,
      high,
      width: Math.max(high[0] - low[0], high[2] - low[2]),
      height: high[1] - low[1],
      drawnArea: weight * trianglesPerSample || 0,
      middle: this.height / weight,
      green: this.green / weight,
      brown: this.brown / weight,
      luminance: this.luminance / weight,
      saturation: this.saturation / weight,
      grainy: this.grainy / weight,
      level: this.level / weight,
      boxy: this.boxy / this.sides,
    };
  }
}

const NOTHING = /* @__PURE__ */ new Tally().patch(0);

function isSquare(normal: Float64Array, area: number, m: Float32Array): boolean {
  for (let at = 0; at < 12; at += 4) {
    const along = normal[0] * m[at] + normal[1] * m[at + 1] + normal[2] * m[at + 2];
    if (along ** 2 > (SQUARE_COSINE * area) ** 2 * (m[at] ** 2 + m[at + 1] ** 2 + m[at + 2] ** 2)) return true;
  }
  return false;
}

/** The longer horizontal side of the bounds of those XYZ points that lie between two heights. */
function widthBetween(points: number[], bottom: number, top: number): number {
  let [left, right, back, front] = [Infinity, -Infinity, Infinity, -Infinity];
  for (let at = 0; at < points.length; at += 3) {
    if (points[at + 1] < bottom || points[at + 1] > top) continue;
    left = Math.min(left, points[at]);
    right = Math.max(right, points[at]);
    back = Math.min(back, points[at + 2]);
    front = Math.max(front, points[at + 2]);
  }
  return Math.max(0, right - left, front - back);
}

/** From the first run of triangles, since a scattered sample does not hang together. */
function measurePieces(surface: Surface, planar: number): Pick<PartMeasure, 'sheet' | 'pieces'> {
  const run = Math.min(surface.count, MOST_SAMPLES);
  const positions = new Float32Array(9 * run);
  const faces = new Float64Array(4 * run);
  for (let triangle = 0; triangle < run; triangle++) {
    if (!(faces[4 * triangle + 3] = surface.select(triangle))) continue;
    positions.set(surface.corners, 9 * triangle);
    faces.set(surface.normal, 4 * triangle);
  }
  const { pieceOf, count } = atOnce(findingPieces(positions, cornersOf({ positions })));
  const sums = new Float64Array(4 * count);
  const sizes = new Uint32Array(count);
  for (let i = 0; i < faces.length; i++) sums[4 * pieceOf[i >> 2] + (i & 3)] += faces[i];
  for (const piece of pieceOf) sizes[piece]++;
  let [open, total] = [0, 0];
  for (let piece = 0, at = 0; piece < count; piece++, at += 4) {
    // A large piece that the run cut short would pass for a sheet: the whole mesh speaks for it.
    const cutShort = surface.count > run && sizes[piece] > run / 3;
    open += cutShort ? planar * sums[at + 3] : Math.hypot(sums[at], sums[at + 1], sums[at + 2]);
    total += sums[at + 3];
  }
  return { sheet: open / total, pieces: count > 1 ? (count * surface.count) / run : count };
}

/** Takes every instance to be shaped like the first. */
function footprintOf({ low, high }: Patch, m: Float32Array): number[] {
  const footprint = [low[0], low[2], high[0], high[2]];
  for (let at = 16; at < m.length; at += 16) {
    for (let side = 0; side < 2; side++) {
      const shift = m[at + 12 + 2 * side] - m[12 + 2 * side];
      footprint[side] = Math.min(footprint[side], low[2 * side] + shift);
      footprint[side + 2] = Math.max(footprint[side + 2], high[2 * side] + shift);
    }
  }
  return footprint;
}

export function measurePart(part: MeshPart): PartMeasure {
  const { geometry, look, transforms } = part;
  const surface = new Surface(geometry, look);
  const { count, corners, normal, rgb } = surface;
  const least = look.alphaMode === 'opaque' ? LEAST_TEXTURE_SAMPLES : LEAST_ALPHA_SAMPLES;
  const rounds = look.image ? Math.ceil(least / count) : 1;
  const samples = count && Math.min(count * rounds, MOST_SAMPLES);
  const [all, soft, hard, vivid, dull] = Array.from({ length: 5 }, () => new Tally());
  const facing = [0, 0, 0];
  const points: number[] = [];
  const drawn: { triangle: number; s: number; t: number; bottom: number }[] = [];
  let sampledArea = 0;
  for (let i = 0; i < samples; i++) {
    // Low-discrepancy offsets keep the stride out of step with the mesh's own pattern.
    const triangle = Math.floor(((i + ((i * 0.618034) % 1)) * count) / samples);
    const area = surface.select(triangle, transforms);
    if (!area) continue;
    sampledArea += area;
    all.enclose(corners);
    for (let k = 0; k < 9; k++) points.push(corners[k]);
    for (let axis = 0; axis < 3; axis++) facing[axis] += normal[axis];
    const reach = Math.sqrt(((i + 1) * 0.754878) % 1);
    const t = reach * (((i + 1) * 0.56984) % 1);
    const s = reach - t;
    if (!surface.isDrawn(s, t)) continue;
    surface.readColour(s, t);
    const square = isSquare(normal, area, transforms);
    drawn.push({ triangle, s, t, bottom: Math.min(corners[1], corners[4], corners[7]) });
    all.add(surface, s, t, area, square);
    if (isGreen(rgb[0], rgb[1], rgb[2]) || surface.isCut()) soft.add(surface, s, t, area, square);
    else {
      hard.add(surface, s, t, area, square);
      (isVivid(rgb[0], rgb[1], rgb[2]) ? vivid : dull).add(surface, s, t, area, square);
    }
  }

  const trianglesPerSample = count / samples || 0;
  const whole = all.patch(trianglesPerSample);
  const instances = transforms.length / 16;
  const planar = Math.hypot(...facing) / sampledArea;
  const end = END_SHARE * whole.height;
  const rootTop = whole.low[1] + ROOT_SHARE * whole.height;
  const root = new Tally();
  for (const { triangle, s, t, bottom } of drawn) {
    if (bottom > rootTop) continue;
    const area = surface.select(triangle, transforms);
    surface.readColour(s, t);
    root.add(surface, s, t, area, isSquare(normal, area, transforms));
  }
  const { sheet, pieces } = measurePieces(surface, planar);
  // Most parts are of one kind throughout, and a scene keeps the measures of tens of thousands.
  const patchOf = (tally: Tally): Patch =>
    !tally.weight ? NOTHING : tally.weight === all.weight ? whole : tally.patch(trianglesPerSample);
  // One literal, since an object built by spreading is many times slower to read.
  return {
    low: whole.low,
    high: whole.high,
    width: whole.width,
    height: whole.height,
    drawnArea: whole.drawnArea,
    middle: whole.middle,
    green: whole.green,
    brown: whole.brown,
    luminance: whole.luminance,
    saturation: whole.saturation,
    grainy: whole.grainy,
    level: whole.level,
    boxy: whole.boxy,
    part,
    named: isRole(look.declaredRole) ? look.declaredRole : voteOfNames(part),
    namedAsPlant: isNamedAsPlant(part),
    instances,
    triangles: count,
    footprint: footprintOf(whole, transforms),
    area: sampledArea * trianglesPerSample * instances,
    coverage: all.weight / sampledArea,
    footWidth: widthBetween(points, -Infinity, whole.low[1] + end),
    headWidth: widthBetween(points, whole.high[1] - end, Infinity),
    planar,
    sheet,
    pieces,
    soft: patchOf(soft),
    hard: patchOf(hard),
    vivid: patchOf(vivid),
    dull: patchOf(dull),
    root: patchOf(root),
    waistWidth: Math.min(waistOf(points, whole.low[1], whole.height), whole.width),
  };
}
