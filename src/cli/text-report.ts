import { styleText } from 'node:util';
import type { Finding } from '../assets/audit/examine.ts';
import type { Change } from '../assets/fix/repair.ts';
import type { FileReport } from '../assets/audit/report.ts';
import type { ImageUse } from '../assets/scan/scan.ts';
import { plural, printable, printFailure, SEVERITIES } from './text.ts';

const COLORS = { error: 'red', warning: 'yellow', info: 'cyan', fixed: 'green' } as const;

const styled = (style: Parameters<typeof styleText>[0], text: string): string =>
  process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;

export const printHeading = (file: string, note = ''): void => console.log(styled('bold', printable(file)) + note);

export function printEntry(label: keyof typeof COLORS, { rule, material, message }: Finding | Change, note = ''): void {
  const subject = material === null ? '' : `  "${printable(material)}"`;
  console.log(`  ${styled(COLORS[label], label.padEnd(7))} ${rule}${subject}${styled('dim', note)}`);
  const width = Math.min(110, Math.max(40, (process.stdout.columns ?? 120) - 11));
  for (const line of printable(message).match(new RegExp(`\\S.{0,${width}}(?= |$)|\\S+`, 'g')) ?? [])
    console.log(`          ${line}`);
}

/** Lists the images that have no use. One that is a finding too is left to that. */
export function printUnused(images: readonly ImageUse[] = [], findings: readonly Finding[]): void {
  for (const { file, reason } of images)
    if (reason && !findings.some(({ message }) => message.startsWith(`"${file}" is not used`)))
      console.log(`  ${styled('dim', 'unused ')} ${printable(`${file}: ${reason}`)}`);
}

export function printReport({ file, findings, images, error }: FileReport): void {
  if (error) return printFailure(file, error);
  printHeading(file, findings.length ? '' : ': clean');
  for (const finding of findings) {
    const notes = [finding.role, finding.fixable && 'fixable'].filter(Boolean).join(', ');
    printEntry(finding.severity, finding, notes && ` (${notes})`);
  }
  printUnused(images, findings);
}

export function describeTotals(files: readonly FileReport[]): string {
  const findings = files.flatMap((file) => file.findings);
  const [errors, warnings, notes] = SEVERITIES.map(
    (level) => findings.filter(({ severity }) => severity === level).length,
  );
  const unread = files.filter(({ error }) => error).length;
  const fixable = findings.filter((finding) => finding.fixable).length;
  return (
    `${plural(files.length, 'file')}: ${plural(errors, 'error')}, ${plural(warnings, 'warning')}, ${plural(notes, 'note')}` +
    `${unread ? `, ${unread} unreadable` : ''}.${fixable ? ` "oldgrowth fix" repairs ${fixable}.` : ''}`
  );
}

export const printTotals = (files: readonly FileReport[]): void => console.log(`\n${describeTotals(files)}`);
