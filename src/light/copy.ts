/** Copies the caller's arrays for a worker without holding up a frame. */
import { breathe } from '../core/slices.ts';

const CHUNK = 1 << 19;

/** The object with its own typed arrays replaced by copies, and their buffers. Cloning a view would take its whole buffer. */
export async function copyArrays<T extends object>(value: T): Promise<[T, ArrayBuffer[]]> {
  const copy = { ...value } as Record<string, unknown>;
  const buffers = [];
  for (const [key, array] of Object.entries(value) as [string, Float32Array][]) {
    if (!ArrayBuffer.isView(array)) continue;
    const own = (copy[key] = new (array.constructor as Float32ArrayConstructor)(array.length));
    buffers.push(own.buffer);
    for (let at = 0; at < own.length; at += CHUNK) {
      await breathe();
      own.set(array.subarray(at, at + CHUNK), at);
    }
  }
  return [copy as T, buffers];
}
