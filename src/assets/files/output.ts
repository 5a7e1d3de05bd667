import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from './input.ts';

export type OutputFiles = Map<string, Uint8Array | string>;

/** Throws if writing any of `outputs` would replace one of `inputs`, by whatever name or link. */
export async function checkOutputs(outputs: Iterable<string>, inputs: readonly string[]): Promise<void> {
  const identify = (path: string): Promise<string | undefined> =>
    stat(path, { bigint: true }).then(
      ({ dev, ino }) => `${dev}:${ino}`,
      () => undefined,
    );
  const taken = new Set(await Promise.all(inputs.map(identify)));
  for (const path of outputs) {
    const identity = await identify(path);
    if (identity && taken.has(identity)) throw new InputError(`"${path}" is part of the input. Choose another output.`);
    if (identity && (await stat(path)).isDirectory()) throw new InputError(`The output "${path}" is a folder.`);
  }
}

/**
 * Writes every file under a temporary name, and only then renames them, in order: list last the one that refers to
 * the others. A failure leaves nothing behind.
 */
export async function writeWhole(files: OutputFiles, inputs: readonly string[]): Promise<void> {
  await checkOutputs(files.keys(), inputs);
  const created: string[] = [];
  const moves: [string, string][] = [];
  try {
    for (const [path, content] of files) {
      const folder = await mkdir(dirname(path), { recursive: true });
      const temporary = join(dirname(path), `.${randomUUID()}.tmp`);
      created.push(folder ?? temporary);
      moves.push([temporary, path]);
      await writeFile(temporary, content);
    }
    for (const [temporary, path] of moves) await rename(temporary, path);
  } catch (error) {
    await Promise.all(created.map((path) => rm(path, { recursive: true, force: true })));
    throw error;
  }
}
