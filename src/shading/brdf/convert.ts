/** Between the ways in which tools describe one material. Colours are linear. */
import { dot, max, mix, saturate, sqrt, vec3, type Vec3 } from '../gpu.ts';

/** Head-on reflectance at an index of refraction of 1.5, which glTF assumes of every non-metal. */
export const DIELECTRIC_F0 = 0.04;

/** Half a step of an 8-bit sRGB map at that value. */
const ROUNDING = 0.0007;

export interface MetalRough {
  baseColor: Vec3;
  metalness: number;
  roughness: number;
}

export interface SpecGloss {
  diffuse: Vec3;
  /** F0. */
  specular: Vec3;
  glossiness: number;
}

/** Rec. 709. */
export function luminance(color: Vec3): number {
  return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

/** Against air. */
export function iorToF0(ior: number): number {
  const amplitude = (ior - 1) / (ior + 1);
  return amplitude * amplitude;
}

export function f0ToIor(f0: number): number {
  const amplitude = sqrt(f0);
  return (1 + amplitude) / max(1 - amplitude, 1e-4);
}

/** From the "specular" slider of Disney, Unreal and Blender, on which 0.5 is an ordinary non-metal. */
export function specularToF0(specular: number): number {
  return 2 * DIELECTRIC_F0 * specular;
}

export function f0ToSpecular(f0: number): number {
  return f0 / (2 * DIELECTRIC_F0);
}

/** A metal's base colour is its F0. */
export function surfaceF0(baseColor: Vec3, metalness: number): Vec3 {
  return mix(vec3(DIELECTRIC_F0), baseColor, metalness);
}

/** A metal has no diffuse: 1 − F alone would leave it some. */
export function surfaceDiffuse(baseColor: Vec3, metalness: number): Vec3 {
  return baseColor.mul(1 - metalness);
}

/** KHR_materials_pbrSpecularGlossiness dims its diffuse by this. */
function passedBySpecular(specular: Vec3): number {
  return max(1 - max(specular.x, max(specular.y, specular.z)), 1e-4);
}

export function metalRoughToSpecGloss(material: MetalRough): SpecGloss {
  const specular = surfaceF0(material.baseColor, material.metalness);
  const reflected = surfaceDiffuse(material.baseColor, material.metalness).mul(1 - DIELECTRIC_F0);
  return { diffuse: reflected.div(passedBySpecular(specular)), specular, glossiness: 1 - material.roughness };
}

/** The metalness and base colour that reflect as much, diffusely and head on. An F0 under 0.04 becomes 0.04. */
export function specGlossToMetalRough(material: SpecGloss): MetalRough {
  const diffuse = material.diffuse.mul(passedBySpecular(material.specular) / (1 - DIELECTRIC_F0));
  // diffuse = base · (1 − m) and specular = 0.04 · (1 − m) + base · m: a quadratic in 1 − m, solved in luminance.
  const reflected = luminance(diffuse);
  const sum = reflected + luminance(material.specular);
  const root = (2 * reflected) / max(sum + sqrt(max(sum * sum - 4 * DIELECTRIC_F0 * reflected, 0)), 1e-7);
  const dielectric = luminance(material.specular) > DIELECTRIC_F0 + ROUNDING ? saturate(root) : 1;
  const tint = max(material.specular.sub(DIELECTRIC_F0 * dielectric), vec3(0));
  const baseColor = dielectric < 1 ? diffuse.add(tint) : diffuse;
  return { baseColor: saturate(baseColor), metalness: 1 - dielectric, roughness: 1 - material.glossiness };
}
