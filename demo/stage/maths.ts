import type { Colour, Placement, SunShadow, Vec3, View } from './types.ts';

export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Vec3, by: number): Vec3 => [a[0] * by, a[1] * by, a[2] * by];
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const normalise = (a: Vec3): Vec3 => scale(a, 1 / (Math.hypot(...a) || 1));
export const mix = (a: Vec3, b: Vec3, share: number): Vec3 => add(scale(a, 1 - share), scale(b, share));
export const triple = (value: Colour): Vec3 => (typeof value === 'number' ? [value, value, value] : value);
export const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** Sixteen numbers with the translation last, the layout of both engines. */
export function placementMatrix({ position = [0, 0, 0], rotation = [0, 0, 0], scale: size = 1 }: Placement): number[] {
  const [sx, sy, sz] = rotation.map(Math.sin);
  const [cx, cy, cz] = rotation.map(Math.cos);
  const axes: Vec3[] = [
    [cy * cz + sy * sx * sz, cx * sz, cy * sx * sz - sy * cz],
    [sy * sx * cz - cy * sz, cx * cz, sy * sz + cy * sx * cz],
    [sy * cx, -sx, cy * cx],
  ];
  return [...axes.flatMap((axis, i) => [...scale(axis, triple(size)[i]), 0]), ...position, 1];
}

export function completeView(view: View): Required<View> {
  const vertical = Math.abs(normalise(subtract(view.target, view.eye))[1]) > 0.9999;
  return { up: vertical ? [0, 0, -1] : [0, 1, 0], fov: (50 * Math.PI) / 180, near: 0.1, far: 1000, ...view };
}

export interface ShadowFrame extends Required<SunShadow> {
  /** Where the light stands. */
  eye: Vec3;
  far: number;
  /** Metres: enough to keep a surface out of its own filtered shadow. */
  bias: number;
}

export function shadowFrame(toSun: Vec3, shadow: boolean | SunShadow | undefined): ShadowFrame {
  const given = typeof shadow === 'object' ? shadow : {};
  const { size = 1024, centre = [0, 0, 0], radius = 20, depth = 2 * radius, frozen = false } = given;
  const eye = add(centre, scale(normalise(toSun), depth));
  return { size, centre, radius, depth, frozen, eye, far: depth + radius, bias: (3 * radius) / size };
}
