/** `Vertex.identity` for a mesh: a number that it keeps for life, and that the same scene gives it on every load. */
import { cellRandom, vec3 } from '../shading/gpu.ts';
import { hashNumbers } from '../core/maths.ts';
import { remember } from '../core/remember.ts';

/** The uniform that holds it. */
export const IDENTITY = 'ogIdentity';

/** With an instance's index added, a 32-bit float still holds it exactly. */
const RANGE = 2 ** 22;

const identities = new WeakMap<object, number>();
const claims = new WeakMap<object, Map<number, number>>();

/**
 * It comes from where the mesh first stood, and from its vertex count. Meshes of one material that start out alike
 * take turns. `matrix` is column-major; one that mirrors is read as glTF's, so that the engines agree.
 */
export function identityOf(mesh: object, material: object, matrix: ArrayLike<number>, vertexCount: number): number {
  const known = identities.get(mesh);
  if (known !== undefined) return known;
  const [a, b, c, , d, e, f, , g, h, i, , x, y, z] = Array.from(matrix);
  const mirrored = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0;
  // The odd offset keeps round coordinates away from the hash's steps.
  const place = hashNumbers(
    0,
    [mirrored ? -x : x, y, z].map((value) => 37.3 * value + 0.00041),
  );
  const taken = remember(claims, material, () => new Map<number, number>());
  const key = place + vertexCount;
  taken.set(key, (taken.get(key) ?? 0) + 1);
  const identity = Math.floor(RANGE * cellRandom(vec3(place, vertexCount, taken.get(key)!)).x);
  identities.set(mesh, identity);
  return identity;
}
