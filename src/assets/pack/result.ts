import type { Finding } from '../audit/examine.ts';
import type { Change } from '../fix/repair.ts';
import type { OutputFiles } from '../files/output.ts';
import type { Size } from './packer.ts';

export interface Cost {
  /** `source`, or a tier's name. */
  name: string;
  downloadBytes: number;
  gpuBytes: number;
}

export interface Packed {
  files: OutputFiles;
  changes: Change[];
  /** Findings about images that were passed over. */
  left: Finding[];
  before: Cost;
  after: Cost[];
}

export const tierName = (side: number): string => (side < 1024 ? String(side) : `${side / 1024}k`);

/** A note for a map whose shape changed, or that had to grow. Plain halving needs none. */
export function resampled(name: string, from: Size, to: Size): Change[] {
  const halvings = Math.log2(from.width / to.width);
  if (Number.isInteger(halvings) && halvings >= 0 && from.height / to.height === from.width / to.width) return [];
  const message = `Resampled ${from.width}×${from.height} to ${to.width}×${to.height}.`;
  return [{ rule: 'resampled', material: name, message }];
}
