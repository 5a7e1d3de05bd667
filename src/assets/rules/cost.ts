import { formatBytes } from '../files/input.ts';
import { triangleCount } from '../model/surface-points.ts';
import type { Budgets, Problem, Rule } from './rule.ts';

function overMemory({ gpuBytes }: { gpuBytes: number }, { gpuMegabytes }: Budgets): Problem | undefined {
  if (gpuBytes <= gpuMegabytes * 1e6) return undefined;
  return {
    severity: 'warning',
    value: gpuBytes / 1e6,
    found: `It takes ${formatBytes(gpuBytes)} of GPU memory, over the budget of ${gpuMegabytes} MB.`,
    why: 'PNG, JPEG and WebP are unpacked to 4 bytes a texel, and a phone drops the page when memory runs out.',
    cure: 'Run "oldgrowth pack".',
  };
}

export const gpuMemory: Rule = { name: 'gpu-memory', model: overMemory, scan: overMemory };

export const downloadSize: Rule = {
  name: 'download-size',
  file: ({ byteLength }, { downloadMegabytes }) =>
    byteLength > downloadMegabytes * 1e6
      ? {
          severity: 'warning',
          value: byteLength / 1e6,
          found: `It is ${formatBytes(byteLength)} to download, over the budget of ${downloadMegabytes} MB.`,
          why: 'The scene appears late.',
          cure: 'Use smaller maps, or "oldgrowth pack --small".',
        }
      : undefined,
};

export const triangles: Rule = {
  name: 'triangle-count',
  model({ parts }, budgets) {
    const count = parts.reduce((sum, part) => sum + (triangleCount(part) * part.transforms.length) / 16, 0);
    if (count <= budgets.triangles) return undefined;
    return {
      severity: 'warning',
      value: count,
      found: `It draws ${count} triangles, over the budget of ${budgets.triangles}.`,
      why: 'A forest repeats it hundreds of times.',
      cure: 'Simplify it, or add levels of detail.',
    };
  },
};
