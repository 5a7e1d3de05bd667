/** Makes a plant's levels of detail: simplified wood, and crowns of fewer, larger cards that keep their coverage. */
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { inSlices, type Work } from '../../core/slices.ts';
import { eachItem, mapped, sorted } from '../../core/steps.ts';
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
function* weld({ geometry: { positions, uvs }, look }: PlantPart): Work<Uint32Array> {
  const first = MeshoptSimplifier.generatePositionRemap(positions, 3);
  if (!uvs || look.alphaMode === 'opaque') return first;
  const known = new Map<string, number>();
  yield* eachItem(
    first,
    (place, i) => (first[i] = remember(known, `${place} ${uvs[2 * i]} ${uvs[2 * i + 1]}`, () => i)),
  );
  return first;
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
function* recipeOf({ geometry: { positions } }: PlantPart, pieces: readonly Piece[], gain: number): Work<Recipe> {
  const total = (list: keyof Outline): number => pieces.reduce((sum, { outline }) => sum + outline[list].length, 0);
  const length = 3 * total('vertices');
  const [sources, weights, shifts] = [new Uint32Array(length), new Float32Array(length), new Float32Array(length)];
  const indices = new Uint32Array(total('indices'));
  let [to, indexCount] = [0, 0];
  for (const { outline, card } of pieces) {
    const growth = card ? Math.sqrt(1 + gain * (card.standsFor / card.area - 1)) - 1 : 0;
    for (const index of outline.indices) indices[indexCount++] = index + to / 3;
    yield* eachItem(outline.vertices, ({ sources: from, weights: by }) => {
      for (let k = 0; k < 3; k++, to++) {
        const at =
          by[0] * positions[3 * from[0] + k] + by[1] * positions[3 * from[1] + k] + by[2] * positions[3 * from[2] + k];
        sources[to] = from[k];
        weights[to] = by[k];
        shifts[to] = card ? growth * (at - card.centre[k]) : 0;
      }
    });
  }
  return { sources, weights, shifts, indices };
}

/** The pieces of each level. A level's cards are among the last one's, so that none jumps. */
function* piecesOf(part: PlantPart, plantSize: number): Work<Piece[][]> {
  const all = part.leafy ? yield* findCards(part, yield* weld(part)) : [];
  const small = all.filter(({ size }) => size < LARGEST_CARD * plantSize);
  const rest = part.leafy
    ? all.flatMap((card) => (card.size < LARGEST_CARD * plantSize ? [] : card.indices))
    : part.geometry.indices;
  const trim = cardTrimmer(part);
  // Outer cards first: from any side, they hide more of the rest.
  const outward = ({ centre }: Card): number => centre[0] ** 2 + centre[2] ** 2;
  const levels: Piece[][] = [];
  let cards = small;
  for (const [level, { cards: share, error }] of LEVELS.entries()) {
    yield;
    const pieces: Piece[] = [{ outline: simplify(part, rest, error * plantSize, level > 1) }];
    cards = yield* thinCards(cards, Math.max(FEWEST_CARDS, Math.round(small.length * share)));
    for (const card of yield* sorted(cards, (a, b) => outward(b) - outward(a))) {
      yield;
      const simple = card.indices.length > 12 && simplify(part, card.indices, CARD_ERROR * level * card.size, true);
      const fine = level === 0 && small.length <= MOST_FINELY_TRIMMED;
      pieces.push({ card, outline: simple && simple.indices.length ? simple : trim(card, fine) });
    }
    levels.push(pieces);
  }
  return levels;
}

function* makingLevels(parts: readonly PlantPart[]): Work<Recipe[][]> {
  const extent = extentOf(parts);
  const wanted = yield* silhouetteArea(parts, extent);
  const pieces = yield* mapped(parts, (part) => piecesOf(part, extent.size));
  return yield* mapped(LEVELS, function* (_, level) {
    const grows = pieces.some((levels) => levels[level].some(({ card }) => card && card.standsFor > card.area));
    const withGain = (gain: number): Work<Recipe[]> =>
      mapped(parts, (part, i) => recipeOf(part, pieces[i][level], gain));
    // Larger cards overlap less, and lost twigs leave gaps, so equal area is only the first guess.
    let [gain, recipes] = [1, yield* withGain(1)];
    for (let attempt = 0; grows && attempt < 4; attempt++) {
      const derived = parts.map((part, i) => derivePart(part, recipes[i]));
      const ratio = wanted / (yield* silhouetteArea(derived, extent));
      if (!(Math.abs(ratio - 1) > COVERAGE_TOLERANCE)) break;
      recipes = yield* withGain((gain = Math.min(Math.max(gain * ratio ** 2, 0.3), 2)));
    }
    return recipes;
  });
}

/** For each level, finest first, a recipe for each part. */
export async function makeLevels(parts: readonly PlantPart[]): Promise<Recipe[][]> {
  await MeshoptSimplifier.ready;
  return inSlices(makingLevels(parts));
}
