import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isInside } from '../assets/files/folder.ts';
import { describeError, InputError } from '../assets/files/input.ts';
import type { Outcome } from '../assets/jobs.ts';
import { writeWhole } from '../assets/files/output.ts';
import { findSources, type Source } from '../assets/sources.ts';
import { isModelPath } from '../assets/model/write.ts';
import { printFailure } from './text.ts';

/** Where a path would be once it exists, with links followed. */
const placeOf = (path: string): Promise<string> =>
  realpath(path).catch(async () => join(await placeOf(dirname(resolve(path))), basename(path)));

/**
 * Runs a job on each model and scan at `input`, and writes its files. Several go into `output` under their own paths.
 * A failure is printed and listed, and the rest go on.
 */
export async function runBatch<Result extends Outcome>(
  input: string,
  output: string,
  job: (source: Source, output: string) => Promise<Result>,
  describe: (file: string, result: Result) => object,
): Promise<object[]> {
  const isFolder = (await stat(input)).isDirectory();
  if (isFolder && isInside(await placeOf(input), await placeOf(output)))
    throw new InputError(`The output "${output}" lies inside the input. Choose another place.`);
  const skipped = (source: Source): boolean => source.kind === 'sky' && source.file !== input;
  let count = 0;
  for await (const source of findSources(input)) if (!skipped(source)) count++;
  if (!count) throw new InputError(`"${input}" holds no model or scan.`);
  if (count > 1 && isModelPath(output))
    throw new InputError(`"${input}" holds ${count} items: the output must be a folder.`);

  const entries: object[] = [];
  const written = new Set<string>();
  for await (const source of findSources(input)) {
    if (skipped(source)) continue;
    const { file } = source;
    const own = relative(input, file);
    const place = source.kind === 'model' && isModelPath(file) ? dirname(own) : own;
    try {
      const result = await job(source, count === 1 ? output : join(output, place.replace(/\.zip(?=$|[/\\])/i, '')));
      const taken = [...result.files.keys()].find((path) => written.has(path));
      if (taken) throw new InputError(`Another input was already written to "${taken}". Rename one of them.`);
      await writeWhole(result.files, [input, ...result.inputs]);
      for (const path of result.files.keys()) written.add(path);
      entries.push({ file, written: [...result.files.keys()], ...describe(file, result) });
    } catch (error) {
      printFailure(file, describeError(error));
      entries.push({ file, error: describeError(error) });
    }
  }
  return entries;
}
