/** What the glTF library would read without complaint, and get wrong. */
import type { GLTF } from '@gltf-transform/core';
import { InputError, LIMITS } from '../files/input.ts';

export interface ByteRange {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
}

/** Where a view's bytes really lie: meshopt keeps them in an extension, and leaves the view itself empty. */
export function storedRange(view: GLTF.IBufferView): ByteRange {
  const extensions = Object.values(view.extensions ?? {}) as Partial<ByteRange>[];
  return (extensions.find((range) => range.buffer !== undefined) as ByteRange | undefined) ?? view;
}

const NUMBERS: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };

/** The library reads past the end of a short buffer without complaint, and allocates whatever a count asks. */
export function checkLayout(json: GLTF.IGLTF, buffers: readonly (Uint8Array | undefined)[]): void {
  let numbers = 0;
  for (const view of json.bufferViews ?? []) {
    const { buffer, byteOffset = 0, byteLength } = storedRange(view);
    const held = buffers[buffer]?.length ?? 0;
    const uri = json.buffers?.[buffer]?.uri;
    const name = uri && !/^data:/i.test(uri) ? `"${uri}"` : `Buffer ${buffer}`;
    if (!(byteOffset + byteLength <= held))
      throw new InputError(
        `${name} is truncated: it has ${held} bytes, and the model needs ${byteOffset + byteLength}.`,
      );
    if (storedRange(view) !== view) numbers += view.byteLength / 4;
  }
  for (const [i, { count, type, bufferView, byteOffset = 0 }] of (json.accessors ?? []).entries()) {
    numbers += count * NUMBERS[type];
    if (
      count &&
      bufferView !== undefined &&
      byteOffset + count * NUMBERS[type] > json.bufferViews![bufferView].byteLength
    )
      throw new InputError(`Accessor ${i} runs past the end of its buffer view.`);
  }
  if (numbers > LIMITS.modelNumbers)
    throw new InputError(`The model's geometry holds ${numbers} numbers, past the limit of ${LIMITS.modelNumbers}.`);
}

/** The library would follow a loop of nodes for ever. */
export function checkHierarchy({ nodes = [] }: GLTF.IGLTF): void {
  const parents = new Map(nodes.flatMap(({ children = [] }, parent) => children.map((child) => [child, parent])));
  const walkOf = new Map<number, number>();
  for (const start of parents.keys()) {
    let node: number | undefined = start;
    for (; node !== undefined && !walkOf.has(node); node = parents.get(node)) walkOf.set(node, start);
    if (node !== undefined && walkOf.get(node) === start) throw new InputError(`Node ${node} is its own ancestor.`);
  }
}

const NUMERIC =
  /Factor$|^(alphaCutoff|scale|strength|index|texCoord|buffer|bufferView|byte[A-Z]\w+|count|componentType|indices|material|mesh|source|children|translation|rotation|matrix)$/;

/** The library would join "12" and "4" where it should add them. `known` are the extensions that it reads. */
export function checkNumbers(json: GLTF.IGLTF, known: ReadonlySet<string>): void {
  const check = (value: unknown, path: string, key: string): void => {
    if (typeof value === 'string' && NUMERIC.test(key))
      throw new InputError(`The model has the text "${value}" at ${path}, where a number belongs.`);
    for (const [name, item] of typeof value === 'object' && value ? Object.entries(value) : [])
      if (name !== 'extras' && (key !== 'extensions' || known.has(name)))
        check(item, `${path}/${name}`, Array.isArray(value) ? key : name);
  };
  for (const key of ['accessors', 'bufferViews', 'materials', 'meshes', 'nodes', 'textures'] as const)
    check(json[key], key, key);
}
