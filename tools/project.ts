import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

const { paths } = JSON.parse(readFileSync(resolve(ROOT, 'tsconfig.json'), 'utf8')).compilerOptions;

/** The package's public names, each with its source file. */
export const PUBLIC_NAMES: Record<string, string> = Object.fromEntries(
  Object.entries<string[]>(paths).map(([name, [file]]) => [name, resolve(ROOT, file)]),
);

export const SOURCE_ALIASES = Object.entries(PUBLIC_NAMES).map(([name, replacement]) => ({
  find: new RegExp(`^${name}$`),
  replacement,
}));
