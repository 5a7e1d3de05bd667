import { realpath, stat } from 'node:fs/promises';
import { constants } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isInside } from '../assets/files/folder.ts';
import { describeError, InputError } from '../assets/files/input.ts';
import type { Outcome } from '../assets/jobs.ts';
import { checkOutputFolder, Output, OutputError } from '../assets/files/output.ts';
import { findSources, type Source } from '../assets/sources.ts';
import { isModelPath } from '../assets/model/read.ts';
import { printable, printFailure } from './text.ts';

/** Where a path would be once it exists, with links followed. */
const placeOf = (path: string): Promise<string> =>
  realpath(path).catch(async () => join(await placeOf(dirname(resolve(path))), basename(path)));

/**
 * Runs a job on each model and scan at `input`, and writes its files. Several go into `output` under their own paths.
 * An input's failure is printed and listed, and the rest go on. If any file cannot be written, none is.
 */
export async function runBatch<Result extends Outcome>(
  input: string,
  { output, json }: { output: string; json?: boolean },
  job: (source: Source, output: string) => Promise<Result>,
  describe: (file: string, result: Result) => object,
): Promise<object[]> {
  const isFolder = (await stat(input)).isDirectory();
  if (isFolder && isInside(await placeOf(input), await placeOf(output)))
    throw new InputError(`The output "${output}" lies inside the input. Choose another place.`);
  if (!isModelPath(output)) await checkOutputFolder(output, 'or for one model a .glb or .gltf');
  const skipped = ({ kind, file }: Source): boolean => (kind === 'sky' || kind === 'packed') && file !== input;
  let count = 0;
  for await (const source of findSources(input)) if (!skipped(source)) count++;
  if (!count) throw new InputError(`"${input}" holds no model or scan.`);
  if (count > 1 && isModelPath(output))
    throw new InputError(`"${input}" holds ${count} items: the output must be a folder.`);

  const entries: { file: string; written?: string[]; error?: string }[] = [];
  const pending = new Output(output);
  process.once('exit', () => pending.discard());
  // Left to itself, a signal ends the process without that event.
  for (const signal of ['SIGINT', 'SIGTERM'] as const)
    process.once(signal, () => process.exit(128 + constants.signals[signal]));

  for await (const source of findSources(input)) {
    if (skipped(source)) continue;
    const { file } = source;
    const own = relative(input, file);
    const place = source.kind === 'model' && isModelPath(file) ? dirname(own) : own;
    try {
      const result = await job(source, count === 1 ? output : join(output, place.replace(/\.zip(?=$|[/\\])/gi, '')));
      await pending.add(result.files, [input, ...result.inputs]);
      entries.push({ file, written: [...result.files.keys()], ...describe(file, result) });
    } catch (error) {
      printFailure(file, describeError(error));
      const failure = { file, error: describeError(error) };
      if (error instanceof OutputError) return [failure];
      entries.push(failure);
    }
  }
  await pending.commit();
  for (const { written } of json ? [] : entries) if (written) console.log(printable(`Wrote ${written.join(', ')}`));
  return entries;
}
