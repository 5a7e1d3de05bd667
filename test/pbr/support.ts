import fc from 'fast-check';
import { vec3 } from 'oldgrowth/pbr';

export const UP = vec3(0, 0, 1);
export const WHITE = vec3(1);

export const direction = (cosine, turn = 0) => {
  const sine = Math.sqrt(1 - cosine * cosine);
  return vec3(sine * Math.cos(turn), sine * Math.sin(turn), cosine);
};

/** ∫ f dω over the upper hemisphere by the midpoint rule, for an f that is symmetric about y = 0. */
export function integrate(f, rings = 300, spokes = 150) {
  let sum = 0;
  for (let ring = 0; ring < rings; ring++) {
    const polar = (Math.PI / 2) * ((ring + 0.5) / rings);
    for (let spoke = 0; spoke < spokes; spoke++) {
      sum += f(direction(Math.cos(polar), (Math.PI * (spoke + 0.5)) / spokes)) * Math.sin(polar);
    }
  }
  return (sum * Math.PI * Math.PI) / (rings * spokes);
}

export const between = (min, max) => fc.integer({ min: 0, max: 1e6 }).map((i) => min + ((max - min) * i) / 1e6);
export const anyDirection = fc.tuple(between(0.02, 1), between(0, 2 * Math.PI)).map(([c, t]) => direction(c, t));
export const anyColor = (min = 0) => fc.tuple(...Array(3).fill(between(min, 1))).map(([r, g, b]) => vec3(r, g, b));
export const holds = (...property) => fc.assert(fc.property(...property), { seed: 11, numRuns: 200 });
