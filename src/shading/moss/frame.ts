/** The axes in which moss's patches and tile are laid out: the world's, or a mesh's own, so that they move with it. */
import { cross, dot, dpdx, dpdy, inverseSqrt, length, log2, sign, vec3, vec4, type Vec3 } from '../gpu.ts';
import type { Surface, Vertex } from '../stages.ts';
import type { MossHabit } from './habit.ts';

export interface MossFrame {
  metres: Vec3;
  /** Its change to the next pixel. */
  perPixelX: Vec3;
  perPixelY: Vec3;
  /** Its axes, in the world. */
  axisX: Vec3;
  axisY: Vec3;
  axisZ: Vec3;
}

/** Instances of one mesh get other patches if their sizes differ: a tenth in size moves them by about a patch. */
const SHIFT_PER_SCALE = vec3(7, 5, 6);

export function intoMossFrame(frame: MossFrame, direction: Vec3): Vec3 {
  return vec3(dot(frame.axisX, direction), dot(frame.axisY, direction), dot(frame.axisZ, direction));
}

export function outOfMossFrame(frame: MossFrame, direction: Vec3): Vec3 {
  return frame.axisX.mul(direction.x).add(frame.axisY.mul(direction.y)).add(frame.axisZ.mul(direction.z));
}

/** For the ground, whose tiles must meet without a seam. */
export function mossInWorld(surface: Surface, habit: MossHabit): MossFrame {
  return {
    metres: surface.position.mul(habit.metresPerUnit).add(habit.shift),
    perPixelX: surface.stepX.mul(habit.metresPerUnit),
    perPixelY: surface.stepY.mul(habit.metresPerUnit),
    axisX: vec3(1, 0, 0),
    axisY: vec3(0, 1, 0),
    axisZ: vec3(0, 0, 1),
  };
}

/**
 * Passes on a vertex's place in its mesh, in metres, and whether the mesh is mirrored. Nothing in it changes as the mesh
 * moves, or as a game refills its instances. `upright` is the mesh's own axis that becomes Y.
 */
export function mossPassPlace(vertex: Vertex, habit: MossHabit, upright: Vec3): Vertex {
  const scales = vec3(length(vertex.axisX), length(vertex.axisY), length(vertex.axisZ));
  const own = vertex.localPosition.mul(scales).mul(habit.metresPerUnit);
  const across = upright.zxy;
  const metres = vec3(dot(own, cross(upright, across)), dot(own, upright), dot(own, across));
  const shift = habit.shift.add(SHIFT_PER_SCALE.mul(log2(dot(scales, vec3(habit.metresPerUnit / 3)))));
  return { ...vertex, varyingC: vec4(metres.add(shift), sign(dot(cross(vertex.axisX, vertex.axisY), vertex.axisZ))) };
}

/** The mesh's turn is worked out from how both places change over a triangle, which saves the varyings to carry it. */
export function mossOnMesh(surface: Surface, habit: MossHabit): MossFrame {
  const metres = surface.varyingC.xyz;
  const perPixelX = dpdx(metres);
  const perPixelY = dpdy(metres);
  const stepX = surface.stepX.mul(habit.metresPerUnit);
  const stepY = surface.stepY.mul(habit.metresPerUnit);
  const face = cross(stepX, stepY);
  const perArea = inverseSqrt(dot(face, face) + 1e-30);
  const normal = face.mul(perArea);
  const ownNormal = cross(perPixelX, perPixelY).mul(perArea * surface.varyingC.w);
  const dualX = cross(stepY, normal).mul(perArea);
  const dualY = cross(normal, stepX).mul(perArea);
  return {
    metres,
    perPixelX,
    perPixelY,
    axisX: dualX.mul(perPixelX.x).add(dualY.mul(perPixelY.x)).add(normal.mul(ownNormal.x)),
    axisY: dualX.mul(perPixelX.y).add(dualY.mul(perPixelY.y)).add(normal.mul(ownNormal.y)),
    axisZ: dualX.mul(perPixelX.z).add(dualY.mul(perPixelY.z)).add(normal.mul(ownNormal.z)),
  };
}
