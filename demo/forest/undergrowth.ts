import { merge, surface } from '../stage/geometry.ts';
import type { Geometry, Vec3 } from '../stage/index.ts';
import { seeded } from './random.ts';

const GOLDEN_ANGLE = 2.39996;

const turned = (angle: number, across: number, y: number, out: number): Vec3 => [
  out * Math.sin(angle) + across * Math.cos(angle),
  y,
  out * Math.cos(angle) - across * Math.sin(angle),
];

/** A rosette of arching fronds, about 1.7 m across. */
export function fern(seed: number): Geometry {
  const random = seeded(seed);
  const count = 12;
  return merge(
    Array.from({ length: count }, (_, i) => {
      const [length, rise, bend] = [random(0.8, 1.15), 1.45 - (0.6 * i) / count, random(1.1, 1.7)];
      const [angle, roll] = [i * GOLDEN_ANGLE + random(-0.3, 0.3), random(-0.35, 0.35)];
      return surface(1, 4, (u, v) => {
        const slope = rise - bend * (1 - v);
        const across = (0.5 - u) * 0.38 * length;
        const y = ((Math.cos(slope) - Math.cos(rise)) * length) / bend + across * roll * (1 - v);
        return turned(angle, across, y, ((Math.sin(rise) - Math.sin(slope)) * length) / bend);
      });
    }),
  );
}

/** A low dome, a metre across. */
export function carpet(): Geometry {
  return surface(2, 2, (u, v) => [u - 0.5, 0.16 - 0.2 * Math.hypot(u - 0.5, v - 0.5), v - 0.5]);
}

/** Three crossed cards that lean outwards. */
export function grass(): Geometry {
  const card = (angle: number) =>
    surface(1, 1, (u, v) => turned(angle, (u - 0.5) * 0.7, 0.45 * (1 - v), 0.16 * (1 - v)));
  return merge([0, 2.1, 4.2].map(card));
}
