/** What the benchmarks of the command line share: the built program, and inputs made from ez-tree's files. */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../tools/project.ts';

export function buildCommandLine(name = 'bench-cli'): string {
  const folder = join(ROOT, '.cache', name);
  execFileSync(process.execPath, ['--import', 'tsx', 'tools/build.ts', folder, '--cli-only'], { cwd: ROOT });
  return join(folder, 'cli.js');
}

/** Milliseconds for a whole Node process, start-up included. An audit's exit code of 1 is not a failure. */
export function timeProcess(args: string[], mostStatus = 0): number {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  if (status === null || status > mostStatus) throw new Error(`${args.join(' ')}: ${stderr}`);
  return performance.now() - start;
}

export async function inTemporaryFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'oldgrowth-bench-'));
  return work(folder).finally(() => rmSync(folder, { recursive: true }));
}

export const ezTreeAsset = (path: string): Buffer =>
  readFileSync(join(ROOT, 'node_modules/@dgreenheck/ez-tree/src/lib/assets', path));
