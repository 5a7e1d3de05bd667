/** Shapes and measures that the moss tests share, in Node and in the page. */
import { merge, surface } from '../../demo/stage/geometry.ts';
import type { Picture } from '../../demo/stage/picture.ts';
import type { Geometry, Vec3 } from '../../demo/stage/types.ts';
import { add, cross, mix, normalise, scale } from '../../demo/stage/maths.ts';

/** An open tube between two points. */
export function pole(from: Vec3, to: Vec3, radius: number): Geometry {
  const axis = normalise(add(to, scale(from, -1)));
  const side = normalise(cross(axis, [0.13, 0.01, 1]));
  const other = cross(axis, side);
  return surface(10, 8, (u, v) => {
    const out = add(scale(side, Math.cos(2 * Math.PI * u)), scale(other, Math.sin(2 * Math.PI * u)));
    return add(mix(to, from, v), scale(out, radius * (0.8 + 0.2 * v)));
  });
}

/** A 16 m trunk with equal limbs all the way up, which climb by `rise` metres over 3. */
export function tree(root: Vec3 = [0, 0, 0], rise = 1.8, radius = 0.3): Geometry {
  const limbs = Array.from({ length: 24 }, (_, i) => {
    const start = add(root, [0, 2.5 + 0.5 * i, 0]);
    return pole(start, add(start, [3 * Math.cos(2.4 * i), rise, 3 * Math.sin(2.4 * i)]), 0.07);
  });
  return merge([pole(root, add(root, [0, 16, 0]), radius), ...limbs]);
}

/** Red, so that any green is moss. */
export const RED_BARK = { name: 'bark', colour: [0.25, 0.01, 0.01], roughness: 0.85 } as const;

/** Of the drawn pixels in a rectangle, the share that is moss. */
export function mossShare(picture: Picture, left = 0, top = 0, width = picture.width, height = picture.height): number {
  let [green, drawn] = [0, 0];
  for (let y = top; y < top + height; y++) {
    for (let x = left; x < left + width; x++) {
      const [r, g, , alpha] = picture.at(x, y);
      if (alpha) drawn++;
      if (alpha && g > 0.7 * r) green++;
    }
  }
  return green / drawn;
}

/** Upright stripes a sixteenth wide, as a map of two texel values. */
export function stripes(even: number[], odd: number[]) {
  return { width: 64, height: 1, data: Array.from({ length: 64 }, (_, x) => (x & 4 ? odd : even)).flat() };
}

/** One mesh and one material, coloured by vertex. Its crown is orange, so that no test for green can find it. */
export function addAutumnTree(stage) {
  const crown = surface(7, 2, (u, v) => {
    const radius = 1.5 * (1 - Math.abs(2 * v - 1));
    return [
      radius * Math.sin(2 * Math.PI * u),
      v < 0.25 ? 6 : v < 0.75 ? 1.6 : 1.5,
      radius * Math.cos(2 * Math.PI * u),
    ];
  });
  const trunk = pole([0, 0, 0], [0, 2, 0], 0.3);
  const geometry = merge([trunk, crown]);
  const colours = Array.from(geometry.positions, (_, i) =>
    i < trunk.positions.length ? [0.2, 0.07, 0.04][i % 3] : [0.7, 0.25, 0.02][i % 3],
  );
  return stage.add({ geometry: { ...geometry, colours }, material: { roughness: 0.9 } });
}
