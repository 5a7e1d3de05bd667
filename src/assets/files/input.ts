import { getSystemErrorMap } from 'node:util';

/** Input that cannot be used. Its message names the cause and is shown without a stack trace. */
export class InputError extends Error {
  override name = 'InputError';
}

/** For a file that may be sound, but that uses something which cannot be read here. */
export const unsupported = (what: string, cure: string): InputError =>
  new InputError(`${what} is unsupported. ${cure}`);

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

/** How the image libraries say that a file uses a feature that they lack. */
const LACKS_FEATURE = /not (supported|configured|implemented|been built)|samples out of range|unsupported jpeg/i;

/** Runs a library's reader, and turns whatever it throws at a bad file into an `InputError`. */
export async function reading<T>(what: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof InputError || (error as NodeJS.ErrnoException)?.syscall) throw error;
    const cause = String((error as Error)?.message ?? error).split('\n')[0];
    if (LACKS_FEATURE.test(cause)) throw unsupported(what, `Its decoder says: ${cause}`);
    throw new InputError(`${what} is damaged or truncated: ${cause}`, { cause: error });
  }
}

/** Why the system refused a call, such as "permission denied". Nothing for any other error. */
export function systemCause(error: unknown): string | undefined {
  const { errno, syscall } = error as NodeJS.ErrnoException;
  return syscall && getSystemErrorMap().get(errno!)?.[1];
}

/** One line for a person, in place of a stack trace. */
export function describeError(error: unknown): string {
  const { path, message } = error as NodeJS.ErrnoException;
  const cause = systemCause(error);
  return cause ? `Cannot use "${path}": ${cause}.` : (message ?? String(error));
}
