/**
 * Tells whether a scene is the one that was baked. The moments of its triangles' corners are the same whatever the
 * order of the parts, and whether they are instanced, indexed or merged.
 */
import { POINT, type Shape } from './shape.ts';
import type { World } from './world.ts';

export interface Fingerprint {
  /** Sums of pᵢ·pⱼ over all corners p = (x, y, z, 1), as a 4×4 matrix. The last is their number. */
  moments: number[];
  /** Mean linear RGB of what stands, times its coverage. */
  color: number[];
  /** A hash of the tree list, the canopy map and the ground height. */
  listed: number;
}

/** Room for single-precision matrices, as a share of the scene's reach. */
const PLACE_TOLERANCE = 2e-6;
/** Engines reduce images differently, so only a plain change of colour counts. */
const COLOR_RATIO = 2;
const COLOR_SAMPLES = 2048;

type Measure = Omit<Fingerprint, 'listed'>;

function measure(shape: Shape): Measure {
  const { triangles } = shape;
  const moments = Array<number>(16).fill(0);
  const p = new Float64Array([0, 0, 0, 1]);
  for (let corner = 0; corner < triangles.count * 3; corner++) {
    if (corner % 3 === 0) triangles.select(corner / 3);
    for (let axis = 0; axis < 3; axis++) p[axis] = triangles.corners[(corner % 3) * 3 + axis];
    for (let i = 0; i < 16; i++) moments[i] += p[i >> 2] * p[i & 3];
  }
  const color = [0, 0, 0];
  shape.sample(shape.area / COLOR_SAMPLES).forEach((value, i, points) => {
    const channel = (i % POINT) - 4;
    if (channel >= 0 && channel < 3) color[channel] += (value * points[i - channel - 1]) / COLOR_SAMPLES;
  });
  return { moments, color };
}

export function fingerprintOf({ given, scene }: World): Fingerprint {
  const measured = new Map<Shape, Measure>();
  const moments = Array<number>(16).fill(0);
  const color = [0, 0, 0];
  for (const { shape, matrix } of given) {
    const own = measured.get(shape) ?? measure(shape);
    measured.set(shape, own);
    for (let i = 0; i < 256; i++)
      moments[i >> 4] += matrix[(i & 12) + (i >> 6)] * own.moments[i & 15] * matrix[(i & 3) * 4 + ((i >> 4) & 3)];
    for (let channel = 0; channel < 3; channel++) color[channel] += own.color[channel] * own.moments[15];
  }
  const listed = JSON.stringify([scene.trees, scene.canopy, scene.groundHeight]);
  let hash = 0;
  for (let i = 0; i < listed.length; i++) hash = (Math.imul(hash, 31) + listed.charCodeAt(i)) | 0;
  return { moments, color: color.map((sum) => sum / moments[15] || 0), listed: hash };
}

/** Whether the scene is the baked one mirrored in X, as Babylon.js imports glTF. Throws if it is another scene. */
export function isMirrored(baked: Fingerprint, scene: Fingerprint): boolean {
  const stale = (why: string): Error =>
    new Error(`oldgrowth: the baked light is stale: ${why}. Run "oldgrowth bake" again.`);
  if (scene.listed !== baked.listed) throw stale('the options trees, canopy or groundHeight differ');
  const count = baked.moments[15];
  if (scene.moments[15] !== count)
    throw stale(`it was made for ${count / 3} triangles and the scene has ${scene.moments[15] / 3}`);
  if (
    baked.color.some(
      (value, i) => Math.abs(Math.log((value + 0.005) / (scene.color[i] + 0.005))) > Math.log(COLOR_RATIO),
    )
  ) {
    throw stale('the materials have changed');
  }
  const reach = Math.sqrt((baked.moments[0] + baked.moments[5] + baked.moments[10]) / count) || 0;
  const scales = [reach, reach, reach, 1];
  for (const x of [1, -1]) {
    const same = baked.moments.every((value, i) => {
      const sign = (i >> 2 ? 1 : x) * (i & 3 ? 1 : x);
      return Math.abs(value * sign - scene.moments[i]) <= PLACE_TOLERANCE * count * scales[i >> 2] * scales[i & 3];
    });
    if (same) return x < 0;
  }
  throw stale('meshes have been moved or reshaped');
}
