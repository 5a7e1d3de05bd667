/** The rain forest's plants, grown from rings and cards. Each stands on the origin. */
import { noise, seeded, smoothstep, type Random } from '../../forest/random.ts';
import { tube, type Ring } from '../../forest/wood.ts';
import { merge, surface } from '../../stage/geometry.ts';
import type { Geometry, Vec3 } from '../../stage/index.ts';
import { add, cross, mix, normalise, scale, subtract } from '../../stage/maths.ts';

export interface Plant {
  wood: Geometry;
  leaves: Geometry;
}

const GOLDEN_ANGLE = 2.39996;
const UP: Vec3 = [0, 1, 0];

const [OLD_FROND, NEW_FROND, WITHERED]: Vec3[] = [
  [0.8, 0.85, 0.9],
  [1.5, 1.25, 0.8],
  [1.9, 0.55, 0.6],
];

const heading = (azimuth: number, rise: number): Vec3 => [
  Math.sin(azimuth) * Math.cos(rise),
  Math.sin(rise),
  Math.cos(azimuth) * Math.cos(rise),
];

interface Limb {
  from: Vec3;
  azimuth: number;
  /** Radians above the level, at its start and at its end. */
  rises: [number, number];
  length: number;
  radius: number;
  /** Radians by which each stretch may stray. */
  crook: number;
}

function grow({ from, azimuth, rises, length, radius, crook }: Limb, stretches: number, random: Random): Ring[] {
  const rings: Ring[] = [{ centre: from, radius }];
  for (let i = 1; i <= stretches; i++) {
    const along = i / stretches;
    azimuth += random(-crook, crook);
    const way = heading(azimuth, rises[0] + (rises[1] - rises[0]) * along + random(-crook, crook));
    rings.push({
      centre: add(rings[i - 1].centre, scale(way, length / stretches)),
      radius: radius * (1 - 0.82 * along),
    });
  }
  return rings;
}

/** The place, girth and bearing of a limb at a share of its length. */
function along(rings: Ring[], share: number): Ring & { azimuth: number } {
  const place = Math.min(share, 0.999) * (rings.length - 1);
  const [before, after] = rings.slice(Math.floor(place));
  const [x, , z] = subtract(after.centre, before.centre);
  const radius = before.radius + (after.radius - before.radius) * (place % 1);
  return { centre: mix(before.centre, after.centre, place % 1), radius, azimuth: Math.atan2(x, z) };
}

/** Flat sprays to either side of a limb, and one at its end. */
function sprays(rings: Ring[], count: number, size: number, droop: number, random: Random): Geometry[] {
  return Array.from({ length: count }, (_, i) => {
    const { centre, azimuth } = along(rings, 1 - (0.72 * i) / count);
    const turn = i && (i % 2 ? 1 : -1) * random(0.5, 1.2);
    const way = heading(azimuth + turn, -droop * random(0.3, 1.7));
    const level = normalise(cross(way, UP));
    const side = normalise(add(level, scale(cross(level, way), random(-0.7, 0.7))));
    const length = size * random(0.75, 1.2);
    return surface(1, 1, (u, v) => add(centre, add(scale(way, (1 - v) * length), scale(side, (u - 0.5) * length))));
  });
}

/** Skins a stem whose foot spreads into buttress roots, and goes on below uneven ground. */
export function buttressed(stem: Ring[], flare: number, random: Random): Geometry {
  const [foot, next] = stem;
  const girth = foot.radius;
  const roots = Array.from({ length: 7 }, (_, i) => ({
    angle: 0.9 * (i + random(-0.3, 0.3)),
    size: random(0.45, 1.1),
  }));
  const low = [-1, -0.3, 0, 0.15, 0.32, 0.55, 0.85, 1.25, 1.8, 2.6, 3.6, 5]
    .map((radii) => (radii * girth) / (next.centre[1] - foot.centre[1]))
    .filter((share) => share < 0.9)
    .map((share) => ({ centre: mix(foot.centre, next.centre, share), radius: girth + (next.radius - girth) * share }));
  const shift = random(0, 99);
  return tube([...low, ...stem.slice(1)], girth > 0.35 ? 44 : 10, ({ centre }, angle) => {
    const rise = Math.max(centre[1] / girth, -0.4);
    const ridge = (root: (typeof roots)[number]) =>
      root.size * Math.exp(17 * (Math.cos(angle - root.angle - 0.06 * Math.sin(rise + root.angle)) - 1));
    const ridges = roots.reduce((sum, root) => sum + ridge(root), 0);
    const burls = 0.09 * noise(shift + 1.6 * Math.cos(angle) + 0.5 * rise, 1.6 * Math.sin(angle) + 0.3 * rise);
    const spread =
      0.3 * Math.exp(-rise / 1.6) + ridges * (1.15 * Math.exp(-rise / 0.55) + 0.38 * Math.exp(-rise / 2.2));
    return 1 + burls + flare * spread;
  });
}

