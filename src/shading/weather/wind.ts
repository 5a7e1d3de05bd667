import { dot, sin, vec3, type Vec3 } from '../gpu.ts';
import { angleAt } from './clock.ts';

const GUST_RADIANS_PER_SECOND = 0.45;

function anglesAt(seconds: number, radiansPerSecond: Vec3): Vec3 {
  return vec3(
    angleAt(seconds, radiansPerSecond.x),
    angleAt(seconds, radiansPerSecond.y),
    angleAt(seconds, radiansPerSecond.z),
  );
}

function swayAtPace(positionMetres: Vec3, seconds: number, pace: number): Vec3 {
  const gust =
    0.6 + 0.4 * sin(angleAt(seconds, pace * GUST_RADIANS_PER_SECOND) - dot(positionMetres, vec3(0.21, 0, 0.13)));
  // A pendulum half a metre long swings at about four radians a second.
  const swing = sin(
    anglesAt(seconds, vec3(1.7, 2.3, 4.1).mul(pace))
      .add(positionMetres.zxy.mul(1.3))
      .add(dot(positionMetres, vec3(1.9))),
  );
  return vec3(0.3 + 0.5 * swing.x + 0.2 * swing.z, 0, 0.5 * swing.y - 0.15 * swing.z).mul(gust);
}

/** How air moves a light, hanging thing: a level vector up to about 1 long. Gusts roll across the scene. */
export function windSway(positionMetres: Vec3, seconds: number): Vec3 {
  return swayAtPace(positionMetres, seconds, 1);
}

/** Metres that the top of a 30 m tree leans in the strongest wind. */
const TOP_LEAN = 0.9;

/** How far the strongest wind moves wood that is this high above its root. A stem bends as a beam does. */
export function trunkSway(positionMetres: Vec3, heightMetres: number, seconds: number): Vec3 {
  // Neighbours sway out of step, but a tree's own limbs nearly together.
  const phase = dot(positionMetres, vec3(0.11, 0, 0.07));
  const gust = 0.6 + 0.4 * sin(angleAt(seconds, GUST_RADIANS_PER_SECOND) - phase);
  const swing = sin(anglesAt(seconds, vec3(1.1, 0.8, 1.7)).add(vec3(1.3, -0.9, 2).mul(phase)));
  const lean = vec3(0.45 + 0.4 * swing.x + 0.15 * swing.z, 0, 0.35 * swing.y);
  return lean.mul((gust * TOP_LEAN * heightMetres * heightMetres) / (600 + 10 * heightMetres));
}

/** How far the strongest wind moves a leaf about its twig. */
export function leafFlutter(positionMetres: Vec3, seconds: number): Vec3 {
  const sway = swayAtPace(positionMetres, seconds, 1.5);
  return vec3(sway.x, 0.6 * sway.z, sway.z).mul(0.14);
}
