import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Stage, StageOptions, Target } from '../../demo/stage/index.ts';
import { openPage, type WatchedPage } from './session.ts';

declare global {
  /** In a function sent to a page: imports a public name, an engine, or a path from the project's root. */
  function load<Module>(specifier: string): Promise<Module>;
}

/** Sent functions were compiled for Node: this supplies the helpers that tsx and Vitest wrote into them. */
const PRELUDE = `globalThis.__name = (value) => value;
globalThis.load = globalThis.__vite_ssr_dynamic_import__ = (specifier) => import(specifier);
undefined`;

/** The page that the last run left in good order. Reusing it saves loading the engines again. */
let idle: WatchedPage | undefined;

async function takePage(): Promise<WatchedPage> {
  const reused = idle;
  idle = undefined;
  if (reused && !reused.page.isClosed()) return reused;
  const opened = await openPage('/blank');
  await opened.page.evaluate(PRELUDE);
  return opened;
}

async function evaluate<Result>(source: string, argument: unknown): Promise<Result> {
  const watched = await takePage();
  const { page, faults } = watched;
  const outcome = await page
    .evaluate(([code, value]) => new Function(`return ${code}`)()(value), [source, argument])
    .catch((error: Error) => void faults.unshift(error.message));
  if (faults.length || idle) await page.close();
  else idle = watched;
  if (faults.length) throw new Error([...new Set(faults)].slice(0, 8).join('\n'));
  return outcome;
}

/** Runs a function in a browser page. It is sent as text, so it sees only its argument and the page's globals. */
export function inPage<Result, Argument = undefined>(
  run: (argument: Argument) => Result,
  argument?: Argument,
): Promise<Awaited<Result>> {
  return evaluate(String(run), argument);
}

export type StageChoice = Target | (Omit<StageOptions, 'canvas'> & { target: Target });
type StageFunction<Argument, Result> = (stage: Stage, argument: Argument) => Result;

function withStage<Result>(choice: StageChoice, source: string, argument: unknown): Promise<Result> {
  const options = JSON.stringify(typeof choice === 'string' ? { target: choice } : choice);
  return evaluate(
    `async (argument) => {
      const stage = await (await load('/demo/stage/index.ts')).createStage(${options}.target, ${options});
      const result = await (${source})(stage, argument);
      await stage.finish();
      stage.dispose();
      return result;
    }`,
    argument,
  );
}

/** As `inPage`, with a fresh stage that is disposed afterwards. */
export function onStage<Result, Argument = undefined>(
  choice: StageChoice,
  run: StageFunction<Argument, Result>,
  argument?: Argument,
): Promise<Awaited<Result>> {
  return withStage(choice, String(run), argument);
}

/** As `onStage`, and then saves the canvas as a PNG. */
export async function screenshot<Result, Argument = undefined>(
  file: string,
  choice: StageChoice,
  run: StageFunction<Argument, Result>,
  argument?: Argument,
): Promise<Awaited<Result>> {
  const [result, png] = await withStage<[Awaited<Result>, Uint8Array]>(
    { width: 640, height: 360, ...(typeof choice === 'string' ? { target: choice } : choice) },
    `async (stage, argument) => {
      const result = await (${run})(stage, argument);
      const blob = await (await stage.snapshot()).canvas.convertToBlob();
      return [result, new Uint8Array(await blob.arrayBuffer())];
    }`,
    argument,
  );
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, png);
  return result;
}
