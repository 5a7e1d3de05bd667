/** Whether each of a scan's images is what its name says, and none is passed over. */
import { MAP_KINDS } from '../scan/kinds.ts';
import type { Problem, Rule } from './rule.ts';

export const mapMismatch: Rule = {
  name: 'map-mismatch',
  scan: ({ scan, mismatches }) =>
    mismatches.map(({ kind, why }) => ({
      severity: 'error',
      found: `"${scan.maps[kind]!.name}" is named as ${MAP_KINDS[kind].title}, but it ${why}.`,
      why: 'Read by its name, it would spoil the surface.',
      cure: 'Rename it for what it holds. If the name is right, add "--off map-mismatch".',
    })),
};

export const mapUnknown: Rule = {
  name: 'map-unknown',
  scan({ scan, oddAlpha }) {
    const why = 'Whatever it holds is missing from the surface.';
    const problems = scan.unused
      .filter(({ unknown }) => unknown)
      .map(({ file, reason }): Problem => ({
        severity: 'warning',
        found: `"${file}" is not used. ${reason}`,
        why,
        cure: `If it is a map, put it beside the others with a name such as "${scan.name}_Height.png". If not, move it away.`,
      }));
    if (!oddAlpha) return problems;
    const found = `The alpha of "${scan.maps.color!.name}" ${oddAlpha}, so it is not taken for opacity.`;
    return [
      ...problems,
      { severity: 'warning', found, why, cure: 'If it is smoothness or height, export it as a map of its own.' },
    ];
  },
};
