/** Chooses where one tree's cards hang. */
import type { Work } from '../../core/slices.ts';
import { eachItem, sorted } from '../../core/steps.ts';
import { clamp, cross, length, mix, normalize, smoothstep, vec3, type Vec3 } from '../../shading/gpu.ts';
import type { CardKind } from './card-shapes.ts';
import type { MossAmounts } from './options.ts';
import { randomAt, type Random } from './random.ts';
import { luckOf } from './root-map.ts';
import { lengthOf, limbsInWorld, type Stick, type Tree } from './trees.ts';

export interface Card {
  kind: CardKind;
  /** The columns of its matrix, in metres: three axes, then the anchor. */
  columns: readonly [Vec3, Vec3, Vec3, Vec3];
}

/** A stretch of limb with room for one sleeve. */
interface Perch extends Stick {
  direction: Vec3;
  /** Above the root. */
  height: number;
  weight: number;
}

const UP = /* @__PURE__ */ vec3(0, 1, 0);
/** On a broadleaf of ordinary size and luck, at the default age and climate. */
const USUAL_CARDS = 60;
const PERCH_METRES = 0.9;
const THINNEST_METRES = 0.006;
const CONIFER = /pine|(^|[^a-z])fir|spruce|cedar|conifer|hemlock|larch|redwood/i;

/** Cuts a limb into stretches of about equal length. Where it bends, they are shorter. */
function stretchesOf(sticks: readonly Stick[]): Stick[] {
  const joined: Stick[] = [];
  for (const stick of sticks) {
    const last = joined.at(-1);
    const both = last && { start: last.start, end: stick.end, radius: last.radius };
    const straight = both && lengthOf(both) > 0.995 * (lengthOf(last) + lengthOf(stick));
    if (straight && lengthOf(last) < PERCH_METRES) joined[joined.length - 1] = both;
    else joined.push(stick);
  }
  return joined.flatMap(({ start, end, radius }) => {
    const count = clamp(Math.round(length(end.sub(start)) / PERCH_METRES), 1, 50);
    return Array.from({ length: count }, (_, i) => ({
      start: mix(start, end, i / count),
      end: mix(start, end, (i + 1) / count),
      radius,
    }));
  });
}

/** From 0 for a conifer to 1. A conifer's limbs are level or droop, and a broadleaf's climb. */
function broadness(tree: Tree, limbs: readonly Stick[][]): number {
  if (CONIFER.test(tree.parts[0].name)) return 0;
  let [rise, total] = [0, 1e-9];
  for (const stick of limbs.slice(1).flat()) {
    rise += stick.radius * (stick.end.y - stick.start.y);
    total += stick.radius * lengthOf(stick);
  }
  return smoothstep(0.1, 0.35, rise / total);
}

function perchesOf(tree: Tree, limb: readonly Stick[], climate: number): Perch[] {
  return stretchesOf(limb)
    .filter((stick) => stick.radius > THINNEST_METRES && lengthOf(stick) > 0.05)
    .map((stick) => {
      const direction = normalize(stick.end.sub(stick.start));
      const height = (stick.start.y + stick.end.y) / 2 - tree.rootY;
      const level = 1.03 - smoothstep(0.55, 0.95, Math.abs(direction.y));
      const stout = Math.min(stick.radius / 0.06, 1) ** 1.5;
      const low = Math.exp(-Math.max(height, 0) / (1.5 + 4 * climate));
      const { start, end, radius } = stick;
      return { start, end, radius, direction, height, weight: lengthOf(stick) * level * stout * low };
    });
}

/** Axes about `up`, with the first as near to `along` as can be. */
function frame(along: Vec3, up: Vec3, [x, y, z]: readonly number[], anchor: Vec3): Card['columns'] {
  const side = normalize(cross(along, up));
  return [cross(up, side).mul(x), up.mul(y), side.mul(z), anchor];
}

/** The cards of one perch. */
function dress(perch: Perch, random: Random, lushness: number): Card[] {
  const { direction, radius, height } = perch;
  const spot = (): Vec3 => mix(perch.start, perch.end, random(0.1, 0.9));
  const turn = random(0, 2 * Math.PI);
  const heading = vec3(Math.cos(turn), 0, Math.sin(turn));
  const fern = (up: Vec3, out: Vec3): Card => {
    const size = random(0.3, 0.55);
    return {
      kind: 'fern',
      columns: frame(vec3(-heading.z, 0, heading.x), up, [size, size, size], spot().add(out.mul(0.9 * radius))),
    };
  };
  const beard = (along: Vec3, anchor: Vec3, longest: number): Card => {
    const drop = Math.min(random(0.35, 1) * longest * lushness, 0.7 * height);
    const width = 0.1 + drop * random(0.24, 0.4);
    return { kind: 'beard', columns: frame(along, UP, [width, drop, width], anchor) };
  };

  if (Math.abs(direction.y) > 0.87) {
    const out = normalize(cross(direction, cross(heading, direction)));
    if (height < 2 || random() < 0.4) return [fern(normalize(out.add(UP)), out)];
    return [beard(cross(UP, out), spot().add(out.mul(0.9 * radius)), 0.5)];
  }
  const top = normalize(cross(cross(direction, UP), direction));
  const cards = radius > 0.04 && random() < 0.3 ? [fern(UP, top)] : [];
  // A log on the ground has no room under it.
  if (height < radius + 0.4) return cards;
  if (lengthOf(perch) > 0.25 && radius < 0.4 && radius > random(0, 0.04)) {
    const girth = 1.05 * radius + 0.012;
    const along = direction.mul(random() < 0.5 ? -1 : 1);
    cards.push({
      kind: 'sleeve',
      columns: frame(along, top, [lengthOf(perch) * 1.25, girth, girth], mix(perch.start, perch.end, 0.5)),
    });
  }
  if (!cards.length || random() < 0.7) cards.push(beard(direction, spot().sub(top.mul(0.6 * radius)), 2));
  return cards;
}

/** The same tree in the same place always gets the same cards, and keeps them as it gets more. */
export function* choosingCards(
  tree: Tree,
  { age, climate }: Required<MossAmounts>,
  seed: number,
  metresPerUnit: number,
): Work<Card[]> {
  const limbs: Stick[][] = [];
  const perches: Perch[] = [];
  for (const limb of limbsInWorld(tree, metresPerUnit)) {
    limbs.push(limb);
    perches.push(...perchesOf(tree, limb, climate));
    yield;
  }
  const random = randomAt(tree.start, seed + 1);
  const load = (age / 0.6) * (0.1 + 1.5 * climate) * (1 + luckOf(tree, seed));
  // A bare pole or a stump has little to hang from.
  const room = perches.reduce(
    (sum, perch) => sum + lengthOf(perch) * (Math.abs(perch.direction.y) > 0.87 ? 0.35 : 1.6),
    0,
  );
  const wanted = load * Math.min(USUAL_CARDS * mix(0.5, 1, broadness(tree, limbs)), room);
  // A weighted shuffle. Efraimidis and Spirakis 2006.
  const keyed: { perch: Perch; key: number }[] = [];
  yield* eachItem(perches, (perch) => keyed.push({ perch, key: -Math.log(1 - random()) / perch.weight }));
  const order = yield* sorted(keyed, (a, b) => a.key - b.key);
  const cards: Card[] = [];
  for (const { perch } of order) {
    if (cards.length + 0.5 > wanted) break;
    cards.push(...dress(perch, random, 0.55 + 0.75 * climate));
    yield;
  }
  return cards;
}
