/** Where a board lay in its log. Log space is in metres, with the pith along Z. */
import { abs, cos, cross, dot, exp2, floor, length, log2, max, min, sign, sin, sqrt } from '../gpu.ts';
import { clamp, mix, saturate, vec2, vec3, vec4, type Vec2, type Vec3 } from '../gpu.ts';
import { hashCell } from '../random.ts';
import type { Vertex } from '../stages.ts';

export interface Sawing {
  /** Radians between the wide face and the rings: 0 is flat-sawn, a right angle quarter-sawn. */
  ringAngle: number;
  /** 1 where the mesh is the whole log. */
  whole: number;
  /** 1 where the grain runs along the shortest side, as in a butcher's block. */
  endOn: number;
  /** 1 where the user placed the pith, so that every mesh shares one log. */
  pinned: number;
  /** Metres of sapwood. */
  sapwood: number;
  seed: number;
  metresPerUnit: number;
}

/** `attributeA.w` is piece number × 8 + 4 if the piece is a box + the grain's axis, where 3 leaves the choice open. */
export const FREE_AXIS = 3;
/** `attributeB.w` holds three bytes: the XYZ of the quaternion that turns the piece's box, in these steps. */
export const TURN_STEPS = 200;
const TONES = 64;
const RADIUS_STEPS_PER_OCTAVE = 96;

/** A log's radius and a board's tone share one varying, as a whole number small enough to survive interpolation. */
export function unpackLog(packed: number): Vec2 {
  const whole = floor(packed + 0.5);
  const steps = floor(whole / TONES);
  return vec2(exp2(steps / RADIUS_STEPS_PER_OCTAVE - 7), whole / TONES - steps);
}

function packLog(radius: number, tone: number): number {
  return floor(clamp((log2(radius) + 7) * RADIUS_STEPS_PER_OCTAVE, 0, 1023) + 0.5) * TONES + floor(tone * TONES);
}

/** `v` turned by the quaternion (`axis`, `w`). */
export function turnedBy(v: Vec3, axis: Vec3, w: number): Vec3 {
  return v.add(cross(axis, cross(axis, v).add(v.mul(w))).mul(2));
}

function scaleAlong(vertex: Vertex, direction: Vec3): number {
  return length(vertex.axisX.mul(direction.x).add(vertex.axisY.mul(direction.y)).add(vertex.axisZ.mul(direction.z)));
}

/** Reorders a box's axes as width, thickness and grain. */
function ordered(v: Vec3, grain: number, swap: boolean): Vec3 {
  const rolled = grain < 0.5 ? v.yzx : grain < 1.5 ? v.zxy : v;
  return swap ? vec3(rolled.y, rolled.x, rolled.z) : rolled;
}

function spun(v: Vec2, angle: number): Vec2 {
  return vec2(v.x * cos(angle) - v.y * sin(angle), v.x * sin(angle) + v.y * cos(angle));
}

/** −1 to 1 across the face that a vertex belongs to, so that a pixel can find the nearest edge. */
function faceCoordinates(inBox: Vec3, normal: Vec3): Vec2 {
  const facing = abs(normal);
  if (facing.z > max(facing.x, facing.y) + 0.01) return inBox.xy;
  return vec2(facing.y > facing.x - 0.01 ? inBox.x * sign(normal.y) : inBox.y * sign(normal.x), inBox.z);
}

/**
 * Puts the log-space position and `packLog` in `varyingA`. `varyingB.xy` takes a board's `faceCoordinates`, or how far
 * a whole log's surface faces outward.
 */
export function woodVertex(vertex: Vertex, sawing: Sawing): Vertex {
  const bytes = floor(vec3(vertex.attributeB.w).div(vec3(1, 256, 65536)));
  const turn = bytes.sub(vec3(bytes.yz, 0).mul(256)).sub(128).div(TURN_STEPS);
  const w = sqrt(max(1 - dot(turn, turn), 0));
  const scale = vec3(
    scaleAlong(vertex, turnedBy(vec3(1, 0, 0), turn, w)),
    scaleAlong(vertex, turnedBy(vec3(0, 1, 0), turn, w)),
    scaleAlong(vertex, turnedBy(vec3(0, 0, 1), turn, w)),
  ).mul(sawing.metresPerUnit);
  const piece = floor(vertex.attributeA.w / 8);
  const flags = vertex.attributeA.w - 8 * piece;
  const boxy = floor(flags / 4);

  // Chosen after scaling, since one cube may be drawn as a post here and as a plank there. The bias settles ties.
  const size = max(vertex.attributeB.xyz.mul(scale), vec3(1e-6));
  const rank = size.mul(vec3(1.004, 1, 1.002)).mul(1 - 2 * sawing.endOn);
  const longest = rank.x > max(rank.y, rank.z) ? 0 : rank.y > rank.z ? 1 : 2;
  const grain = flags - 4 * boxy < FREE_AXIS ? flags - 4 * boxy : longest;
  const sawn = 1 - max(sawing.whole, sawing.pinned);
  const section = ordered(size, grain, false);
  const swap = section.y > section.x * 1.002 && sawn > 0.5;
  const half = ordered(size, grain, swap);
  const local = ordered(turnedBy(vertex.localPosition.sub(vertex.attributeA.xyz), turn, -w).mul(scale), grain, swap);
  const normal = ordered(turnedBy(vertex.localNormal, turn, -w), grain, swap);

  const cell = vec3(piece, vertex.identity * (1 - sawing.pinned), sawing.seed);
  const place = hashCell(cell);
  const pose = hashCell(vec3(-1 - piece, cell.y, cell.z));

  const outward = vec2(sin(sawing.ringAngle), cos(sawing.ringAngle));
  const distance = dot(abs(outward), half.xy) + 0.25 * half.x * outward.y + 0.035 + 0.11 * place.x;
  const centre = outward.mul(distance).add(vec2(outward.y, -outward.x).mul((place.y - 0.5) * half.x * 0.6));
  // A log tapers and a saw runs straight: the run-out is what draws cathedrals.
  const runOut = min(0.012 + 0.016 * pose.x, 0.025 / half.z) * sign(pose.y - 0.5) * local.z;
  // A whole log's width and thickness are its radii at either end, and its rings follow that taper.
  const taper = min(half.x, half.y) / mix(half.x, half.y, saturate(0.5 + (0.5 * local.z) / half.z));
  const across = sawn > 0.5 ? local.xy.add(centre).add(vec2(0, runOut)) : local.xy.mul(taper);
  const heart = length(abs(centre).add(half.xy)) + 0.1 * place.z * place.z - 0.004;
  const radius = sawn > 0.5 ? heart + sawing.sapwood : min(half.x, half.y);
  // A log that the user placed is exactly round, and can tell a steep cut from its bark more strictly.
  const outwardness = dot(normal.xy, local.xy) / max(length(local.xy), 1e-6) - 0.3 * sawing.pinned;
  const onFace = sawing.whole > 0.5 ? vec2(outwardness, 0) : faceCoordinates(local.div(half), normal).mul(boxy);

  return {
    ...vertex,
    varyingA: vec4(vec3(spun(across, 97 * pose.y), local.z + 6 * (pose.z - 0.5)), packLog(radius, pose.x)),
    varyingB: vec4(onFace, vertex.varyingB.zw),
  };
}
