/**
 * Lays a tile on a limb. The limb's surface is cut into patches, three round it and one tile long, and each reads the
 * tile at its true size from a random place. So nothing repeats, and there is no seam: patches blend where they meet.
 */
import {
  abs,
  cross,
  dot,
  dpdx,
  dpdy,
  floor,
  fract,
  length,
  max,
  mix,
  inverseSqrt,
  step,
  saturate,
  sign,
  sqrt,
  vec2,
  vec3,
  vec4,
  type Vec2,
  type Vec3,
} from '../gpu.ts';
import { hashCell } from '../random.ts';
import type { Surface, Vertex } from '../stages.ts';

const SECTOR = 2.0943951; // radians: a third of a turn
/** Patches blend over this distance each side of an edge: further along the limb, so that furrows carry across. */
const BLEND_ACROSS = 0.025;
const BLEND_ALONG = 0.09;
/** Past this many metres a pixel, a blend cannot be told from a cut. */
const WIDEST_BLENDED_PIXEL = 0.02;

/** Turns the attributes of `src/features/bark/attributes.ts` into world metres. */
export function barkVertex(vertex: Vertex, barkSeed: number, barkMetresPerUnit: number): Vertex {
  const scales = vec3(length(vertex.axisX), length(vertex.axisY), length(vertex.axisZ)).mul(barkMetresPerUnit);
  const mainAxis = floor(vertex.attributeB.z / 2);
  const rolled = mainAxis < 0.5 ? scales : mainAxis < 1.5 ? scales.yzx : scales.zxy;
  const level = sqrt(rolled.y * rolled.z);
  const girth = mix(sqrt(level * rolled.x), level, vertex.attributeB.z - 2 * mainAxis);
  const along = dot(vertex.attributeA.zw, vec2(rolled.x, level));
  const seed = floor(hashCell(vec3(vertex.identity, barkSeed, 7)).x * 251);
  return {
    ...vertex,
    varyingA: vec4(vertex.attributeA.xy.mul(girth), vec2(along, seed)),
    varyingB: vec4(vertex.attributeB.xy, vertex.varyingB.zw),
  };
}

/** Where a pixel lies on its limb. */
export interface LimbPoint {
  /** Metres from the centre line, in the limb's cross-section. */
  offset: Vec2;
  /** Metres from the root. */
  along: number;
  /** A whole number for each tree. */
  seed: number;
  /** As in `Limbs`. */
  clearance: number;
  lean: number;
}

export function limbPoint(surface: Surface): LimbPoint {
  const a = surface.varyingA;
  return { offset: a.xy, along: a.z, seed: floor(a.w + 0.5), clearance: surface.varyingB.x, lean: surface.varyingB.y };
}

export interface BarkMapping {
  uv: Vec2;
  /** The same point as the nearest other patch reads it. */
  otherUv: Vec2;
  /** 1 on the edge between the two, and 0 where the other has no part. */
  overlap: number;
  uvPerPixelX: Vec2;
  uvPerPixelY: Vec2;
  /** Unit vectors round and along the limb. */
  tangent: Vec3;
  bitangent: Vec3;
  /** The smooth normal, turned towards the parent limb's near a joint. */
  normal: Vec3;
  metresPerPixel: number;
}

/** The unit direction on the surface in which a value grows, from its change to the next pixel in x and in y. */
export function surfaceDirection(change: Vec2, stepX: Vec3, stepY: Vec3, normal: Vec3): Vec3 {
  const rise = cross(stepY, normal).mul(change.x).add(cross(normal, stepX).mul(change.y));
  return rise.mul(sign(dot(cross(stepX, stepY), normal)) * inverseSqrt(dot(rise, rise) + 1e-36));
}

/** Where a strip of patches starts its rows, in tiles. A level edge would show as a ring round the trunk. */
function rowPhase(strip: number, across: number): number {
  return fract(strip * 0.618034) + 0.3 * abs(fract(across * 2.3) - 0.5);
}

/** A patch's shift into the tile. Successive rows and strips land far apart, as in Roberts' R2 sequence. */
function patchShift(strip: number, row: number): Vec2 {
  const start = fract(vec2(0.754878, 0.56984).mul(strip));
  return fract(start.add(vec2(0.381966, 0.707107).add(start.yx.mul(0.11)).mul(row)));
}

/** A direction's angle in sectors, from 0 to 3. It is within 0.01 radians of atan2, and far cheaper. */
function thirdsOfTurn(direction: Vec2): number {
  const slope = (abs(direction.y) - abs(direction.x)) / (abs(direction.y) + abs(direction.x) + 1e-9);
  const quarter = 0.375 + slope * (0.468735 - 0.093735 * slope * slope);
  const half = direction.x < 0 ? 1.5 - quarter : quarter;
  return direction.y < 0 ? 3 - half : half;
}

