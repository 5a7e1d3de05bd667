import { expect, test } from 'vitest';
import { inPage } from '../support/index.ts';

test('a large mesh has its limbs found in a worker, or here if none answers, and they are the same', async () => {
  const seen = await inPage(async () => {
    const { geometryArrays } = await load('/demo/stage/geometry.ts');
    const { atOnce, inSlices, pause } = await load('/src/core/slices.ts');
    const { noteWorkerUrl, served } = await load('/src/core/worker-url.ts');
    const { findingLimbs } = await load('/src/scene/limbs/find.ts');
    const { analyseLimbs } = await load('/src/scene/limbs/limbs.ts');
    const trunk = () => geometryArrays({ shape: 'cylinder', radius: 0.3, height: 6, segments: 1100 });
    const RealWorker = Worker;
    const workers = { answers: 0, running: 0 };
    globalThis.Worker = class extends RealWorker {
      constructor(...given) {
        super(...given);
        workers.running++;
        this.addEventListener('message', ({ data }) => (workers.answers += +!!data.result));
      }
      terminate() {
        workers.running--;
        super.terminate();
      }
    };
    const find = async (workerUrl) => {
      noteWorkerUrl({ workerUrl });
      const limbs = await inSlices(findingLimbs(trunk()));
      while (workers.running) await pause(50);
      return { limbs, answers: workers.answers };
    };
    try {
      const dying = URL.createObjectURL(new Blob(['throw new Error("out of memory")'], { type: 'text/javascript' }));
      const found = [await find(undefined), await find('/src/worker.ts'), await find(dying)];
      return { found, expected: atOnce(analyseLimbs(trunk())) };
    } finally {
      globalThis.Worker = RealWorker;
      served.workerUrl = undefined;
    }
  });
  expect(seen.expected.segments.length).toBeGreaterThan(0);
  expect(seen.found.map(({ answers }) => answers)).toEqual([1, 2, 2]);
  for (const { limbs } of seen.found) expect(limbs).toEqual(seen.expected);
});
