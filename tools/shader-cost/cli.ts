import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { program } from 'commander';
import { onStage } from '../browser/run.ts';
import { fromCaller, runCommand } from '../command.ts';

/** What the tool prints for each program. */
interface Cost {
  amdBytes: number;
  amdWaves: number;
  amdVertexBytes: number;
  maliInstructions: number;
  maliSpills: number;
}

const FOLDER = resolve('.cache/shader-cost');
/** Mesa's AMD driver takes the first few uniforms that decide branches as constants, and in the tool they are zero. */
const KEEP_EVERY_BRANCH = { radeonsi_inline_uniforms: 'false' };

program
  .name('npm run -s shader-cost --')
  .description("Prints what real GPUs' compilers make of each feature's programs, beside the stock material's.")
  .argument('<tool>', 'a program that takes a folder of NAME.vert and NAME.frag, and --json')
  .argument('[steps...]', 'such as lightForest; all by default')
  .option('--json', 'print JSON in place of a table')
  .action(async (tool: string, steps: string[], { json }: { json?: boolean }) => {
    const programs = await onStage(
      'three-webgl',
      async (stage, picked) =>
        (await load<typeof import('./programs.ts')>('/tools/shader-cost/programs.ts')).collectPrograms(
          stage as never,
          picked,
        ),
      steps,
    );
    rmSync(FOLDER, { recursive: true, force: true });
    mkdirSync(FOLDER, { recursive: true });
    const files = programs.map(({ material, step }, i) => `${i}-${step}-${material.replaceAll(/\W/g, '-')}`);
    programs.forEach(({ vertex, fragment }, i) => {
      writeFileSync(resolve(FOLDER, `${files[i]}.vert`), vertex);
      writeFileSync(resolve(FOLDER, `${files[i]}.frag`), fragment);
    });
    const measure = (settings?: object): Record<string, Cost> =>
      JSON.parse(
        execFileSync(fromCaller(tool), [FOLDER, '--json'], { encoding: 'utf8', env: { ...process.env, ...settings } }),
      );
    const [costs, unfolded] = [measure(), measure(KEEP_EVERY_BRANCH)];
    const rows = programs.map(({ material, step }, i) => {
      const { amdBytes, amdWaves, amdVertexBytes, maliInstructions, maliSpills } = costs[files[i]];
      const stock = files[programs.findIndex((other) => other.step === 'stock' && other.material === material)];
      const times = (of: typeof costs): number | undefined =>
        stock ? Number((of[files[i]].amdBytes / of[stock].amdBytes).toFixed(2)) : undefined;
      const [timesStock, allBranches] = [times(costs), times(unfolded)];
      return {
        material,
        step,
        amdBytes,
        timesStock,
        allBranches,
        amdWaves,
        maliInstructions,
        maliSpills,
        amdVertexBytes,
      };
    });
    rows.sort((a, b) => a.material.localeCompare(b.material));
    if (json) console.log(JSON.stringify(rows));
    else console.table(rows);
  });

await runCommand(program);
