import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Image } from '../../core/part.ts';

/** Options of the `ktx2-encoder` package. */
export type EncoderOptions = Record<string, boolean | number>;

// Source text rather than a file, so that it runs the same from source and from any bundle.
const WORKER = `
import('node:worker_threads').then(async ({ parentPort, workerData }) => {
  const { encodeToKTX2 } = await import(workerData);
  parentPort.on('message', async ({ image, options }) => {
    parentPort.postMessage(await encodeToKTX2(image.data, { ...options, imageDecoder: async () => image }));
  });
});`;

/** Runs the Basis Universal encoder on every core. Workers start when there is work for them. */
export class EncoderPool {
  private readonly workers: Worker[] = [];
  private readonly idle: Worker[] = [];
  private readonly waiting: ((worker: Worker) => void)[] = [];
  readonly size: number;

  constructor(size = availableParallelism()) {
    this.size = size;
  }

  private start(): Worker {
    // The encoder chatters on its standard output, and needs none of the parent's loaders.
    const worker = new Worker(WORKER, {
      eval: true,
      workerData: import.meta.resolve('ktx2-encoder'),
      stdout: true,
      execArgv: [],
    });
    worker.stdout.resume();
    this.workers.push(worker);
    return worker;
  }

  async encode({ width, height, data }: Image, options: EncoderOptions): Promise<Uint8Array> {
    const worker =
      this.idle.pop() ??
      (this.workers.length < this.size
        ? this.start()
        : await new Promise<Worker>((resolve) => this.waiting.push(resolve)));
    // A view would be cloned with all of its buffer.
    const own = new Uint8Array(data);
    worker.postMessage({ image: { width, height, data: own }, options }, [own.buffer]);
    let free = worker;
    try {
      return (await once(worker, 'message'))[0];
    } catch (error) {
      // The worker has died. The rest of a batch needs another.
      this.workers.splice(this.workers.indexOf(worker), 1);
      free = this.start();
      throw error;
    } finally {
      const next = this.waiting.shift();
      if (next) next(free);
      else this.idle.push(free);
    }
  }

  async close(): Promise<void> {
    this.waiting.length = 0;
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }
}
