import { type Command, Option } from 'commander';
import type { FileReport } from '../assets/audit/report.ts';
import type { Severity } from '../assets/rules/rule.ts';
import { offOption, positiveNumber, SEVERITIES } from './text.ts';

interface Options {
  json?: boolean;
  html?: string | true;
  off: string[];
  failOn: Severity;
  maxGpuMemory?: number;
  maxDownload?: number;
  maxTriangles?: number;
  minTexelDensity?: number;
}

export function addAudit(program: Command): void {
  program
    .command('audit')
    .description('report what makes trees, wood and scans look wrong')
    .argument('<paths...>', '.glb, .gltf, scan folders, their .zip downloads, skies, or folders of these')
    .option('--json', 'print the report as JSON')
    .option('--html [file]', 'write a page with thumbnails, or print it if no file is named')
    .addOption(offOption())
    .addOption(
      new Option('--fail-on <severity>', 'the least severity that exits 1').choices(SEVERITIES).default('warning'),
    )
    .option('--max-gpu-memory <MB>', 'budget for one model or scan (default: 150)', positiveNumber)
    .option('--max-download <MB>', 'budget for one model or scan', positiveNumber)
    .option('--max-triangles <count>', 'budget for one model, with instances counted', positiveNumber)
    .option('--min-texel-density <texels>', 'texels a metre on bark and wood (default: 64)', positiveNumber)
    .action(run);
}

async function run(paths: string[], options: Options): Promise<void> {
  const { json, html, off, failOn } = options;
  if (html === true && json) throw new Error('Name a file for --html, since --json takes the standard output.');
  // "audit --html a.glb b.glb" must not write over a.glb.
  if (typeof html === 'string' && !/\.html?$/i.test(html)) throw new Error(`The report "${html}" must end in .html.`);
  const [{ activeRules }, { reportOn }, { findSources }, { printReport, printTotals }] = await Promise.all([
    import('../assets/audit/examine.ts'),
    import('../assets/audit/report.ts'),
    import('../assets/sources.ts'),
    import('./text-report.ts'),
  ]);
  activeRules({ off });
  const budgets = {
    gpuMegabytes: options.maxGpuMemory,
    downloadMegabytes: options.maxDownload,
    triangles: options.maxTriangles,
    texelsPerMetre: options.minTexelDensity,
  };

  const forPeople = !json && html !== true;
  const files: FileReport[] = [];
  for (const path of paths) {
    for await (const source of findSources(path)) {
      const report = await reportOn(source, { off, budgets, thumbnails: !!html });
      files.push(report);
      if (forPeople || report.error) printReport(report);
    }
  }

  if (html) {
    const page = (await import('./html-report.ts')).htmlReport(files);
    if (html === true) console.log(page);
    else await (await import('../assets/files/output.ts')).writeWhole(new Map([[html, page]]), []);
  }
  if (json) console.log(JSON.stringify({ files: files.map((file) => ({ ...file, thumbnail: undefined })) }, null, 2));
  if (forPeople) printTotals(files);
  const failing = SEVERITIES.slice(0, SEVERITIES.indexOf(failOn) + 1);
  const failed = files.some(({ findings }) => findings.some(({ severity }) => failing.includes(severity)));
  process.exitCode = files.some(({ error }) => error) ? 2 : Number(failed);
}
