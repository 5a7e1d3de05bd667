/**
 * The built-ins of a shading function, as they run on the CPU. The shader build swaps this file for
 * tools/shaders/builtins.ts, which maps each name to the GPU's own.
 */
import { Vec2, Vec3, Vec4 } from './vectors.ts';

export { Vec2, Vec3, Vec4 };
export type Vector = Vec2 | Vec3 | Vec4;
type Value = number | Vector;
/** Keeps a literal such as `1` from narrowing the result's type. */
type Same<T> = T extends number ? number : T;

/** On the CPU a texture is whatever can be sampled. */
export interface Texture2D {
  sample(uv: Vec2, level: number): Vec4;
}
export interface Texture3D {
  sample(uvw: Vec3, level: number): Vec4;
}
/** A depth map, which can only be compared with. */
export interface TextureDepth {
  compare(uv: Vec2, depth: number): number;
}

export function vec2(x: number, y: number = x): Vec2 {
  return new Vec2(x, y);
}

export function vec3(all: number): Vec3;
export function vec3(xy: Vec2, z: number): Vec3;
export function vec3(x: number, y: number, z: number): Vec3;
export function vec3(x: number | Vec2, y?: number, z?: number): Vec3 {
  return typeof x === 'number' ? new Vec3(x, y ?? x, z ?? x) : new Vec3(x.x, x.y, y!);
}

export function vec4(all: number): Vec4;
export function vec4(xyz: Vec3, w: number): Vec4;
export function vec4(xy: Vec2, zw: Vec2): Vec4;
export function vec4(x: number, y: number, z: number, w: number): Vec4;
export function vec4(x: number | Vec2 | Vec3, y?: number | Vec2, z?: number, w?: number): Vec4 {
  if (typeof x === 'number') return new Vec4(x, (y as number) ?? x, z ?? x, w ?? x);
  if (x instanceof Vec3) return new Vec4(x.x, x.y, x.z, y as number);
  return new Vec4(x.x, x.y, (y as Vec2).x, (y as Vec2).y);
}

type Unary = <T extends Value>(x: T) => Same<T>;
type Binary = <T extends Value>(a: T, b: Same<T>) => Same<T>;

const unary = (f: (x: number) => number): Unary => ((x: Value) => (typeof x === 'number' ? f(x) : x.map(f))) as Unary;

const binary = (f: (a: number, b: number) => number): Binary =>
  ((a: Value, b: never) => (typeof a === 'number' ? f(a, b) : a.zip(b, f))) as Binary;

export const abs: Unary = /* @__PURE__ */ unary(Math.abs);
export const acos: Unary = /* @__PURE__ */ unary(Math.acos);
export const asin: Unary = /* @__PURE__ */ unary(Math.asin);
export const ceil: Unary = /* @__PURE__ */ unary(Math.ceil);
export const cos: Unary = /* @__PURE__ */ unary(Math.cos);
export const exp: Unary = /* @__PURE__ */ unary(Math.exp);
export const exp2: Unary = /* @__PURE__ */ unary((x) => 2 ** x);
export const floor: Unary = /* @__PURE__ */ unary(Math.floor);
export const fract: Unary = /* @__PURE__ */ unary((x) => x - Math.floor(x));
export const inverseSqrt: Unary = /* @__PURE__ */ unary((x) => 1 / Math.sqrt(x));
export const log: Unary = /* @__PURE__ */ unary(Math.log);
export const log2: Unary = /* @__PURE__ */ unary(Math.log2);
export const saturate: Unary = /* @__PURE__ */ unary((x) => Math.min(Math.max(x, 0), 1));
export const sign: Unary = /* @__PURE__ */ unary(Math.sign);
export const sin: Unary = /* @__PURE__ */ unary(Math.sin);
export const sqrt: Unary = /* @__PURE__ */ unary(Math.sqrt);
export const tan: Unary = /* @__PURE__ */ unary(Math.tan);

export const atan2: Binary = /* @__PURE__ */ binary(Math.atan2);
export const max: Binary = /* @__PURE__ */ binary(Math.max);
export const min: Binary = /* @__PURE__ */ binary(Math.min);
/** Undefined on a GPU for a negative base. */
export const pow: Binary = /* @__PURE__ */ binary(Math.pow);
export const step: Binary = /* @__PURE__ */ binary((edge, x) => (x < edge ? 0 : 1));

export function clamp<T extends Value>(x: T, low: Same<T>, high: Same<T>): Same<T> {
  return min(max(x, low) as T, high);
}

export function mix<T extends Value>(a: T, b: Same<T>, share: Same<T> | number): Same<T> {
  if (typeof a === 'number') return (a + ((b as number) - a) * (share as number)) as Same<T>;
  return (a as Vec3).add((b as Vec3).sub(a as Vec3).mul(share as Vec3)) as Same<T>;
}

/** Undefined on a GPU unless `low < high`. */
export function smoothstep(low: number, high: number, x: number): number {
  const t = Math.min(Math.max((x - low) / (high - low), 0), 1);
  return t * t * (3 - 2 * t);
}

export function dot<T extends Vector>(a: T, b: T): number {
  return a.dot(b as never);
}

export function length(v: Vector): number {
  return Math.sqrt(dot(v, v));
}

export function normalize<T extends Vector>(v: T): T {
  return v.mul(1 / length(v)) as T;
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return new Vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

export function reflect(incident: Vec3, normal: Vec3): Vec3 {
  return incident.sub(normal.mul(2 * dot(normal, incident)));
}

/** The change to the next pixel. Zero on the CPU. Which way y runs differs between targets. */
export const dpdx: Unary = /* @__PURE__ */ unary(() => 0);
export const dpdy: Unary = dpdx;
export const fwidth: Unary = dpdx;

export function sample(texture: Texture2D, uv: Vec2): Vec4 {
  return texture.sample(uv, 0);
}

export function sampleGrad(texture: Texture2D, uv: Vec2, _uvPerPixelX: Vec2, _uvPerPixelY: Vec2): Vec4 {
  return texture.sample(uv, 0);
}

export function sampleLevel(texture: Texture2D, uv: Vec2, level: number): Vec4;
export function sampleLevel(texture: Texture3D, uvw: Vec3, level: number): Vec4;
export function sampleLevel(texture: Texture2D | Texture3D, at: Vec2 | Vec3, level: number): Vec4 {
  return texture.sample(at as never, level);
}

/** The share of the four texels about `uv`, weighted bilinearly, that lie at `depth` or deeper. */
export function sampleCompare(texture: TextureDepth, uv: Vec2, depth: number): number {
  return texture.compare(uv, depth);
}

/** Three numbers in [0, 1) for a cell with whole coordinates, the same on every device. PCG3D, Jarzynski and Olano 2020. */
export function cellRandom(cell: Vec3): Vec3 {
  let x = (Math.imul(cell.x, 1664525) + 1013904223) | 0;
  let y = (Math.imul(cell.y, 1664525) + 1013904223) | 0;
  let z = (Math.imul(cell.z, 1664525) + 1013904223) | 0;
  for (let round = 0; round < 2; round++) {
    if (round) {
      x ^= x >>> 16;
      y ^= y >>> 16;
      z ^= z >>> 16;
    }
    x = (x + Math.imul(y, z)) | 0;
    y = (y + Math.imul(z, x)) | 0;
    z = (z + Math.imul(x, y)) | 0;
  }
  return new Vec3((x >>> 8) / 16777216, (y >>> 8) / 16777216, (z >>> 8) / 16777216);
}
