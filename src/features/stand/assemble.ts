/** Makes one plant of a model's meshes, in the same way from an engine's scene and from a glTF file. */
import { concat } from '../../core/lists.ts';
import type { MeshPart } from '../../core/part.ts';
import { classifyParts, type Role } from '../../scene/roles/classify.ts';
import { extentOf, transformShape, unmoved, type Attributes, type PlantPart, type Shape } from './shape.ts';

/** Its transforms lead to the plant's own space. */
export interface Piece extends MeshPart {
  attributes: Attributes;
}

export interface Assembled extends PlantPart {
  name: string;
  shape: Shape;
  role: Role;
  thin: boolean;
}

const MOST_TRIANGLES = 2_000_000;
/** Attributes that only the CPU reads. */
const [IMAGE_UVS, LINEAR_COLORS] = ['@uvs', '@colors'];

/** Joins shapes that have the same attributes. */
function join(shapes: Shape[]): Shape {
  let count = 0;
  const indices = shapes.map(({ attributes, indices: own }) => {
    const first = count;
    count += attributes.position.values.length / 3;
    return own.map((index) => index + first);
  });
  const joined = Object.entries(shapes[0].attributes).map(([name, { size }]) => [
    name,
    { size, values: concat(shapes.map(({ attributes }) => attributes[name].values)) },
  ]);
  return { attributes: Object.fromEntries(joined), indices: concat(indices) };
}

function shapeOf({ attributes, geometry: { positions, indices, uvs, colors } }: Piece): Shape {
  return {
    attributes: {
      ...attributes,
      ...(uvs && { [IMAGE_UVS]: { size: 2, values: uvs } }),
      ...(colors && { [LINEAR_COLORS]: { size: 3, values: colors } }),
    },
    indices: indices ? Uint32Array.from(indices) : Uint32Array.from({ length: positions.length / 3 }, (_, i) => i),
  };
}

/** One part for each material, however many meshes have it. Each keeps the other fields of its first piece. */
export function assemble<Given extends Piece>(
  pieces: readonly Given[],
  name: string,
): (Omit<Given, 'geometry'> & Assembled)[] {
  const triangles = pieces.reduce(
    (sum, { geometry, transforms }) =>
      sum + ((geometry.indices?.length ?? geometry.positions.length / 3) * transforms.length) / 48,
    0,
  );
  if (triangles > MOST_TRIANGLES)
    throw new RangeError(`${name} has ${triangles} triangles, and the limit for one plant is ${MOST_TRIANGLES}.`);
  const groups: { first: Given; layout: string; shapes: Shape[] }[] = [];
  for (const piece of pieces) {
    const shape = shapeOf(piece);
    const layout = Object.entries(shape.attributes)
      .map(([key, { size }]) => key + size)
      .sort()
      .join();
    let group = groups.find((other) => other.first.look === piece.look && other.layout === layout);
    if (!group) groups.push((group = { first: piece, layout, shapes: [] }));
    for (let at = 0; at < piece.transforms.length; at += 16)
      group.shapes.push(transformShape(shape, piece.transforms.subarray(at, at + 16)));
  }

  const parts = groups.map(({ first, shapes }) => {
    const { attributes: all, indices } = join(shapes);
    const { [IMAGE_UVS]: uvs, [LINEAR_COLORS]: colors, ...attributes } = all;
    const geometry = { positions: attributes.position.values, indices, uvs: uvs?.values, colors: colors?.values };
    return {
      ...first,
      geometry,
      normals: attributes.normal?.values,
      shape: { attributes, indices },
      transforms: unmoved(),
      leafy: false,
    };
  });
  const { size } = extentOf(parts);
  if (!(size > 0 && size < Infinity)) throw new RangeError(`${name} has no size, or has NaN or infinite vertices.`);
  const roles = classifyParts(parts);
  return parts.map((part) => {
    const { role, thin } = roles.get(part.look)!;
    return { ...part, role, thin, leafy: role === 'leaf' || role === 'plant' || !!part.look.diffuseTransmission };
  });
}