/** Skins a heavy limb, with a collar where it starts and with cushions of moss along it. */
function gnarled(limb: Ring[], sides: number): Geometry {
  const rings = Array.from({ length: 3 * limb.length }, (_, i) => along(limb, i / (3 * limb.length - 1)));
  return tube(rings, sides, (ring, angle) => {
    const [x, y, z] = ring.centre;
    const collar = 0.9 * Math.exp(-0.8 * rings.indexOf(ring as never));
    return 1 + collar + 0.3 * noise(1.9 * (x + z) + Math.cos(angle), 1.9 * y + Math.sin(angle));
  });
}

export interface Conifer {
  seed: number;
  height: number;
  radius: number;
  /** The share of the trunk below the crown, where only dead limbs are left. */
  bare: number;
  limbs: number;
}

export function conifer({ seed, height, radius, bare, limbs }: Conifer): Plant {
  const random = seeded(seed);
  const stem = grow(
    { from: [0, 0, 0], azimuth: 0, rises: [1.57, 1.57], length: height, radius, crook: 0.03 },
    9,
    random,
  );
  const [wood, leaves]: Geometry[][] = [[buttressed(stem, radius > 0.3 ? 1 : 0.4, random)], []];
  const longest = 1.3 + 0.1 * height;
  for (let i = 0; i < limbs; i++) {
    const up = (i + random()) / limbs;
    const length = longest * (1.04 - up) ** 0.8 * random(0.6, 1.1);
    const from = along(stem, bare + (1 - bare) * up).centre;
    const rises: Limb['rises'] = [0.5 * up, 0.6 * up - 0.6];
    const limb = grow(
      { from, azimuth: i * GOLDEN_ANGLE, rises, length, radius: 0.013 * length, crook: 0.1 },
      3,
      random,
    );
    const size = 0.62 + 0.04 * height;
    wood.push(tube(limb, 3));
    leaves.push(...sprays(limb, Math.ceil((2.6 * length) / size), size, 0.45, random));
  }
  for (let i = 0; i < 0.7 * bare * height && radius > 0.3; i++) {
    const { centre, radius: girth } = along(stem, random(4.5 / height, bare));
    const stub = {
      from: centre,
      azimuth: i * GOLDEN_ANGLE,
      length: girth + random(0.6, 3),
      radius: random(0.04, 0.08),
    };
    wood.push(tube(grow({ ...stub, rises: [0.15, -0.6], crook: 0.2 }, 4, random), 5));
  }
  return { wood: merge(wood), leaves: merge(leaves) };
}

/** A bigleaf maple: a leaning bole, and long, arching limbs for moss to hang from. */
export function maple(seed: number, height: number, radius: number): Plant {
  const random = seeded(seed);
  const bole = { from: [0, 0, 0], azimuth: 0, rises: [1.45, 1.3], length: height, radius, crook: 0.12 } satisfies Limb;
  const stem = grow(bole, 9, random);
  const [wood, leaves]: Geometry[][] = [[buttressed(stem, 0.7, random)], []];
  for (let i = 0; i < 11; i++) {
    const up = 0.13 + 0.075 * i;
    const { centre, radius: girth } = along(stem, up);
    const length = height * (0.56 - 0.32 * up) * random(0.8, 1.1);
    const rises: Limb['rises'] = [0.75 + 0.5 * up, 1.1 * up - 0.55];
    const limb = grow(
      { from: centre, azimuth: i * GOLDEN_ANGLE, rises, length, radius: 0.46 * girth, crook: 0.3 },
      8,
      random,
    );
    wood.push(gnarled(limb, 9));
    leaves.push(...sprays(limb.slice(5), 3, 1.9, 0.2, random));
    for (let k = 0; k < 4; k++) {
      const fork = along(limb, 0.4 + 0.15 * k);
      const azimuth = fork.azimuth + (k % 2 ? 1 : -1) * random(0.5, 1.1);
      const branch = { from: fork.centre, azimuth, length: length * random(0.28, 0.45), radius: 0.55 * fork.radius };
      const twig = grow({ ...branch, rises: [0.7, -0.1], crook: 0.25 }, 3, random);
      wood.push(tube(twig, 4));
      leaves.push(...sprays(twig.slice(1), up < 0.3 ? 3 : 5, 1.9, 0.2, random));
    }
  }
  return { wood: merge(wood), leaves: merge(leaves) };
}

/** A vine maple: thin stems that bow outwards, with their leaves in level tiers. */
export function vineMaple(seed: number): Plant {
  const random = seeded(seed);
  const stems = Array.from({ length: 6 }, (_, i) => {
    const stem = { from: [0, -0.2, 0] as const, azimuth: i * GOLDEN_ANGLE, length: random(3, 6), radius: 0.04 };
    return grow({ ...stem, rises: [1.5, random(-0.2, 0.5)], crook: 0.2 }, 7, random);
  });
  return {
    wood: merge(stems.map((stem) => tube(stem, 5))),
    leaves: merge(stems.flatMap((stem) => sprays(stem.slice(3), 9, 1, 0.1, random))),
  };
}

