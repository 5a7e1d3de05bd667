import { Ray, Vector3 } from 'three';
import type { Occluder, Point } from '../../src/index.ts';

/** The cosine-weighted share of the sky that a level surface sees, by brute force. Instances may only be translated. */
export function castSky(occluders: Occluder[], point: Point, rays: number): number {
  const [ray, a, b, c, hit] = [new Ray(), new Vector3(), new Vector3(), new Vector3(), new Vector3()];
  const blocks = ({ geometry: { positions }, transforms, medium }: Occluder) => {
    for (let m = 0; medium !== 'ground' && m < transforms.length; m += 16) {
      ray.origin.fromArray(point).sub(a.fromArray(transforms, m + 12));
      for (let at = 0; at < positions.length; at += 9) {
        if (ray.distanceSqToPoint(a.fromArray(positions, at)) > 1 && medium === 'foliage') continue;
        if (ray.intersectTriangle(a, b.fromArray(positions, at + 3), c.fromArray(positions, at + 6), false, hit))
          return true;
      }
    }
    return false;
  };
  let open = 0;
  for (let i = 0; i < rays; i++) {
    ray.direction.setFromSphericalCoords(1, Math.acos(Math.sqrt((i + 0.5) / rays)), i * 2.39996);
    if (!occluders.some(blocks)) open++;
  }
  return open / rays;
}
