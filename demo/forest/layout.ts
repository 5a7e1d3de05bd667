import type { Placement, Vec3 } from '../stage/index.ts';
import { noise, seeded, smoothstep } from './random.ts';
import { fromTrail, groundHeight, openness } from './terrain.ts';

export interface Spot extends Placement {
  position: Vec3;
  scale: number;
}

interface Sowing {
  seed: number;
  /** Metres between plants where all are kept. */
  spacing: number;
  radius: number;
  sizes: [number, number];
  /** The chance that a plant grows here. */
  chance(x: number, z: number): number;
}

const spot = (x: number, z: number, yaw: number, scale: number, lean = 0): Spot => ({
  position: [x, groundHeight(x, z), z],
  rotation: [lean, yaw, 0],
  scale,
});

/** A jittered grid, in which a cell's plant does not depend on how far the forest reaches. */
function sow({ seed, spacing, radius, sizes, chance }: Sowing): Spot[] {
  const spots: Spot[] = [];
  const cells = Math.ceil(radius / spacing);
  for (let row = -cells; row <= cells; row++) {
    for (let column = -cells; column <= cells; column++) {
      const random = seeded(seed + (row * 1024 + column) / 65536);
      const [x, z] = [(column + random(-0.42, 0.42)) * spacing, (row + random(-0.42, 0.42)) * spacing];
      if (Math.hypot(x, z) > radius || random() >= chance(x, z)) continue;
      spots.push(spot(x, z, random(0, 2 * Math.PI), random(...sizes), random(0, 0.05)));
    }
  }
  return spots;
}

const clearOf = (spots: Spot[], metres: number, x: number, z: number) =>
  Number(spots.every(({ position }) => Math.hypot(position[0] - x, position[2] - z) > metres));

/** Where everything grows, out to a radius in metres. */
export function layOut(radius: number) {
  // These few are placed to frame the trail.
  const giants = [
    spot(-1.6, 6.5, 0.4, 1.15),
    spot(6.4, 3.2, 2, 1.05),
    spot(-6.2, -3, 4, 0.95),
    spot(3.4, -7.5, 1, 0.9),
  ];
  const wooded = (x: number, z: number, verge: number) =>
    Number(openness(x, z) < 0.4 && fromTrail(x, z) > verge) * clearOf(giants, verge + 3, x, z);
  const edge = (x: number, z: number) => Math.sin(Math.PI * openness(x, z));
  const near = (x: number, z: number, metres: number) => smoothstep(metres, 0.4 * metres, Math.hypot(x, z + 2));
  const offTrail = (x: number, z: number, metres: number) => smoothstep(metres, metres + 0.5, fromTrail(x, z));

  const trees = sow({ seed: 1, spacing: 8.2, radius, sizes: [0.75, 1.15], chance: (x, z) => 0.92 * wooded(x, z, 2.6) });
  const isOak = ({ position: [x, , z] }: Spot) => noise(x / 7, z / 7) + 2 * openness(0.8 * x, 0.8 * z - 5) > 0.4;
  const standing = [...giants, ...trees];
  return {
    giants,
    firs: trees.filter((tree) => !isOak(tree)),
    oaks: trees.filter(isOak),
    saplings: sow({
      seed: 20,
      spacing: 6,
      radius: 0.8 * radius,
      sizes: [0.6, 1.25],
      chance: (x, z) =>
        (0.22 * wooded(x, z, 3.5) + 0.45 * edge(x, z) * offTrail(x, z, 4)) * clearOf(standing, 1.8, x, z),
    }),
    shrubs: sow({
      seed: 40,
      spacing: 3.4,
      radius: 0.6 * radius,
      sizes: [0.6, 1.3],
      chance: (x, z) => (0.14 * wooded(x, z, 3) + 0.5 * edge(x, z)) * offTrail(x, z, 2.5),
    }),
    ferns: sow({
      seed: 60,
      spacing: 1.05,
      radius: 0.7 * radius,
      sizes: [0.6, 1.25],
      chance: (x, z) =>
        smoothstep(-0.9, -0.1, noise(x / 4.5, z / 4.5)) *
        (1 - openness(x, z)) *
        (0.12 + 0.88 * near(x, z, 42)) *
        offTrail(x, z, 0.95),
    }),
    sorrel: sow({
      seed: 70,
      spacing: 0.6,
      radius: Math.min(radius, 24),
      sizes: [0.7, 1.2],
      chance: (x, z) => smoothstep(-0.5, 0.2, noise(x / 2, z / 2 + 40)) * (1 - openness(x, z)) * offTrail(x, z, 0.6),
    }),
    grass: sow({
      seed: 80,
      spacing: 0.36,
      radius: Math.min(radius, 44),
      sizes: [0.55, 1.25],
      chance: (x, z) => openness(x, z) * offTrail(x, z, 0.45),
    }),
    logs: [lying(8.2, 7.6, -0.45), lying(-7, 1.5, -0.5), lying(-9, -17, 0.9), lying(12, -9, 2.2), lying(-6, 21, 0.2)],
  };
}

export const LOG_LENGTH = 8;

/** A log that follows the slope. */
function lying(x: number, z: number, yaw: number): Spot {
  const [dx, dz] = [(Math.cos(yaw) * LOG_LENGTH) / 2, (-Math.sin(yaw) * LOG_LENGTH) / 2];
  const [head, foot] = [groundHeight(x + dx, z + dz), groundHeight(x - dx, z - dz)];
  return {
    position: [x, (head + foot) / 2 + 0.3, z],
    rotation: [0, yaw, Math.atan2(head - foot, LOG_LENGTH)],
    scale: 1,
  };
}