/** Bends the normal into the parent limb's over the last radius or so, as a branch collar does. */
function collarNormal(point: LimbPoint, round: Vec2, normal: Vec3, tangent: Vec3, bitangent: Vec3): Vec3 {
  const top = normal.mul(round.x).sub(tangent.mul(round.y));
  const parent = top.mul(point.lean).add(bitangent.mul(sqrt(saturate(1 - point.lean * point.lean))));
  const near = saturate(1 - point.clearance / 1.6);
  return mix(normal, parent, 0.85 * near * near);
}

/** `barkTileMetres.y` is negative for a tile that is stored top row first. */
export function barkMapping(
  surface: Surface,
  point: LimbPoint,
  barkTileMetres: Vec2,
  barkMetresPerUnit: number,
): BarkMapping {
  const position = surface.position.mul(barkMetresPerUnit);
  const stepX = surface.stepX.mul(barkMetresPerUnit);
  const stepY = surface.stepY.mul(barkMetresPerUnit);
  const offsetX = dpdx(point.offset);
  const offsetY = dpdy(point.offset);
  const radius = length(point.offset) + 1e-9;
  const outward = point.offset.div(radius);
  const turns = thirdsOfTurn(outward) + fract(point.seed * 0.754878);
  const angle = (fract(turns) - 0.5) * SECTOR;
  const acrossPerOffset = vec2(-outward.y, outward.x).add(outward.mul(angle));
  let place = vec2(angle * radius, point.along);
  let placeX = vec2(dot(offsetX, acrossPerOffset), dpdx(point.along));
  let placeY = vec2(dot(offsetY, acrossPerOffset), dpdy(point.along));

  // A cut end, a flat card or a smeared fork has no limb to follow, and takes a flat projection.
  const face = cross(stepX, stepY);
  const area = length(face);
  const mapped = abs(placeX.x * placeY.y - placeX.y * placeY.x);
  const isFlat = mapped < 0.22 * area || mapped > 5 * area;
  const facing = abs(face);
  const isEnd = abs(abs(offsetX.x * offsetY.y - offsetX.y * offsetY.x) - area) < 0.4 * area;
  const isLevel = facing.y > max(facing.x, facing.z);
  const isSideways = facing.x > facing.z;
  const flat = isEnd ? point.offset : isLevel ? position.xz : isSideways ? position.zy : position.xy;
  const flatX = isEnd ? offsetX : isLevel ? stepX.xz : isSideways ? stepX.zy : stepX.xy;
  const flatY = isEnd ? offsetY : isLevel ? stepY.xz : isSideways ? stepY.zy : stepY.xy;
  place = isFlat ? flat : place;
  placeX = isFlat ? flatX : placeX;
  placeY = isFlat ? flatY : placeY;
  const sector = isFlat || turns >= 3 ? 0 : floor(turns);

  // A sector wider than the tile is cut into strips, and each strip into rows.
  const perMetre = vec2(1).div(barkTileMetres);
  const tiles = place.mul(perMetre);
  const column = floor(tiles.x + 0.5);
  const strip = point.seed + 251 * (sector + 3 * column);
  const rise = tiles.y + rowPhase(strip, tiles.x);
  const within = vec3(tiles.x - column, fract(rise) - 0.5, isFlat ? 0 : fract(turns) - 0.5);
  const sizes = vec3(
    barkTileMetres.x / BLEND_ACROSS,
    abs(barkTileMetres.y) / BLEND_ALONG,
    max((SECTOR / BLEND_ACROSS) * radius, 7),
  );
  const overlaps = abs(within).sub(0.5).mul(sizes).add(1);
  const metresPerPixel = sqrt(area);
  const overlap = metresPerPixel < WIDEST_BLENDED_PIXEL ? max(max(overlaps.x, overlaps.y), overlaps.z) : 0;

  // The patch across the nearest edge.
  const crossing = step(vec3(overlap), overlaps).mul(sign(within));
  const otherAcross = tiles.x - crossing.z * SECTOR * radius * perMetre.x;
  const otherColumn = (abs(crossing.z) > 0 ? -column : column) + crossing.x;
  const otherStrip = point.seed + 251 * (floor(3 * fract((sector + crossing.z + 0.5) / 3)) + 3 * otherColumn);
  const otherRow = floor(tiles.y + rowPhase(otherStrip, otherAcross)) + crossing.y;
  const otherUv = vec2(otherAcross, tiles.y).add(patchShift(otherStrip, otherRow));

  const tangent = surfaceDirection(vec2(placeX.x, placeY.x), stepX, stepY, surface.smoothNormal);
  const bitangent = surfaceDirection(vec2(placeX.y, placeY.y), stepX, stepY, surface.smoothNormal);
  const collar = collarNormal(point, outward, surface.smoothNormal, tangent, bitangent);
  // A point with no radius is on no limb.
  const normal = radius > 2e-9 ? collar : surface.smoothNormal;
  return {
    uv: tiles.add(patchShift(strip, floor(rise))),
    otherUv,
    overlap,
    uvPerPixelX: placeX.mul(perMetre),
    uvPerPixelY: placeY.mul(perMetre),
    tangent,
    bitangent,
    normal,
    metresPerPixel,
  };
}
