/** Keeps one channel's values for one geometry in step with its vertices. */
import type { Channel } from './channels.ts';
import { hashNumbers } from '../core/maths.ts';
import { serialOf } from '../core/serial.ts';
import type { Geometry, Point } from '../core/part.ts';
import { atOnce, inSlices, type Work } from '../core/slices.ts';

/** How one engine's meshes are read. The first three are called at every draw. */
export interface VertexReader<Mesh, Material> {
  vertexCount(mesh: Mesh): number;
  /** Changes when vertices or indices are written or replaced. */
  edition(mesh: Mesh): number;
  /** Many shapes share the buffers, and come and go. */
  isBatch(mesh: Mesh): boolean;
  /** Each shape in the buffers, with the place of its first vertex, and as `material` reads it if one is given. */
  shapes(mesh: Mesh, material?: Material): { first: number; geometry: Geometry }[];
  scale(mesh: Mesh): Point;
}

/** Vertices that are rewritten more often than this are being animated, and keep their values until they rest. */
const REST_MS = 500;
/** Under a millisecond's work, and a whole number of vertices. */
const FLOATS_A_STEP = 2 ** 17;

/** One shape's values, and where its copies start. */
interface Result {
  arrays: readonly Float32Array[];
  firsts: number[];
}

/** A shape that only moved within a batch's buffers is not computed again. */
const contentKey = ({ positions, indices }: Geometry): string =>
  [positions.length, hashNumbers(0, positions), hashNumbers(0, indices ?? [])].join();
/** Any other mesh has one shape, which may be too large to hash within a frame. */
const identityKey = (geometry: Geometry): string => `${serialOf(geometry)}`;

const arriving = new Set<Promise<unknown>>();

/** Resolves when every value that has been asked for is there, with whether any was awaited. Rejects if one could not be computed. */
export async function vertexValuesArrived(): Promise<boolean> {
  const wasLate = arriving.size > 0;
  while (arriving.size) await Promise.all(arriving);
  return wasLate;
}

export class VertexValues {
  /** Interleaved. It is a new array when the number of vertices has changed. */
  array: Float32Array = new Float32Array(0);
  /** Goes up when `array` must be uploaded again. */
  version = 0;
  readonly #channel: Channel;
  #results = new Map<string, Result>();
  #seenEdition = NaN;
  #computedEdition = NaN;
  #editedAt = -Infinity;

  constructor(channel: Channel) {
    this.#channel = channel;
  }

  follow<Mesh, Material>(reader: VertexReader<Mesh, Material>, mesh: Mesh, material: Material): void {
    const edition = reader.edition(mesh);
    const length = reader.vertexCount(mesh) * this.#channel.stride;
    const resized = length !== this.array.length;
    if (edition === this.#computedEdition && !resized) return;
    const now = performance.now();
    const rested = now - this.#editedAt > REST_MS;
    if (edition !== this.#seenEdition && this.version) this.#editedAt = now;
    this.#seenEdition = edition;
    if (!rested && !resized && !reader.isBatch(mesh)) return;
    this.#computedEdition = edition;
    if (resized) this.array = new Float32Array(length);
    this.#compute(
      reader.shapes(mesh, this.#channel.painted ? material : undefined),
      reader.scale(mesh),
      reader.isBatch(mesh) ? contentKey : identityKey,
    );
  }

  #compute(
    shapes: readonly { first: number; geometry: Geometry }[],
    scale: Point,
    keyOf: (geometry: Geometry) => string,
  ): void {
    const known = this.#results;
    this.#results = new Map();
    for (const { first, geometry } of shapes) {
      const key = keyOf(geometry);
      if (!this.#results.has(key))
        this.#results.set(key, Object.assign(known.get(key) ?? this.#start(key, geometry, scale), { firsts: [] }));
      const { arrays, firsts } = this.#results.get(key)!;
      firsts.push(first);
      atOnce(this.#writing(first, arrays));
    }
    this.version++;
  }

  #start(key: string, geometry: Geometry, scale: Point): Result {
    const { compute, standIn } = this.#channel;
    const answer = compute(geometry, scale);
    if (!('then' in answer)) return { arrays: answer, firsts: [] };
    const result = { arrays: standIn?.(geometry, scale) ?? [], firsts: [] };
    const arrival = answer
      .then(async (arrays) => {
        result.arrays = arrays;
        await inSlices(this.#arriving(key, result));
      })
      .finally(() => arriving.delete(arrival));
    arriving.add(arrival);
    return result;
  }

  /** A later edition has written these values itself, wherever the shape then lay. */
  *#arriving(key: string, result: Result): Work {
    const { firsts, arrays } = result;
    for (const first of firsts) {
      for (const _step of this.#writing(first, arrays)) {
        yield;
        if (this.#results.get(key) !== result || result.firsts !== firsts) return;
      }
    }
    this.version++;
  }

  *#writing(first: number, arrays: readonly Float32Array[]): Work {
    const { attributes, stride } = this.#channel;
    const { array } = this;
    for (const [index, { size, offset }] of attributes.entries()) {
      const values = arrays[index] ?? [];
      for (let from = 0; from < values.length; from += FLOATS_A_STEP) {
        yield;
        interleave(
          values.subarray(from, from + FLOATS_A_STEP),
          size,
          array,
          (first + from / size) * stride + offset,
          stride,
        );
      }
    }
  }
}

function interleave(values: Float32Array, size: number, target: Float32Array, first: number, stride: number): void {
  for (let from = 0, to = first; from < values.length; to += stride)
    for (let i = 0; i < size; i++) target[to + i] = values[from++];
}

/** Engines read a geometry's buffers by name to draw it, and list them to copy, merge or export it. Ours are not listed. */
export function addUnlisted(buffers: object, name: string, value: unknown): void {
  Object.defineProperty(buffers, name, { value, enumerable: false, writable: true, configurable: true });
}
