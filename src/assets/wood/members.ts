/** The parts of a glTF document that become wood, each with the vertices that the live shader would give it. */
import type { Document, Node, Primitive } from '@gltf-transform/core';
import { convertPrimitiveToTriangles } from '@gltf-transform/functions';
import { InputError } from '../files/input.ts';
import { placements } from '../model/parts.ts';
import { readFloats } from '../model/sampling.ts';
import { identityOf } from '../../patch/identity.ts';
import { scaleOf } from '../../core/maths.ts';
import { cross, length, vec2, vec3, vec4, type Vec3, type Vec4 } from '../../shading/gpu.ts';
import { woodVertex } from '../../shading/wood/board.ts';
import { boardAttributes } from '../../features/wood/boards.ts';
import type { Axes } from '../../features/wood/box.ts';
import type { WoodRecipe } from '../../features/wood/options.ts';
import { cornersOf } from '../../core/weld.ts';
import { sawingOf } from '../../features/wood/timber.ts';

/** Counted once for every node that draws them. Unwrapping this many takes a few minutes. */
export const MAX_TRIANGLES = 500_000;

export interface MemberVertex {
  /** Scaled and turned as in the world. */
  position: Vec3;
  localPosition: Vec3;
  localNormal: Vec3;
  varyingA: Vec4;
  varyingB: Vec4;
}

export interface Member {
  primitive: Primitive;
  /** The columns of its node's matrix. */
  axes: Axes;
  vertices: MemberVertex[];
  corners: Uint32Array;
  /** Pairs, into the baked maps. */
  uvs?: Float32Array;
}

export const transformed = ([x, y, z]: Axes, v: Vec3): Vec3 => x.mul(v.x).add(y.mul(v.y)).add(z.mul(v.z));
export const unit = (v: Vec3): Vec3 => (length(v) > 0 ? v.div(length(v)) : vec3(0, 1, 0));
const vec3At = (values: ArrayLike<number>, at: number): Vec3 => vec3(values[at], values[at + 1], values[at + 2]);
const vec4At = (values: ArrayLike<number>, at: number): Vec4 => vec4(vec3At(values, at), values[at + 3]);

/** Gives a primitive new attributes, in which vertex `i` is a copy of the old `sources[i]`. */
export function reorderVertices(primitive: Primitive, sources: ArrayLike<number>): void {
  for (const holder of [primitive, ...primitive.listTargets()]) {
    for (const semantic of holder.listSemantics()) {
      const accessor = holder.getAttribute(semantic)!;
      const [old, size] = [accessor.getArray()!, accessor.getElementSize()];
      const array = new (old.constructor as Float32ArrayConstructor)(sources.length * size);
      for (let i = 0; i < array.length; i++) array[i] = old[size * sources[Math.floor(i / size)] + (i % size)];
      holder.setAttribute(semantic, accessor.clone().setSparse(false).setArray(array));
    }
  }
}

/** glTF draws a primitive without normals flat, and a normal map needs them written out. */
function addFlatNormals(document: Document, primitive: Primitive): void {
  const indices = primitive.getIndices()?.getArray();
  if (indices) reorderVertices(primitive.setIndices(null), indices);
  const positions = readFloats(primitive.getAttribute('POSITION')!, 3);
  const normals = new Float32Array(positions.length);
  for (let at = 0; at + 9 <= positions.length; at += 9) {
    const [a, b, c] = [0, 3, 6].map((offset) => vec3At(positions, at + offset));
    const { x, y, z } = unit(cross(b.sub(a), c.sub(a)));
    normals.set([x, y, z, x, y, z, x, y, z], at);
  }
  primitive.setAttribute('NORMAL', document.createAccessor().setType('VEC3').setArray(normals));
}

