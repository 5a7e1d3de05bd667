import type { Command } from 'commander';
import { offOption, plural, printable } from './text.ts';

export function addFix(program: Command): void {
  program
    .command('fix')
    .description('repair what is certain, and keep everything else')
    .argument('<input>', 'a .glb, .gltf, scan folder or .zip, or a folder of these')
    .requiredOption('-o, --output <path>', 'a .glb or .gltf, or a folder')
    .addOption(offOption())
    .option('--json', 'print the report as JSON')
    .action(run);
}

async function run(
  input: string,
  { output, off, json }: { output: string; off: string[]; json?: boolean },
): Promise<void> {
  const [{ activeRules }, { fixSource }, { runBatch }, { printEntry, printHeading, printUnused }] = await Promise.all([
    import('../assets/audit/examine.ts'),
    import('../assets/jobs.ts'),
    import('./batch.ts'),
    import('./text-report.ts'),
  ]);
  activeRules({ off });
  const files = await runBatch(
    input,
    { output, json },
    (source, place) => fixSource(source, place, { off }),
    (file, { changes, roles, left, images }) => {
      if (!json) {
        printHeading(file, `: ${plural(changes.length, 'change')}, ${left.length} left`);
        for (const change of changes) printEntry('fixed', change);
        for (const finding of left) printEntry(finding.severity, finding, ' (left)');
        for (const { material, role } of roles ?? []) console.log(`  role    ${role}  "${printable(material)}"`);
        printUnused(images, left);
      }
      return { changes, roles, left, images };
    },
  );
  if (json) console.log(JSON.stringify({ files }, null, 2));
}
