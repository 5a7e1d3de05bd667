import { createStage, type Stage, type Target } from '../demo/stage/index.ts';
import { resultsOf, type BrowserBenchmark, type Result } from './measure.ts';

const FILES = import.meta.glob<BrowserBenchmark>('./benchmarks/*.browser.ts', { import: 'default' });
export const NAMES = Object.keys(FILES).map((file) => /([^/]+)\.browser\.ts$/.exec(file)![1]);

/** Gives no results on an engine that the benchmark does not cover. */
export async function runBenchmark(name: string, engine: Target): Promise<Result[]> {
  if (!NAMES.includes(name)) throw new Error(`Unknown benchmark "${name}". Choose from ${NAMES.join(', ')}.`);
  const benchmark = await FILES[`./benchmarks/${name}.browser.ts`]();
  if (benchmark.engines && !benchmark.engines.includes(engine)) return [];
  const probe = await createStage(engine);
  probe.dispose();
  const software = /swiftshader|llvmpipe|software|basic render/i.test(probe.device);
  const stages: Stage[] = [];
  try {
    const comparisons = await benchmark.run({
      engine,
      software,
      async createStage(options, target = engine) {
        const stage = await createStage(target, options);
        stages.push(stage);
        return stage;
      },
    });
    return resultsOf(name, engine, software ? `software rendering: ${probe.device}` : probe.device, comparisons);
  } finally {
    for (const stage of stages) stage.dispose();
  }
}
