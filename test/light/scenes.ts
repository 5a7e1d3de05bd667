import type { Look, Occluder, Point } from '../../src/index.ts';

export const UP: Point = [0, 1, 0];

export function look(changes: Partial<Look> = {}): Look {
  const plain = { name: '', textureNames: [], opacity: 1, alphaCutoff: 0.5, metalness: 0, roughness: 1 };
  return {
    ...plain,
    color: [0, 0, 0],
    alphaMode: 'opaque',
    doubleSided: true,
    refractive: false,
    unlit: false,
    ...changes,
  };
}

export const leafLook = (color: Point = [0, 0, 0]) => look({ color, diffuseTransmission: { factor: 0.5, color } });

export const place = ([x, y, z] = [0, 0, 0], [sx, sy, sz] = [1, 1, 1]) => [
  sx,
  0,
  0,
  0,
  0,
  sy,
  0,
  0,
  0,
  0,
  sz,
  0,
  x,
  y,
  z,
  1,
];

export function part(medium: Occluder['medium'], positions: number[], its = look(), places = [place()]): Occluder {
  const geometry = { positions: Float32Array.from(positions) };
  return { name: medium, medium, geometry, look: its, transforms: Float32Array.from(places.flat()) };
}

export const quad = (a, b, c, d): number[] => [a, b, c, a, c, d].flat();

export function ground(size = 400, albedo = 0, height = (_x: number, _z: number) => 0, tiles = 1): Occluder {
  const corner = (i, j) => [
    (i / tiles - 0.5) * size,
    height((i / tiles - 0.5) * size, (j / tiles - 0.5) * size),
    (j / tiles - 0.5) * size,
  ];
  const positions = Array.from({ length: tiles ** 2 }, (_, n) => {
    const [i, j] = [n % tiles, Math.floor(n / tiles)];
    return quad(corner(i, j), corner(i, j + 1), corner(i + 1, j + 1), corner(i + 1, j));
  });
  return part('ground', positions.flat(), look({ color: [albedo, albedo, albedo] }));
}

export function box([x0, y0, z0], [x1, y1, z1]): number[] {
  const [low, high] = [y0, y1].map((y) => [
    [x0, y, z0],
    [x1, y, z0],
    [x1, y, z1],
    [x0, y, z1],
  ]);
  const sides = low.flatMap((_, i) => quad(low[i], low[(i + 1) % 4], high[(i + 1) % 4], high[i]));
  return [...quad(...low), ...quad(...high), ...sides];
}

export function random(seed: number) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Triangles of one `area` each, at random in a box: at random angles, or level. */
export function leaves(count: number, area: number, min: number[], max: number[], level = false): number[] {
  const next = random(count);
  const leg = Math.sqrt(2 * area);
  return Array.from({ length: count }, () => {
    const at = min.map((low, axis) => low + (max[axis] - low) * next());
    const [y, turn] = [level ? 1 : next(), next() * 2 * Math.PI];
    const [c, s] = [Math.cos(turn), Math.sin(turn)];
    const edges = [
      [0, 0, 0],
      [-s, 0, c],
      [y * c, -Math.sqrt(1 - y * y), y * s],
    ];
    return edges.flatMap((edge) => at.map((value, axis) => value + edge[axis] * leg));
  }).flat();
}

/** 25 trees, 12 m tall and 7 m apart, east of the origin, in units of `1 / scale` metres. */
export function grove(scale = 1, mirror = 1): Occluder[] {
  const size = [scale * mirror, scale, scale];
  const spots = Array.from({ length: 25 }, (_, i) =>
    place([(3.5 + (i % 5) * 7) * scale * mirror, 0, (Math.floor(i / 5) - 2) * 7 * scale], size),
  );
  return [
    part('foliage', leaves(1200, 0.12, [-3, 6, -3], [3, 12, 3]), leafLook([0.15, 0.3, 0.05]), spots),
    part('timber', box([-0.3, 0, -0.3], [0.3, 9, 0.3]), look({ color: [0.15, 0.12, 0.1] }), spots),
    { ...ground(400, 0.15), transforms: Float32Array.from(place([0, 0, 0], size)) },
  ];
}

export const IN_GROVE: Point = [14, 0, 3.5];
export const stops = (a: number, b: number) => Math.abs(Math.log2(a / b));
