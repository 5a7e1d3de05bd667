import { getSystemErrorMap } from 'node:util';

/** Input that cannot be used. Its message names the cause and is shown without a stack trace. */
export class InputError extends Error {
  override name = 'InputError';
}

/** Each is above what scan sites and model shops hand out. */
export const LIMITS = {
  imageSide: 16_384,
  /** Float images are decoded whole, at 16 bytes a texel. */
  floatImageTexels: 8192 * 8192,
  fileBytes: 2 ** 30,
  archiveBytes: 8 * 2 ** 30,
  archiveEntries: 10_000,
  /** Numbers in all of a model's accessors. */
  modelNumbers: 500_000_000,
} as const;

export function formatBytes(bytes: number): string {
  const step = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${Number((bytes / 1000 ** step).toPrecision(3))} ${['B', 'kB', 'MB', 'GB'][step]}`;
}

export function checkFileSize(name: string, bytes: number): void {
  if (bytes > LIMITS.fileBytes)
    throw new InputError(`"${name}" holds ${formatBytes(bytes)}, past the limit of 1 GiB a file.`);
}

/** Runs a library's reader, and turns whatever it throws at a bad file into an `InputError`. */
export async function reading<T>(what: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof InputError || (error as NodeJS.ErrnoException)?.syscall) throw error;
    const cause = String((error as Error)?.message ?? error).split('\n')[0];
    throw new InputError(`${what} is damaged or truncated: ${cause}`, { cause: error });
  }
}

/** One line for a person, in place of a stack trace. */
export function describeError(error: unknown): string {
  const { errno, syscall, path, message } = error as NodeJS.ErrnoException;
  const cause = syscall && getSystemErrorMap().get(errno!)?.[1];
  return cause ? `Cannot use "${path}": ${cause}.` : (message ?? String(error));
}
