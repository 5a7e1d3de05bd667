/** Copies the caller's arrays for a worker without holding up a frame. */
const SLICE_MS = 8;
const CHUNK = 1 << 19;

export const pause = (ms: number): Promise<void> => new Promise((resume) => setTimeout(resume, ms));

export class Copier {
  private deadline = performance.now() + SLICE_MS;

  /** The object with its own typed arrays replaced by copies, and their buffers. Cloning a view would take its whole buffer. */
  async copy<T extends object>(value: T): Promise<[T, ArrayBuffer[]]> {
    const copy = { ...value } as Record<string, unknown>;
    const buffers = [];
    for (const [key, array] of Object.entries(value) as [string, Float32Array][]) {
      if (!ArrayBuffer.isView(array)) continue;
      const own = (copy[key] = new (array.constructor as Float32ArrayConstructor)(array.length));
      buffers.push(own.buffer);
      for (let at = 0; at < own.length; at += CHUNK) {
        own.set(array.subarray(at, at + CHUNK), at);
        if (performance.now() < this.deadline) continue;
        await pause(0);
        this.deadline = performance.now() + SLICE_MS;
      }
    }
    return [copy as T, buffers];
  }
}
