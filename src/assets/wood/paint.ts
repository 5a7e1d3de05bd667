/** Runs the live shading functions for each texel, with the texel as the pixel. */
import { toSrgbByte } from '../image/decode.ts';
import { cross, dot, length, vec3, vec4, type Vec2, type Vec3, type Vec4 } from '../../shading/gpu.ts';
import { faceOfCut } from '../../shading/wood/surface.ts';
import { edgeDistance } from '../../shading/wood/marks.ts';
import type { Timber } from '../../shading/wood/timber.ts';
import { cutWood } from '../../shading/wood/wood.ts';
import type { Axes } from '../../features/wood/box.ts';
import { woodField } from '../../features/wood/field.ts';
import { GUTTER } from './atlas.ts';
import { transformed, unit, type Member } from './members.ts';
import { mapTriangle } from './raster.ts';
import { mipSampler } from './sampler.ts';

/** RGB bytes, laid out as glTF wants them. */
export interface WoodMaps {
  color: Uint8ClampedArray;
  normal: Uint8ClampedArray;
  roughness: Uint8ClampedArray;
}

/** A value across a triangle: its change for given weights, and the value there. */
function across<T extends Vec3 | Vec2>([a, b, c]: T[]): { step(weights: Vec2): T; at(weights: Vec2): T } {
  const [first, second] = [(b as Vec3).sub(a as Vec3), (c as Vec3).sub(a as Vec3)];
  const step = (weights: Vec2): Vec3 => first.mul(weights.x).add(second.mul(weights.y));
  return { step, at: (weights: Vec2) => step(weights).add(a as Vec3) } as never;
}

/** glTF's tangents, in the mesh's own space: along U, with the sign that makes green point up the map. */
export function tangentsOf({ vertices, corners, uvs }: Member): Vec4[] {
  const [alongU, alongV] = [vertices.map(() => vec3(0)), vertices.map(() => vec3(0))];
  for (let i = 0; i < corners.length; i += 3) {
    const three = Array.from(corners.subarray(i, i + 3));
    const triangle = mapTriangle(uvs!, three, 1e4);
    if (!triangle) continue;
    const position = across(three.map((at) => vertices[at].localPosition));
    for (const at of three) {
      alongU[at] = alongU[at].add(unit(position.step(triangle.stepX)));
      alongV[at] = alongV[at].add(unit(position.step(triangle.stepY)));
    }
  }
  return vertices.map(({ localNormal }, i) => {
    const side = cross(localNormal, alongU[i]);
    const bitangent = length(side) > 1e-6 ? side : cross(localNormal, vec3(0.53, 0.59, 0.61));
    return vec4(unit(cross(bitangent, localNormal)), dot(bitangent, alongV[i]) > 0 ? -1 : 1);
  });
}

export function paintMaps(members: readonly Member[], tangents: Vec4[][], timber: Timber, size: number): WoodMaps {
  const field = mipSampler(woodField());
  const [color, normal, roughness] = [0, 1, 2].map(() => new Uint8ClampedArray(3 * size * size));
  /** How far outside its triangle each texel's present value was taken. The nearest triangle wins a gutter. */
  const nearest = new Float32Array(size * size).fill(Infinity);

  for (const [index, { vertices, corners, uvs, axes }] of members.entries()) {
    const [x, y, z] = axes;
    const handed = Math.sign(dot(x, cross(y, z)));
    const normalAxes = [cross(y, z), cross(z, x), cross(x, y)].map((v) => v.mul(handed)) as unknown as Axes;
    for (let i = 0; i < corners.length; i += 3) {
      const three = Array.from(corners.subarray(i, i + 3));
      const triangle = mapTriangle(uvs!, three, size);
      if (!triangle) continue;
      const own = three.map((at) => vertices[at]);
      const [inLog, onFace] = [across(own.map((v) => v.varyingA.xyz)), across(own.map((v) => v.varyingB.xy))];
      const world = across(own.map((v) => v.position));
      const normals = across(own.map((v) => unit(transformed(normalAxes, v.localNormal))));
      const sideways = across(three.map((at) => unit(transformed(axes, tangents[index][at].xyz))));
      const upward = handed * tangents[index][three[0]].w;
      const steps = [triangle.stepX, triangle.stepY];
      const [[stepX, stepY], [worldX, worldY]] = [steps.map(inLog.step), steps.map(world.step)];
      const [faceX, faceY] = steps.map(onFace.step);

      triangle.forEachTexel(GUTTER / 2, (texel, weights, outside) => {
        if (outside >= nearest[texel] || nearest[texel] <= 0) return;
        nearest[texel] = outside;
        const edge = edgeDistance(onFace.at(weights), faceX, faceY, stepX, stepY);
        const place = { position: inLog.at(weights), stepX, stepY, log: own[0].varyingA.w, edge };
        const n = unit(normals.at(weights));
        const face = faceOfCut(cutWood(place, timber, field), place, worldX, worldY, n);
        const side = unit(cross(n, sideways.at(weights)));
        const at = 3 * texel;
        color[at] = toSrgbByte(face.albedo.x);
        color[at + 1] = toSrgbByte(face.albedo.y);
        color[at + 2] = toSrgbByte(face.albedo.z);
        normal[at] = 127.5 * (1 + dot(face.normal, cross(side, n)));
        normal[at + 1] = 127.5 * (1 + dot(face.normal, side) * upward);
        normal[at + 2] = 127.5 * (1 + dot(face.normal, n));
        roughness[at] = 255;
        roughness[at + 1] = 255 * face.roughness;
      });
    }
  }
  for (const map of [color, normal, roughness]) fillUnused(map, nearest);
  return { color, normal, roughness };
}

/** Unused texels take the mean of the rest, so that distant mips keep their colour. */
function fillUnused(map: Uint8ClampedArray, nearest: Float32Array): void {
  for (let channel = 0; channel < 3; channel++) {
    let [sum, count] = [0, 0];
    for (let i = 0; i < nearest.length; i++) {
      sum += map[3 * i + channel];
      count += Number(nearest[i] < Infinity);
    }
    for (let i = 0; i < nearest.length; i++) if (nearest[i] === Infinity) map[3 * i + channel] = sum / count;
  }
}