/** A shuttlecock of fronds, upright in the middle and lying down at the rim. `lift` is the steepest's angle. */
export function swordFern(seed: number, count: number, lift: number): Geometry {
  const random = seeded(seed);
  return merge(
    Array.from({ length: count }, (_, i) => {
      const [length, rise, bend] = [random(0.85, 1.3), lift - (0.85 * i) / count, random(0.8, 1.9)];
      const [azimuth, twist] = [i * GOLDEN_ANGLE + random(-0.3, 0.3), random(-0.7, 0.7)];
      const frond = surface(1, 4, (u, v) => {
        const slope = rise - bend * (1 - v);
        const across = (0.5 - u) * 0.23 * length;
        const y = ((Math.cos(slope) - Math.cos(rise)) * length) / bend + across * twist * (1 - v);
        const out = scale(heading(azimuth, 0), 0.06 + ((Math.sin(rise) - Math.sin(slope)) * length) / bend);
        return add(add(out, scale(heading(azimuth + Math.PI / 2, 0), across)), [0, y, 0]);
      });
      // Each frond is shaded by the others towards its foot, and the oldest have turned brown.
      const tint = i >= count - 3 ? WITHERED : scale(mix(OLD_FROND, NEW_FROND, random() ** 2), random(0.7, 1));
      const colours = [1, 0.95, 0.7, 0.4, 0.15].flatMap((light) => [...scale(tint, light), ...scale(tint, light)]);
      return { ...frond, colours };
    }),
  );
}

export function fallenLimb(seed: number): Geometry {
  const random = seeded(seed);
  const lying = { rises: [0.03, -0.03], crook: 0.12 } satisfies Partial<Limb>;
  const limb = grow({ ...lying, from: [0, 0.03, -0.9], azimuth: 0, length: 1.8, radius: 0.04 }, 5, random);
  const twigs = [0.3, 0.5, 0.7].map((share, i) => {
    const { centre, radius } = along(limb, share);
    return grow({ ...lying, from: centre, azimuth: i % 2 ? 0.7 : -0.8, length: 0.6, radius: radius / 2 }, 2, random);
  });
  return merge([limb, ...twigs].map((rings) => tube(rings, 4)));
}

/** A half-buried stone, a metre across. */
export const stone = (): Geometry =>
  surface(12, 5, (u, v) => {
    const [x, y, z] = heading(2 * Math.PI * u, 1.57 - 2 * v);
    const radius = 0.5 + 0.16 * noise(1.7 * x + y, 1.7 * z);
    return [radius * x, 0.5 * radius * y - 0.04, 0.8 * radius * z];
  });

/** Dead leaves, strewn over a square metre or two. */
export function fallenLeaves(seed: number): Geometry {
  const random = seeded(seed);
  return merge(
    Array.from({ length: 9 }, () => {
      const [azimuth, size, tint] = [
        random(0, 7),
        random(0.16, 0.27),
        mix([0.5, 0.35, 0.3], [1, 1, 0.7], random() ** 2),
      ];
      const [way, side] = [heading(azimuth, random(0, 0.4)), heading(azimuth + Math.PI / 2, random(-0.3, 0.3))];
      const foot: Vec3 = [random(-0.7, 0.7), 0.025, random(-0.7, 0.7)];
      const card = surface(1, 1, (u, v) => add(foot, scale(add(scale(way, 1 - v), scale(side, u - 0.5)), size)));
      return { ...card, colours: [...tint, ...tint, ...tint, ...tint] };
    }),
  );
}

/** The foot of a trunk, from its roots to a saw cut: a stump, or on its side a windfall. */
export function sawnButt(radius: number, height: number, seed: number): Geometry {
  const sides = 44;
  const stem = [0, height].map((y): Ring => ({ centre: [0, y, 0], radius }));
  const side = buttressed(stem, 0.55, seeded(seed));
  // The two cuts of a felling meet in a step, and the rim has rotted away in bites.
  const onCut = (x: number, z: number, out: number): Vec3 => {
    const bite = out ** 6 * 0.3 * Math.max(noise((4 * x) / radius, (4 * z) / radius + seed), 0);
    return [x, height + radius * (0.24 * smoothstep(-0.1, 0.1, -0.3 - (0.4 * x + z) / radius) - bite), z];
  };
  const positions = Array.from(side.positions);
  const first = positions.length - 3 * (sides + 1);
  for (let at = first; at < positions.length; at += 3)
    positions[at + 1] = onCut(positions[at], positions[at + 2], 1)[1];
  const top = surface(sides, 10, (u, v) => {
    const at = first + 3 * Math.round(u * sides);
    return onCut((1 - v) * positions[at], (1 - v) * positions[at + 2], 1 - v);
  });
  return merge([
    { ...side, positions },
    { ...top, normals: Array.from(top.positions, (_, i) => Number(i % 3 === 1)) },
  ]);
}
