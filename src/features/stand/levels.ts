/** Makes a plant's levels of detail: simplified wood, and crowns of fewer, larger cards that keep their coverage. */
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { pause } from '../../core/slices.ts';
import { remember } from '../../core/remember.ts';
import { cardTrimmer, findCards, thinCards, wholeOutline, type Card, type Outline } from './cards.ts';
import { silhouetteArea } from './raster.ts';
import { derivePart, extentOf, type PlantPart, type Recipe } from './shape.ts';

/** The share of cards that a level keeps, and how far a surface may move, as a share of the plant's size. */
const LEVELS = [
  { cards: 1, error: 0 },
  { cards: 0.42, error: 0.001 },
  { cards: 0.15, error: 0.0025 },
  { cards: 0.05, error: 0.006 },
  // For far shadows alone.
  { cards: 0.012, error: 0.012 },
];
/** Fewer cards than this no longer make the plant's shape. */
const FEWEST_CARDS = 24;
/** A piece larger than this share of the plant is a trunk or a frond. It is simplified, and never dropped or grown. */
const LARGEST_CARD = 0.45;
/** A piece of many triangles, such as a modelled leaf, may move this share of its size for each level. */
const CARD_ERROR = 0.03;
/** A crown of more cards has small ones, on which two more triangles cost more than the pixels that they save. */
const MOST_FINELY_TRIMMED = 600;
const COVERAGE_TOLERANCE = 0.015;

interface Piece {
  outline: Outline;
  /** It grows about this card's centre. */
  card?: Card;
}

/** Vertices of one surface: at the same place, and in a textured part at the same point of the texture. */
function weld({ geometry: { positions, uvs }, look }: PlantPart): Uint32Array {
  const first = MeshoptSimplifier.generatePositionRemap(positions, 3);
  if (!uvs || look.alphaMode === 'opaque') return first;
  const known = new Map<string, number>();
  return first.map((place, i) => remember(known, `${place} ${uvs[2 * i]} ${uvs[2 * i + 1]}`, () => i));
}

function simplify(
  { geometry: { positions } }: PlantPart,
  indices: ArrayLike<number>,
  error: number,
  coarse: boolean,
): Outline {
  if (!error || !indices.length) return wholeOutline(indices);
  // Seams hold a mesh's triangles in place, and from afar a smeared one does not show.
  const seams = coarse ? (['Permissive'] as const) : [];
  const flags = ['ErrorAbsolute', 'Sparse', ...seams] as const;
  return wholeOutline(MeshoptSimplifier.simplify(Uint32Array.from(indices), positions, 3, 0, error, [...flags])[0]);
}

/** `gain` multiplies the area that a card takes over from those that were dropped. */
function recipeOf({ geometry: { positions } }: PlantPart, pieces: readonly Piece[], gain: number): Recipe {
  const [sources, weights, shifts, indices]: number[][] = [[], [], [], []];
  for (const { outline, card } of pieces) {
    const growth = card ? Math.sqrt(1 + gain * (card.standsFor / card.area - 1)) - 1 : 0;
    for (const index of outline.indices) indices.push(index + sources.length / 3);
    for (const { sources: from, weights: by } of outline.vertices) {
      sources.push(...from);
      weights.push(...by);
      for (let k = 0; k < 3; k++) {
        const at =
          by[0] * positions[3 * from[0] + k] + by[1] * positions[3 * from[1] + k] + by[2] * positions[3 * from[2] + k];
        shifts.push(card ? growth * (at - card.centre[k]) : 0);
      }
    }
  }
  return {
    sources: Uint32Array.from(sources),
    weights: Float32Array.from(weights),
    shifts: Float32Array.from(shifts),
    indices: Uint32Array.from(indices),
  };
}

/** Each call gives the pieces of the next level. Its cards are among the last one's, so that none jumps. */
function pieceMaker(part: PlantPart, plantSize: number): (level: number) => Piece[] {
  const all = part.leafy ? findCards(part, weld(part)) : [];
  const small = all.filter(({ size }) => size < LARGEST_CARD * plantSize);
  const rest = part.leafy
    ? all.flatMap((card) => (card.size < LARGEST_CARD * plantSize ? [] : card.indices))
    : part.geometry.indices;
  const trim = cardTrimmer(part);
  let cards = small;
  return (level) => {
    cards = thinCards(cards, Math.max(FEWEST_CARDS, Math.round(small.length * LEVELS[level].cards)));
    // Outer cards first: from any side, they hide more of the rest.
    const outward = ({ centre }: Card): number => centre[0] ** 2 + centre[2] ** 2;
    const pieces = cards
      .toSorted((a, b) => outward(b) - outward(a))
      .map((card) => {
        const simple = card.indices.length > 12 && simplify(part, card.indices, CARD_ERROR * level * card.size, true);
        return {
          card,
          outline:
            simple && simple.indices.length ? simple : trim(card, level === 0 && small.length <= MOST_FINELY_TRIMMED),
        };
      });
    return [{ outline: simplify(part, rest, LEVELS[level].error * plantSize, level > 1) }, ...pieces];
  };
}

/** For each level, finest first, a recipe for each part. */
export async function makeLevels(parts: readonly PlantPart[]): Promise<Recipe[][]> {
  await MeshoptSimplifier.ready;
  const extent = extentOf(parts);
  const makers = parts.map((part) => pieceMaker(part, extent.size));
  const wanted = silhouetteArea(parts, extent);
  const levels: Recipe[][] = [];
  for (let level = 0; level < LEVELS.length; level++) {
    await pause(0);
    const pieces = makers.map((make) => make(level));
    const grows = pieces.flat().some(({ card }) => card && card.standsFor > card.area);
    const withGain = (gain: number): Recipe[] => parts.map((part, i) => recipeOf(part, pieces[i], gain));
    // Larger cards overlap less, and lost twigs leave gaps, so equal area is only the first guess.
    let [gain, recipes] = [1, withGain(1)];
    for (let attempt = 0; grows && attempt < 4; attempt++) {
      const ratio =
        wanted /
        silhouetteArea(
          parts.map((part, i) => derivePart(part, recipes[i])),
          extent,
        );
      if (!(Math.abs(ratio - 1) > COVERAGE_TOLERANCE)) break;
      recipes = withGain((gain = Math.min(Math.max(gain * ratio ** 2, 0.3), 2)));
    }
    levels.push(recipes);
  }
  return levels;
}
