import { readdirSync } from 'node:fs';
import { availableParallelism, arch } from 'node:os';
import { Option, program } from 'commander';
import { TARGETS, type Target } from '../demo/stage/types.ts';
import { inPage } from '../tools/browser/run.ts';
import { runCommand } from '../tools/command.ts';
import { resultsOf, type NodeBenchmark, type Result } from './measure.ts';

const PLACES = new Map(
  readdirSync(new URL('benchmarks', import.meta.url)).flatMap((file) => {
    const [, name, place] = /^(.+)\.(browser|node)\.ts$/.exec(file) ?? [];
    return name ? [[name, place]] : [];
  }),
);

async function runInNode(name: string): Promise<Result[]> {
  const benchmark: NodeBenchmark = (await import(`./benchmarks/${name}.node.ts`)).default;
  const device = `Node ${process.versions.node}, ${availableParallelism()} ${arch()} cores`;
  return resultsOf(name, 'node', device, await benchmark.run());
}

function runInBrowser(name: string, engine: Target): Promise<Result[]> {
  return inPage(
    async (job) => (await load<typeof import('./in-page.ts')>('/bench/in-page.ts')).runBenchmark(job.name, job.engine),
    { name, engine },
  );
}

function printTable(results: Result[]): void {
  console.table(results, ['name', 'engine', 'peerName', 'ours', 'peer', 'unit', 'ratio']);
  console.log([...new Set(results.map(({ device }) => device))].join('\n'));
}

program
  .name('npm run -s bench --')
  .description('Times oldgrowth beside its peers. A ratio above 1 means that oldgrowth is faster.')
  .argument('[names...]', `benchmarks (default: all of ${[...PLACES.keys()].join(', ')})`)
  .addOption(new Option('--engine <engine>', 'one target (default: each that a benchmark covers)').choices(TARGETS))
  .option('--json', 'print the results as JSON')
  .action(async (given: string[], { engine, json }: { engine?: Target; json?: boolean }) => {
    const unknown = given.find((name) => !PLACES.has(name));
    if (unknown) throw new Error(`Unknown benchmark "${unknown}". Choose from ${[...PLACES.keys()].join(', ')}.`);
    const jobs = (given.length ? given : [...PLACES.keys()]).flatMap((name) =>
      PLACES.get(name) === 'node'
        ? [{ label: name, run: () => runInNode(name) }]
        : (engine ? [engine] : TARGETS).map((on) => ({ label: `${name} on ${on}`, run: () => runInBrowser(name, on) })),
    );
    const results: Result[] = [];
    for (const { label, run } of jobs) {
      console.error(`${label}…`);
      try {
        results.push(...(await run()));
      } catch (error) {
        // The figures already measured are still printed.
        console.error(`${label} failed: ${(error as Error).message}`);
        process.exitCode = 1;
      }
    }
    if (json) return console.log(JSON.stringify(results, null, 2));
    const round = (value: number) => Number(value.toPrecision(3));
    printTable(results.map((it) => ({ ...it, ours: round(it.ours), peer: round(it.peer), ratio: round(it.ratio) })));
  });

await runCommand(program);
