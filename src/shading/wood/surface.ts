/** Wood in a stock material: its surface, and the lustre of its fibres. */
import { PI } from '../brdf/brdf.ts';
import { cross, dot, dpdx, dpdy, exp2, max, normalize, sign, smoothstep, vec3 } from '../gpu.ts';
import { abs, type Texture2D, type Vec3 } from '../gpu.ts';
import type { Ambient, Lamp, Sunlight, Surface, World } from '../stages.ts';
import type { Sawing } from './board.ts';
import { edgeDistance } from './marks.ts';
import type { Timber, WoodCut, WoodPatch } from './timber.ts';
import { clampSlope, cutWood } from './wood.ts';

/** A `WoodCut` in world space. */
export interface WoodFace {
  albedo: Vec3;
  roughness: number;
  normal: Vec3;
  lustre: number;
  fibre: Vec3;
}

/** Carries a cut from log space to the space in which the patch has these steps and this normal. */
export function faceOfCut(cut: WoodCut, place: WoodPatch, stepX: Vec3, stepY: Vec3, normal: Vec3): WoodFace {
  const area = dot(stepX, cross(stepY, normal));
  const inverse = sign(area) / max(abs(area), 1e-18);
  const dualX = cross(stepY, normal).mul(inverse);
  const dualY = cross(normal, stepX).mul(inverse);
  const slope = dualX.mul(dot(cut.slope, place.stepX)).add(dualY.mul(dot(cut.slope, place.stepY)));
  const along = dualX.mul(dot(cut.fibre, place.stepX)).add(dualY.mul(dot(cut.fibre, place.stepY)));
  const dip = dot(cut.fibre, cross(place.stepX, place.stepY)) * inverse;
  return {
    albedo: cut.albedo,
    roughness: cut.roughness,
    normal: normalize(normal.sub(clampSlope(slope))),
    lustre: cut.lustre,
    fibre: normalize(along.add(normal.mul(dip + 1e-6))),
  };
}

export function woodFace(surface: Surface, timber: Timber, sawing: Sawing, field: Texture2D): WoodFace {
  const position = surface.varyingA.xyz;
  const stepX = dpdx(position);
  const stepY = dpdy(position);
  const face = surface.varyingB.xy;
  const edge = edgeDistance(face, dpdx(face), dpdy(face), stepX, stepY);
  const place: WoodPatch = { position, stepX, stepY, log: surface.varyingA.w, edge };
  const cut = cutWood(place, timber, field);
  const metres = sawing.metresPerUnit;
  return faceOfCut(cut, place, surface.stepX.mul(metres), surface.stepY.mul(metres), surface.normal);
}

/** The material's own colour and roughness factors still apply, as they do to a map. */
export function woodSurface(surface: Surface, face: WoodFace): Surface {
  const roughness = surface.roughness * face.roughness;
  return { ...surface, albedo: surface.albedo.mul(face.albedo), roughness, normal: face.normal };
}

/**
 * Marschner et al. 2005: light that enters the finish leaves the fibres on a cone. This is the share of the diffuse
 * light that the cone adds or takes, and averages to nothing over the sky. Refraction is a plain division by 1.5.
 */
export function fibreGain(face: WoodFace, surface: Surface, toLight: Vec3): number {
  const offCone = dot(toLight.add(surface.view), face.fibre) / 1.5;
  // Whatever covers the wood, such as moss, is rough.
  const bare = 1 - smoothstep(0.75, 0.95, surface.roughness);
  return face.lustre * bare * (2.1 * exp2(-11 * offCone * offCone) - 1);
}

function fibreLobe(face: WoodFace, surface: Surface, toLight: Vec3): Vec3 {
  return surface.albedo.mul((fibreGain(face, surface, toLight) * max(dot(surface.normal, toLight), 0)) / PI);
}

export function woodSunlight(sun: Sunlight, face: WoodFace, surface: Surface, world: World): Sunlight {
  return { ...sun, lobes: sun.lobes.add(fibreLobe(face, surface, world.toSun)) };
}

export function woodLamp(lamp: Lamp, face: WoodFace, surface: Surface): Lamp {
  return { ...lamp, lobes: lamp.lobes.add(fibreLobe(face, surface, lamp.toLight)) };
}

/** A sky has no one direction. A small part of it is taken to come from overhead, so that figure still moves. */
export function woodAmbient(ambient: Ambient, face: WoodFace, surface: Surface): Ambient {
  const gain = 0.3 * fibreGain(face, surface, normalize(surface.smoothNormal.add(vec3(0, 0.9, 0))));
  return { ...ambient, front: ambient.front.mul(1 + gain) };
}
