import { resolve } from 'node:path';
import type { Command } from 'commander';
import { closeSession } from './browser/session.ts';

/** npm runs scripts from the project's root; paths are meant from where the user stands. */
export const fromCaller = (...path: string[]): string => resolve(process.env.INIT_CWD ?? '', ...path);

/** Runs a development command. A failure prints its message alone, and the browser is always closed. */
export async function runCommand(program: Command): Promise<void> {
  try {
    await program.parseAsync();
  } catch (error) {
    console.error((error as Error).message);
    process.exitCode = 1;
  } finally {
    await closeSession();
  }
}