function memberOf(document: Document, node: Node, primitive: Primitive, recipe: WoodRecipe): Member {
  const matrix = placements(node)[0] ?? node.getWorldMatrix();
  const identity = identityOf(
    primitive,
    document,
    node.getWorldMatrix(),
    primitive.getAttribute('POSITION')!.getCount(),
  );
  if (primitive.getMode() !== 4) convertPrimitiveToTriangles(primitive);
  if (!primitive.getAttribute('NORMAL')) addFlatNormals(document, primitive);
  const [positions, normals] = ['POSITION', 'NORMAL'].map((name) => readFloats(primitive.getAttribute(name)!, 3));
  const indices = primitive.getIndices()?.getArray();
  const corners = Uint32Array.from(indices ?? cornersOf({ positions }));
  if (corners.length % 3 || corners.some((at) => 3 * at >= positions.length) || !positions.every(Number.isFinite))
    throw new InputError(`The mesh "${node.getMesh()!.getName()}" has damaged triangles.`);

  const [places, boxes] = boardAttributes({ positions, indices: corners }, scaleOf(matrix), recipe);
  const axes = [vec3At(matrix, 0), vec3At(matrix, 4), vec3At(matrix, 8)] as const;
  const [axisX, axisY, axisZ] = axes;
  const [none, sawing] = [vec3(0), sawingOf(recipe)];
  const shared = {
    axisX,
    axisY,
    axisZ,
    identity,
    position: none,
    origin: none,
    offset: none,
    shadowOffset: none,
    uv: vec2(0),
  };
  const vertices = Array.from({ length: positions.length / 3 }, (_, i) => {
    const [localPosition, localNormal] = [vec3At(positions, 3 * i), vec3At(normals, 3 * i)];
    const own = { localPosition, localNormal, attributeA: vec4At(places, 4 * i), attributeB: vec4At(boxes, 4 * i) };
    const { varyingA, varyingB } = woodVertex(
      { ...shared, ...own, varyingA: vec4(0), varyingB: vec4(0), varyingC: vec4(0) },
      sawing,
    );
    return {
      position: transformed(axes, localPosition).mul(recipe.metresPerUnit),
      localPosition,
      localNormal,
      varyingA,
      varyingB,
    };
  });
  return { primitive, axes, vertices, corners };
}

/** Nodes that share a mesh each get a copy, so that each is its own board. `names` narrows it to those materials. */
export function membersOf(document: Document, recipe: WoodRecipe, names: readonly string[] = []): Member[] {
  const root = document.getRoot();
  const fold = (name = ''): string => name.normalize().trim().toLowerCase();
  const known = root.listMaterials().map((material) => material.getName());
  const missing = names.find((name) => !known.some((other) => fold(other) === fold(name)));
  if (missing !== undefined)
    throw new InputError(`The model has no material "${missing}". It has: ${known.join(', ') || 'none'}.`);
  const sizeOf = (primitive: Primitive): number =>
    (primitive.getIndices() ?? primitive.getAttribute('POSITION'))?.getCount() ?? 0;
  const isChosen = (primitive: Primitive): boolean =>
    primitive.getMode() >= 4 &&
    !!primitive.getAttribute('POSITION') &&
    sizeOf(primitive) >= 3 &&
    (!names.length || names.some((name) => fold(name) === fold(primitive.getMaterial()?.getName())));

  const chosen = (node: Node): Primitive[] => node.getMesh()?.listPrimitives().filter(isChosen) ?? [];
  const nodes = root.listNodes().filter((node) => chosen(node).length);
  const triangles = Math.round(nodes.flatMap(chosen).reduce((sum, primitive) => sum + sizeOf(primitive) / 3, 0));
  if (!triangles) throw new InputError('The model has no triangles to make into wood.');
  if (triangles > MAX_TRIANGLES)
    throw new InputError(
      `${triangles} triangles would become wood, past the limit of ${MAX_TRIANGLES}. Use --material.`,
    );

  return nodes.flatMap((node) => {
    const mesh = node.getMesh()!.clone();
    for (const primitive of mesh.listPrimitives()) {
      const copy = primitive.clone();
      for (const target of copy.listTargets()) copy.removeTarget(target).addTarget(target.clone());
      mesh.removePrimitive(primitive).addPrimitive(copy);
    }
    return chosen(node.setMesh(mesh)).map((primitive) => memberOf(document, node, primitive, recipe));
  });
}
