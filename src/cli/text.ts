import { InvalidArgumentError, Option } from 'commander';

/** Names come from other people's files: a control character in one must not drive the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, '\ufffd');

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Parses an option's value. */
export function positiveNumber(text: string): number {
  if (!(Number(text) > 0 && Number(text) < Infinity)) throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}

/** Worst first. */
export const SEVERITIES = ['error', 'warning', 'info'] as const;

export const offOption = (): Option =>
  new Option('--off <rules>', 'rules to skip, separated by commas')
    .argParser((text, earlier: string[]) => [
      ...earlier,
      ...text
        .toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean),
    ])
    .default([], 'none');

export function printFailure(file: string, message: string): void {
  console.error(printable(`${file}: ${message}`));
  process.exitCode = 2;
}
