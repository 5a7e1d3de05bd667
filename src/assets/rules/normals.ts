import { editedTexture, editScanMap, isEditable } from '../fix/edit.ts';
import { formatBytes } from '../files/input.ts';
import { flipGreen, type NormalFacts, renormalise } from '../image/normal-map.ts';
import { transformOf } from '../model/sampling.ts';
import type { ScanFacts } from '../scan/facts.ts';
import { figure, type Problem, type Rule } from './rule.ts';

const FLIPPED = "Inverted the normal map's green.";

const upsideDown = (found: string): Problem => ({
  severity: 'error',
  found,
  why: 'Green points the wrong way, so ridges lit from above look like grooves.',
  cure: 'Invert the green channel.',
});

/** The texels decide. The name counts only where they cannot. */
export const isDirectX = ({ normal, scan }: ScanFacts): boolean =>
  (normal?.convention === 'unsure' ? scan.maps.normal!.label : normal?.convention) === 'directx';

export const normalDirectX: Rule = {
  name: 'normal-directx',
  alsoRepairs: 'plain',
  material({ normal, points, albedo, material }) {
    // A mirroring transform or a negative scale may be the author's own cure.
    const scale = transformOf(normal?.info)?.getScale() ?? [1, 1];
    if (normal?.convention !== 'directx' || scale[0] * scale[1] < 0 || material!.getNormalScale() <= 0)
      return undefined;
    if (albedo.share((_, i) => normal.mapping.greenPointsDown(points[i])) > 0.5) return undefined;
    const repair = async (): Promise<string> => {
      material!.setNormalTexture(await editedTexture(normal, flipGreen));
      return FLIPPED;
    };
    return { ...upsideDown(`The normal map is DirectX (${normal.evidence}).`), repair: isEditable(normal) && repair };
  },
  scan(facts) {
    if (!isDirectX(facts)) return undefined;
    const { scan, normal } = facts;
    const { name, label } = scan.maps.normal!;
    const evidence = normal!.convention === 'unsure' ? 'by its name' : normal!.evidence;
    const claim = label === 'opengl' ? ', although its name says OpenGL' : label ? '' : ' and unlabelled';
    return {
      ...upsideDown(`"${name}" is DirectX${claim} (${evidence}).`),
      async repair() {
        await editScanMap(scan, 'normal', flipGreen);
        const map = scan.maps.normal!;
        if (label === 'directx')
          map.name = map.name.replace(/(.*)(dx|direct.?x)/i, (_, start, tag) => start + (tag === 'dx' ? 'gl' : 'GL'));
        map.label = 'opengl';
        return FLIPPED;
      },
    };
  },
};

const MISREAD = {
  greyscale: ['is greyscale, like a bump map', 'Bake it to a tangent-space normal map.'],
  'two-channel': [
    'has a two-channel layout, which glTF does not provide for',
    'Encode X, Y and Z in red, green and blue.',
  ],
  'not-tangent-space': [
    'does not point out of the surface',
    'Export it in tangent space, as linear data and not sRGB.',
  ],
};

function invalid(normal: NormalFacts | undefined, repair: false | (() => Promise<unknown>)): Problem | undefined {
  if (normal?.misread) {
    const [found, cure] = MISREAD[normal.misread];
    const means = normal.channels.slice(0, 3).map(({ mean }) => figure(mean));
    const why = 'The surface is lit as if it faced another way.';
    return { severity: 'error', found: `The normal map ${found} (mean ${means.join(', ')}).`, why, cure };
  }
  if (!normal || Math.abs(normal.meanLength - 1) < 0.2) return undefined;
  return {
    severity: 'warning',
    value: normal.meanLength,
    found: `The normals are far from unit length: mean ${figure(normal.meanLength)}, with blue averaging ${figure(normal.channels[2].mean)}.`,
    why: 'A shader that rebuilds Z flattens them, and compression spoils their direction.',
    cure: 'Renormalise them.',
    repair: repair && (() => repair().then(() => 'Renormalised the normal map.')),
  };
}

export const normalInvalid: Rule = {
  name: 'normal-invalid',
  alsoRepairs: 'plain',
  material: ({ normal, material }) =>
    normal &&
    invalid(
      normal,
      isEditable(normal) && (async () => material!.setNormalTexture(await editedTexture(normal, renormalise))),
    ),
  scan: ({ normal, scan }) => invalid(normal, () => editScanMap(scan, 'normal', renormalise)),
};

export const normalUnlabelled: Rule = {
  name: 'normal-unlabelled',
  scan({ normal, scan }) {
    if (!normal || normal.misread || normal.convention === 'directx' || scan.maps.normal!.label) return undefined;
    const verdict = normal.convention === 'opengl' ? 'Its texels say OpenGL' : 'Its texels leave it unsure';
    return {
      severity: 'info',
      found: `The name "${scan.maps.normal!.name}" gives no convention. ${verdict} (${normal.evidence}).`,
      why: 'The next tool has to guess which way green points.',
      cure: 'Put GL or DX in its name.',
    };
  },
};

export const normalFlat: Rule = {
  name: 'normal-flat',
  scan({ normal, maps }) {
    if (!normal?.flat || normal.misread) return undefined;
    const { header } = maps.normal!;
    const { deviation } = normal.channels[1];
    return {
      severity: 'info',
      value: deviation,
      found: `The normal map is nearly flat (green deviates by ${figure(deviation)}), so its convention is unsure.`,
      why: `It shows almost nothing for a ${header.bitDepth}-bit ${header.format.toUpperCase()} of ${formatBytes(header.byteLength)}.`,
      cure: 'Leave it out, or ship it small.',
    };
  },
};

export const normalCompressed: Rule = {
  name: 'normal-compressed',
  scan({ normal, maps }) {
    if (!normal || normal.misread) return undefined;
    const { header } = maps.normal!;
    const bitsPerTexel = (8 * header.byteLength) / (header.width * header.height);
    if (!header.subsampled || bitsPerTexel > 1 || normal.meanLength > 0.97) return undefined;
    return {
      severity: 'info',
      value: normal.meanLength,
      found: `The normal map is a 4:2:0 JPEG of ${formatBytes(header.byteLength)}, with a mean vector length of ${figure(normal.meanLength)}.`,
      why: 'Its slopes are stored at half resolution, and show blocks in low sun.',
      cure: 'Start again from the PNG, or from the full-quality JPEG.',
    };
  },
};

export const heightMissing: Rule = {
  name: 'height-missing',
  scan: ({ role, maps, sources, cutOut }) =>
    sources.height || !maps.normal || cutOut
      ? undefined
      : {
          severity: 'info',
          found: 'There is no height map.',
          why: `Moss and water cannot settle in the cracks of the ${role === 'bark' ? role : 'surface'}.`,
          cure: 'Download the displacement map too.',
        },
};
