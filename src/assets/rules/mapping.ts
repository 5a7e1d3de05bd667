import type { MaterialFacts } from '../model/facts.ts';
import { transformOf } from '../model/sampling.ts';
import { normalised, Samples } from '../image/stats.ts';
import { figure, type Rule } from './rule.ts';

/** Median texels a metre of the colour map on bark or wood, in its poorest and its best direction. */
function densities({ role, color, points, albedo }: MaterialFacts): { fewest: number; ratio: number } | undefined {
  if (!color || !(role === 'bark' || role === 'wood')) return undefined;
  const { image, offsets, mapping, header } = color;
  // A palette or a gradient has no detail to smear, however it is mapped.
  const differs = (at: number, step: number): boolean => Math.abs(image.data[at + 1] - image.data[at + 1 + step]) > 2;
  const detail = albedo.share((_, i) => differs(offsets[i], 4) || differs(offsets[i], 4 * image.width));
  if (detail < 0.2) return undefined;
  const pairs = points.map((point) => mapping.density(point, header));
  if (albedo.share((_, i) => !!pairs[i]) < 0.5) return undefined;
  const weights = normalised(albedo.weights.map((weight, i) => (pairs[i] ? weight : 0)));
  return {
    fewest: new Samples(weights, (i) => pairs[i]![0]).median(),
    ratio: new Samples(weights, (i) => pairs[i]![1] / pairs[i]![0]).median(),
  };
}

const measured = new WeakMap<MaterialFacts, ReturnType<typeof densities>>();
const densitiesOf = (facts: MaterialFacts): ReturnType<typeof densities> =>
  (measured.has(facts) ? measured : measured.set(facts, densities(facts))).get(facts);

export const uvSqueezed: Rule = {
  name: 'uv-squeezed',
  material(facts) {
    const density = densitiesOf(facts);
    if (!density || density.ratio < 4) return undefined;
    const scale = transformOf(facts.color!.info)?.getScale();
    return {
      severity: 'warning',
      value: density.ratio,
      found: `Texels are ${figure(density.ratio)} times as long as they are wide, which leaves ${figure(density.fewest)} a metre.`,
      why: 'The map is smeared into streaks, however large it is.',
      cure: scale
        ? `Check the texture transform, whose scale is ${scale.map(figure).join(' × ')}.`
        : 'Repeat the map along the trunk until its texels are square.',
    };
  },
};

export const texelDensityLow: Rule = {
  name: 'texel-density-low',
  material(facts, { texelsPerMetre }) {
    const density = densitiesOf(facts);
    const mean = density && density.fewest * Math.sqrt(density.ratio);
    if (mean === undefined || mean >= texelsPerMetre) return undefined;
    return {
      severity: 'warning',
      value: mean,
      found: `The colour map gives ${figure(mean)} texels a metre, under the budget of ${texelsPerMetre}.`,
      why: 'It is a blur from nearby: a 1080p screen shows about 900 pixels a metre at 1.5 m.',
      cure: 'Tile it more often, or use a larger map.',
    };
  },
};
