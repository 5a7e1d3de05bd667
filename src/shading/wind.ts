import { dot, sin, vec3, type Vec3 } from './gpu.ts';

/** How air moves a light, hanging thing: a level vector up to about 1 long. Gusts roll across the scene. */
export function windSway(positionMetres: Vec3, seconds: number): Vec3 {
  const gust = 0.6 + 0.4 * sin(0.45 * seconds - dot(positionMetres, vec3(0.21, 0, 0.13)));
  // A pendulum half a metre long swings at about four radians a second.
  const swing = sin(
    vec3(1.7, 2.3, 4.1)
      .mul(seconds)
      .add(positionMetres.zxy.mul(1.3))
      .add(dot(positionMetres, vec3(1.9))),
  );
  return vec3(0.3 + 0.5 * swing.x + 0.2 * swing.z, 0, 0.5 * swing.y - 0.15 * swing.z).mul(gust);
}
