import type { Primitive } from '@gltf-transform/core';
import { leastAlpha } from '../image/alpha.ts';
import type { MaterialFacts } from '../model/facts.ts';
import { isGrown, percent, type Rule } from './rule.ts';

/** Less of the surface than this may be a few painted flowers or faded tips. */
const LEAST_SHARE = 0.15;

/** No painter tints a plant so: a channel is switched off, or little green is left, or much more blue than red. */
function isNoTint(red: number, green: number, blue: number): boolean {
  const most = Math.max(red, green, blue);
  return most > 0.05 && (Math.min(red, green, blue) < 0.01 * most || green < 0.25 * most || red < 0.25 * blue);
}

/** A white or grey material takes its colour from its vertices, whatever that is. */
function hasOwnColor({ ownColor }: MaterialFacts): boolean {
  const means = ownColor.map(({ mean }) => mean);
  return Math.min(...means) < 0.75 * Math.max(...means);
}

/** Keeps the numbers for a wind shader, under a name that no engine draws. Sets are numbered from 0, so all go. */
function renameColors(primitive: Primitive): void {
  for (const holder of [primitive, ...primitive.listTargets()]) {
    for (const name of holder.listSemantics().filter((semantic) => semantic.startsWith('COLOR_'))) {
      holder.setAttribute(name.replace('COLOR', '_WIND'), holder.getAttribute(name));
      holder.setAttribute(name, null);
    }
  }
}

export const windInColors: Rule = {
  name: 'wind-in-colors',
  material(facts) {
    const { role, look, color, parts, vertexColors, ownColor } = facts;
    const [red, green, blue, alpha] = vertexColors;
    const isCutOut = !!color && look.alphaMode !== 'opaque' && leastAlpha(color.image) < 0.5;
    // The weights may hide the green by which leaves are known.
    const isGreenCards = isCutOut && ownColor[1].mean > Math.max(ownColor[0].mean, ownColor[2].mean);
    if (!isGrown(role) && !isGreenCards) return undefined;

    const stained = hasOwnColor(facts) ? red.share((r, i) => isNoTint(r, green.values[i], blue.values[i])) : 0;
    // Under BLEND, alpha at the vertices is how a fade is made.
    const erased = look.alphaMode === 'mask' ? alpha.share((value) => value < look.alphaCutoff) : 0;
    if (Math.max(stained, erased) < LEAST_SHARE) return undefined;
    const harms = [
      stained >= LEAST_SHARE && `stain ${percent(stained)} of the surface`,
      erased >= LEAST_SHARE && `erase ${percent(erased)} of the surface`,
    ];

    // A real tint beside the weights would be lost with them. So would a pure colour that is the same all over.
    const isWhite = red.share((r, i) => Math.min(r, green.values[i], blue.values[i]) > 0.95) > 0.95;
    const isWeights = stained >= LEAST_SHARE ? vertexColors.some((channel) => channel.varies) : isWhite && isCutOut;
    const isFree = parts.every(({ primitive }) => !primitive.getAttribute('_WIND_0'));
    const repair = (): string => {
      for (const { primitive } of parts) renameColors(primitive);
      return 'Renamed COLOR_0 to _WIND_0, which engines do not draw.';
    };
    return {
      severity: 'error',
      value: Math.max(stained, erased),
      found: `The vertex colours look like wind weights, and ${harms.filter(Boolean).join(' and ')}.`,
      why: 'glTF multiplies COLOR_0 into the colour and its alpha, so leaves turn red or black, or vanish.',
      cure: 'Export without vertex colours, or give them a name that starts with an underscore.',
      repair: isWeights && isFree && repair,
    };
  },
};
