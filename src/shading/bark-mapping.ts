/**
 * Lays a tile on a limb. The limb's surface is cut into patches, three round it and one tile long, and each reads the
 * tile at its true size from a random place. So nothing repeats, and there is no seam: patches blend where they meet.
 */
import {
  abs,
  atan2,
  cross,
  dot,
  dpdx,
  dpdy,
  floor,
  fract,
  length,
  max,
  min,
  mix,
  normalize,
  saturate,
  sign,
  sqrt,
  vec2,
  vec3,
  vec4,
  type Vec2,
  type Vec3,
  type Vec4,
} from './gpu.ts';
import { hashCell } from './random.ts';
import type { Surface, Vertex } from './stages.ts';

const SECTOR = 2.0943951; // radians: a third of a turn
/** Patches blend over this distance each side of an edge: further along the limb, so that furrows carry across. */
const BLEND_ACROSS = 0.025;
const BLEND_ALONG = 0.07;
/** Past this many metres a pixel, a blend cannot be told from a cut. */
const WIDEST_BLENDED_PIXEL = 0.02;

/** Turns the attributes of `src/bark/attributes.ts` into world metres. */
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
export function surfaceDirection(surface: Surface, change: Vec2): Vec3 {
  const stepX = dpdx(surface.position);
  const stepY = dpdy(surface.position);
  const normal = surface.smoothNormal;
  const rise = cross(stepY, normal).mul(change.x).add(cross(normal, stepX).mul(change.y));
  return rise.mul(sign(dot(cross(stepX, stepY), normal)) / sqrt(dot(rise, rise) + 1e-36));
}

/** The patch at `place` in a sector: its shift into the tile in xy, and the way to its nearest edges in zw. */
function patchAt(place: Vec2, sector: number, seed: number, tileMetres: Vec2): Vec4 {
  const tiles = place.div(abs(tileMetres));
  const column = floor(tiles.x + 0.5);
  const strip = seed + 251 * (sector + 3 * column);
  // A level edge would show as a ring round the trunk.
  const rise =
    tiles.y + fract(strip * 0.618034) + (0.3 * abs(fract(place.x * 2.3 + strip * 0.38) - 0.5)) / abs(tileMetres.y);
  const row = floor(rise);
  const within = vec2(tiles.x - column, rise - row - 0.5);
  const toEdge = sign(within).mul(0.5).sub(within).mul(abs(tileMetres));
  return vec4(hashCell(vec3(strip, row, 0)).xy, toEdge);
}

/** Bends the normal into the parent limb's over the last radius or so, as a branch collar does. */
function collarNormal(point: LimbPoint, normal: Vec3, tangent: Vec3, bitangent: Vec3): Vec3 {
  const round = point.offset.div(length(point.offset) + 1e-9);
  const top = normal.mul(round.x).sub(tangent.mul(round.y));
  const parent = top.mul(point.lean).add(bitangent.mul(sqrt(saturate(1 - point.lean * point.lean))));
  const near = saturate(1 - point.clearance / 1.6);
  return normalize(mix(normal, parent, 0.85 * near * near));
}

/** `barkTileMetres.y` is negative for a tile that is stored top row first. */
export function barkMapping(
  surface: Surface,
  point: LimbPoint,
  barkTileMetres: Vec2,
  barkMetresPerUnit: number,
): BarkMapping {
  const position = surface.position.mul(barkMetresPerUnit);
  const stepX = dpdx(position);
  const stepY = dpdy(position);
  const offsetX = dpdx(point.offset);
  const offsetY = dpdy(point.offset);
  const radius = length(point.offset) + 1e-9;
  const outward = point.offset.div(radius);
  const turns = atan2(point.offset.y, point.offset.x + 1e-12) / SECTOR + 3 + fract(point.seed * 0.754878);
  let sector = floor(turns) - 3 * floor((floor(turns) + 0.5) / 3);
  const angle = (fract(turns) - 0.5) * SECTOR;
  const acrossPerOffset = vec2(-outward.y, outward.x).add(outward.mul(angle));
  let place = vec2(angle * radius, point.along);
  let placeX = vec2(dot(offsetX, acrossPerOffset), dpdx(point.along));
  let placeY = vec2(dot(offsetY, acrossPerOffset), dpdy(point.along));
  let toSector = (sign(angle) * 0.5 * SECTOR - angle) * radius;

  // A cut end, a flat card or a smeared fork has no limb to follow, and takes a flat projection.
  const face = cross(stepX, stepY);
  const area = length(face);
  const density = abs(placeX.x * placeY.y - placeX.y * placeY.x) / area;
  const isPrecise = area > 1e-13 * dot(position, position);
  if (isPrecise && (density < 0.22 || density > 5)) {
    const facing = abs(face);
    const across = facing.x > max(facing.y, facing.z) ? vec3(0, 0, 1) : vec3(1, 0, 0);
    const along = facing.y > max(facing.x, facing.z) ? vec3(0, 0, 1) : vec3(0, 1, 0);
    const isEnd = abs(abs(offsetX.x * offsetY.y - offsetX.y * offsetY.x) / area - 1) < 0.4;
    place = isEnd ? point.offset : vec2(dot(position, across), dot(position, along));
    placeX = isEnd ? offsetX : vec2(dot(stepX, across), dot(stepX, along));
    placeY = isEnd ? offsetY : vec2(dot(stepY, across), dot(stepY, along));
    sector = 0;
    toSector = 1e6;
  }

  const own = patchAt(place, sector, point.seed, barkTileMetres);
  const blendAcross = min(BLEND_ACROSS, max(0.3 * radius, abs(toSector) - 1e5));
  const overlaps = vec3(1).sub(abs(vec3(own.zw, toSector)).div(vec3(blendAcross, BLEND_ALONG, blendAcross)));
  const metresPerPixel = sqrt(area);
  const overlap = metresPerPixel < WIDEST_BLENDED_PIXEL ? max(max(overlaps.x, overlaps.y), overlaps.z) : 0;
  let otherUv = vec2(0);
  if (overlap > 0) {
    const isSector = overlap === overlaps.z;
    const turn = isSector ? sign(angle) : 0;
    const otherPlace = place.sub(vec2(turn * SECTOR * radius, 0));
    const toOther = isSector ? vec2(toSector, 0) : overlap === overlaps.x ? vec2(own.z, 0) : vec2(0, own.w);
    const otherSector = sector + turn - 3 * floor((sector + turn + 0.5) / 3);
    const other = patchAt(
      otherPlace.add(toOther).add(sign(toOther).mul(0.001)),
      otherSector,
      point.seed,
      barkTileMetres,
    );
    otherUv = otherPlace.div(barkTileMetres).add(other.xy);
  }

  const tangent = surfaceDirection(surface, vec2(placeX.x, placeY.x));
  const bitangent = surfaceDirection(surface, vec2(placeX.y, placeY.y));
  let normal = surface.smoothNormal;
  if (point.clearance < 1.6) normal = collarNormal(point, normal, tangent, bitangent);
  return {
    uv: place.div(barkTileMetres).add(own.xy),
    otherUv,
    overlap,
    uvPerPixelX: placeX.div(barkTileMetres),
    uvPerPixelY: placeY.div(barkTileMetres),
    tangent,
    bitangent,
    normal,
    metresPerPixel,
  };
}
