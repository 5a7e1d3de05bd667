// The peer of `pack`: each map of a scan, resized for each tier and given to the encoder, which makes the mips.
// Each thread takes the next job as soon as it is free.
import { writeFileSync } from 'node:fs';
import { isMainThread, Worker, workerData } from 'node:worker_threads';

if (isMainThread) {
  const { jobs, threads } = JSON.parse(process.argv[2]);
  const next = new Int32Array(new SharedArrayBuffer(4));
  // The largest go first, so that the threads finish together.
  jobs.sort((a, b) => b.side - a.side);
  for (let i = 0; i < threads; i++) new Worker(new URL(import.meta.url), { workerData: { jobs, next } });
} else {
  const [{ encodeToKTX2 }, { default: sharp }] = await Promise.all([import('ktx2-encoder'), import('sharp')]);
  for (let job; (job = workerData.jobs[Atomics.add(workerData.next, 0, 1)]);) {
    const { input, output, side, options } = job;
    const { data, info } = await sharp(input).resize(side).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
    writeFileSync(output, await encodeToKTX2(data, { ...options, imageDecoder: async () => ({ ...info, data }) }));
  }
}
