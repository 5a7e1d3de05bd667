#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { describeError } from '../assets/files/input.ts';
import { addAudit } from './audit.ts';
import { addBake } from './bake.ts';
import { addFix } from './fix.ts';
import { addPack } from './pack.ts';
import { addSky } from './sky.ts';
import { printable } from './text.ts';
import { addWood } from './wood.ts';

const program = new Command('oldgrowth')
  .description('Audits, repairs and packs trees and scans, and prepares light and wood for a browser forest.')
  .version(manifest.version)
  .showHelpAfterError('Add --help to see the options.')
  .exitOverride();

// A command's file declares its arguments, and imports the code that does the work only when it runs.
const COMMANDS: ((program: Command) => void)[] = [addAudit, addFix, addPack, addBake, addSky, addWood];
for (const add of COMMANDS) add(program);

// A reader such as `head` may close the pipe early. The files must still be written.
process.stdout.on('error', () => {});

program.parseAsync().catch((error) => {
  if (!(error instanceof CommanderError)) console.error(`oldgrowth: ${printable(describeError(error))}`);
  // 1 is kept for an audit's findings.
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
});
