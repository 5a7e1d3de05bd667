import type { Image } from '../../core/part.ts';
import { bleed, coverage, leastAlpha, measureFringe } from '../image/alpha.ts';
import { editedTexture, editScanMap, isEditable, ownMaterial } from '../fix/edit.ts';
import { decodeLosslessly, decodeToFit } from '../image/decode.ts';
import { deepened, type Texels } from '../image/file.ts';
import { readHeader } from '../image/header.ts';
import { specGlossOf } from '../model/parts.ts';
import { type ChannelSource, copyQuantity } from '../scan/facts.ts';
import { isFoliage, isGrown, percent, type Problem, type Rule } from './rule.ts';

export const foliageBlended: Rule = {
  name: 'foliage-blended',
  material(facts) {
    const { role, look, alpha, vertexColors } = facts;
    if (!isGrown(role) || role === 'wood' || look.alphaMode !== 'blend') return undefined;
    const partial = alpha.share((value) => value > 0.02 && value < 0.98);
    // The cutoff that keeps as much leaf as blending showed.
    const error = (cutoff: number): number => Math.abs(alpha.share((value) => value >= cutoff) - alpha.mean);
    const cutoff = [0.5, 0.4, 0.6, 0.3, 0.2].reduce((best, next) => (error(next) < error(best) - 0.01 ? next : best));
    const repair = (): string => {
      ownMaterial(facts).setAlphaMode('MASK').setAlphaCutoff(cutoff);
      return `Changed BLEND to MASK, with a cutoff of ${cutoff}.`;
    };
    // A fade by factor, by vertex or over the whole map is there on purpose.
    const isCutOut = look.opacity > 0.99 && vertexColors[3].mean > 0.99 && error(cutoff) < 0.1 * alpha.mean;
    return {
      severity: 'warning',
      value: partial,
      found: `The alpha mode is BLEND on ${role === 'plant' ? 'a plant' : role}, with ${percent(partial)} of its area partly clear.`,
      why: 'Blended cards write no depth, so far leaves draw over near ones and cast solid shadows or none.',
      cure: 'Use MASK.',
      repair: isCutOut && repair,
    };
  },
};

export const foliageSingleSided: Rule = {
  name: 'foliage-single-sided',
  material(facts) {
    // Cards that were modelled with a face on each side close up, and need nothing.
    const open = facts.measures.some(({ sheet }) => sheet > 0.25);
    if (!isFoliage(facts.role) || !facts.thin || !open || facts.look.doubleSided) return undefined;
    return {
      severity: 'warning',
      found: 'The leaves are open cards, and single-sided.',
      why: 'From any one place half of them vanish, and light cannot come through from behind.',
      cure: 'Make the material double-sided.',
      repair() {
        ownMaterial(facts).setDoubleSided(true);
        return 'Made it double-sided.';
      },
    };
  },
};

export const alphaLost: Rule = {
  name: 'alpha-lost',
  material(facts) {
    const { role, thin, look, color, alpha, vertexColors } = facts;
    if (!color || !isFoliage(role) || !thin) return undefined;
    const clear = alpha.share((value) => value < 0.1);
    const why = 'The cards draw as solid sheets.';
    if (look.alphaMode === 'opaque') {
      if (clear < 0.2 || alpha.share((value) => value > 0.9) < 0.05) return undefined;
      const repair = (): string => {
        ownMaterial(facts).setAlphaMode('MASK');
        return 'Changed OPAQUE to MASK.';
      };
      const found = `The alpha mode is OPAQUE, but the colour map is clear over ${percent(clear)} of the leaves.`;
      return { severity: 'error', value: clear, found, why, cure: 'Use MASK.', repair };
    }
    if (leastAlpha(color.image) < 0.95 || vertexColors[3].mean < 0.99 || look.opacity < 1) return undefined;
    return {
      severity: 'error',
      found: `The alpha mode is ${look.alphaMode.toUpperCase()}, but the colour map ${color.header.hasAlpha ? 'is opaque everywhere' : 'has no alpha channel'}.`,
      why,
      cure: "The file holds no mask to restore: export it again with the opacity map in the colour's alpha.",
    };
  },
};

function fringe(image: Image): Problem | undefined {
  const { black, white } = measureFringe(image);
  if (black + white < 0.25) return undefined;
  const shares = Object.entries({ black, white }).filter(([, share]) => share > 0.05);
  return {
    severity: 'warning',
    value: black + white,
    found: `Of the clear texels along the outline, ${shares.map(([name, share]) => `${percent(share)} are ${name}`).join(' and ')}.`,
    why: 'Filtering mixes them in, which gives every shape a rim that widens with distance.',
    cure: 'Bleed the visible colour into the clear texels.',
  };
}

const BLED = 'Bled the colour into the clear texels.';

export const alphaFringe: Rule = {
  name: 'alpha-fringe',
  alsoRepairs: 'plain',
  material({ color, look, material }) {
    const problem = color?.header.hasAlpha && look.alphaMode !== 'opaque' ? fringe(color.image) : undefined;
    const repair = async (): Promise<string> => {
      material!.setBaseColorTexture(await editedTexture(color!, bleed));
      return BLED;
    };
    return problem && { ...problem, repair: isEditable(color!) && !specGlossOf(material) && repair };
  },
  scan({ cutOut, scan, sources }) {
    const problem = cutOut && fringe(cutOut);
    const repair = (): Promise<string> => editScanMap(scan, 'color', bleed).then(() => BLED);
    return problem && { ...problem, repair: !sources.opacity && repair };
  },
};

async function withOpacity(color: Texels, opacity: ChannelSource): Promise<Texels> {
  const { width, height } = await readHeader(opacity.file);
  const fits = width === color.width && height === color.height;
  const mask = await (fits ? decodeLosslessly(opacity.file) : decodeToFit(opacity.file, color));
  return copyQuantity(opacity, mask, mask.data instanceof Uint8Array ? color : deepened(color), 3);
}

export const opacitySeparate: Rule = {
  name: 'opacity-separate',
  scan({ cutOut, scan, sources: { opacity } }) {
    if (!cutOut || !opacity) return undefined;
    const share = coverage(cutOut, 0.5);
    return {
      severity: 'warning',
      value: share,
      found: `Opacity is a separate image, "${opacity.file.name}", with ${percent(share)} coverage.`,
      why: "glTF reads it only from the colour's alpha, so the cards draw solid.",
      cure: 'Put it there, as "fix" and "pack" do.',
      async repair() {
        await editScanMap(scan, 'color', (color) => withOpacity(color, opacity));
        delete scan.maps.opacity;
        delete scan.maps.transparency;
        return "Moved the opacity map into the colour's alpha.";
      },
    };
  },
};
