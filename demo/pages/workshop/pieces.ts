/** What stands on the bench, whose top is at y = 0. Every piece rests exactly on its support. */
import type { WoodOptions } from '../../../src/features/wood/options.ts';
import { merge } from '../../stage/geometry.ts';
import type { Geometry, MeshDescription, Vec3 } from '../../stage/index.ts';
import { chamferedBox, turnedBowl } from './shapes.ts';

/** A footprint that shades the bench: a rounded rectangle, and how high it stands. */
export interface Footprint {
  centre: Vec3;
  halfLength: number;
  halfWidth: number;
  rounding: number;
  height: number;
  yaw: number;
}

export interface Piece extends MeshDescription {
  wood: WoodOptions;
  footprint?: Footprint;
}

const footprint = (centre: Vec3, [length, height, width]: Vec3, yaw = 0, rounding = 0): Footprint => ({
  centre,
  halfLength: length / 2,
  halfWidth: width / 2,
  rounding,
  height,
  yaw,
});

/** A board that lies at x, z on something `support` high. */
export function board(size: Vec3, [x, support, z]: Vec3, yaw: number, wood: WoodOptions): Piece {
  const position: Vec3 = [x, support + size[1] / 2, z];
  const shade = support ? undefined : footprint(position, size, yaw);
  return { geometry: chamferedBox(size), position, rotation: [0, yaw, 0], wood, footprint: shade };
}

/** An open box with finger joints. Each side is a stack of strips, fixed in one log so that they make one board. */
function jointedBox([x, , z]: Vec3, yaw: number): Piece[] {
  const [length, width, finger, wall, fingers] = [0.24, 0.15, 0.016, 0.016, 5];
  const placed = { position: [x, 0, z], rotation: [0, yaw, 0] } as const;
  const sides = [0, 2].flatMap((axis) =>
    [-1, 1].map((side): Piece => {
      const [span, offset] = axis ? [width, length] : [length, width];
      const turn = ([along, y, across]: Vec3): Vec3 => (axis ? [across, y, along] : [along, y, across]);
      const across = (side * (offset - wall)) / 2;
      const strips = Array.from({ length: fingers }, (_, i) => {
        const reach = span - (i % 2 === axis / 2 ? 0 : 2 * wall);
        return chamferedBox(turn([reach, finger, wall]), turn([0, (i + 0.5) * finger, across]), 0);
      });
      const log = { centre: turn([0, 0.03, across - side * 0.08]), radius: 0.2 };
      const species = axis ? 'maple' : 'walnut';
      return { ...placed, geometry: merge(strips), wood: { species, axis: axis ? 'z' : 'x', log, seed: side } };
    }),
  );
  const floor = chamferedBox([length - 2 * wall, 0.008, width - 2 * wall], [0, 0.004, 0], 0);
  const shade = footprint([x, 0, z], [length, fingers * finger, width], yaw);
  return [...sides, { ...placed, geometry: floor, wood: { species: 'cedar', finish: 'raw' }, footprint: shade }];
}

export const LOG = { start: [0.12, 0.12, -0.24] as Vec3, radius: 0.12, length: 0.56 };
export const LOG_FOOTPRINT = footprint([0.26, 0, -0.24], [0.3, 0.12, 0.1]);

export const PIECES: Piece[] = [
  board([0.62, 0.028, 0.17], [-0.47, 0, -0.22], 0.08, { species: 'douglas-fir', finish: 'raw', sawMarks: 0.8 }),
  board([0.52, 0.022, 0.15], [-0.49, 0.028, -0.22], -0.05, { species: 'oak', cut: 'quarter', finish: 'wax' }),
  board([0.36, 0.018, 0.1], [-0.52, 0.05, -0.235], 0.16, { species: 'curly-maple', finish: 'lacquer' }),
  board([0.34, 0.03, 0.12], [0.55, 0, 0.22], -0.25, { species: 'pine', finish: 'weathered' }),
  ...jointedBox([-0.52, 0, 0.14], 0.35),
  {
    geometry: turnedBowl(0.115, 0.07, 0.008),
    position: [0.27, 0, 0.04],
    wood: { species: 'cherry', finish: 'varnish', seed: 2 },
    footprint: footprint([0.27, 0, 0.04], [0.13, 0.09, 0.13], 0, 0.065),
  },
];

/** The share of the room's light that reaches the bench at x, z. A wall of height h, d away, hides a known part. */
function openShare(x: number, z: number, footprints: readonly Footprint[]): number {
  return footprints.reduce((open, { centre, halfLength, halfWidth, rounding, height, yaw }) => {
    const [dx, dz] = [x - centre[0], z - centre[2]];
    const along = Math.abs(dx * Math.cos(yaw) - dz * Math.sin(yaw)) - halfLength + rounding;
    const across = Math.abs(dx * Math.sin(yaw) + dz * Math.cos(yaw)) - halfWidth + rounding;
    const distance = Math.max(Math.hypot(Math.max(along, 0), Math.max(across, 0)) - rounding, 0);
    const hidden = 0.55 * (1 - distance / Math.hypot(distance, height));
    return open * (1 - hidden / (1 + distance / halfLength));
  }, 1);
}

/** Five planks merged into one mesh, with contact shadows baked into its vertex colours. */
export function benchTop(footprints: readonly Footprint[]): Geometry {
  const planks = [-2, -1, 0, 1, 2].map((i) => chamferedBox([1.7, 0.06, 0.16], [0, -0.03, 0.16 * i], 0.0015, 0.008));
  const top = merge(planks);
  const colours = Array.from(top.positions, (_, i) => {
    const at = i - (i % 3);
    return openShare(top.positions[at], top.positions[at + 2], footprints);
  });
  return { ...top, colours };
}

/** One cube, drawn as legs, rails, floorboards and a boarded wall. */
export const CUBE = { shape: 'box', size: [1, 1, 1] } as const;
const BENCH_HEIGHT = 0.86;
export const FRAME = [-1, 1].flatMap((side) => [
  ...[-1, 1].map((end) => ({ position: [0.72 * end, -0.46, 0.31 * side] as Vec3, scale: [0.09, 0.8, 0.09] as Vec3 })),
  { position: [0, -0.11, 0.31 * side] as Vec3, scale: [1.35, 0.1, 0.035] as Vec3 },
]);
const row = (place: (offset: number) => Vec3, scale: Vec3) =>
  Array.from({ length: 56 }, (_, i) => ({ position: place(0.17 * (i - 27.5)), scale }));
export const FLOOR = row((x) => [x, -BENCH_HEIGHT - 0.015, 1.6], [0.168, 0.03, 4.4]);
export const WALL = row((x) => [x, 0.6, -0.45], [0.166, 2.92, 0.02]);
