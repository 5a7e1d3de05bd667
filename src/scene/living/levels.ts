/** Counts a plant once, where a game keeps several levels of its detail at one spot: hidden, or fading into each other. */
import { extent, middleOf, spanOf, triangleCount } from '../../core/bounds.ts';
import { remember } from '../../core/remember.ts';
import type { Work } from '../../core/slices.ts';
import { eachItem } from '../../core/steps.ts';
import type { SurveyedMaterial } from '../materials.ts';
import { isUsable, type Placement } from '../placements.ts';
import { isPlant } from '../roles/classify.ts';
import { eachInstance, instancesWhere, isBillboard, isDetailed, spotOf } from './spots.ts';

/** Two levels of one part share this much of their joint height, and neither is this many times as wide. */
const [LEAST_SHARED_HEIGHT, MOST_WIDTH_RATIO] = [0.4, 2];
/** More than this at one spot are cards of one plant, or meshes whose vertices are already in the world. */
const MOST_COMPARED = 32;
const LEVEL_NAME = /lod[\s_.-]?\d/i;

interface Member {
  placement: Placement;
  surveyed: SurveyedMaterial;
  at: number;
}

const countOf = ({ transforms }: Placement): number => transforms.length / 16;

function fillSameSpace(a: Member, b: Member): boolean {
  const [first, second] = [a, b].map(({ placement: { geometry, transforms }, at }) => ({
    low: extent(geometry, transforms, at, 1, -1),
    high: extent(geometry, transforms, at, 1, 1),
    x: middleOf(geometry, transforms, at, 0),
    z: middleOf(geometry, transforms, at, 2),
    width: Math.max(spanOf(geometry, transforms, at, 0), spanOf(geometry, transforms, at, 2)),
  }));
  const shared = Math.min(first.high, second.high) - Math.max(first.low, second.low);
  const joint = Math.max(first.high, second.high) - Math.min(first.low, second.low);
  const narrower = Math.min(first.width, second.width);
  return (
    shared >= LEAST_SHARED_HEIGHT * joint &&
    Math.max(first.width, second.width) < MOST_WIDTH_RATIO * narrower &&
    Math.hypot(first.x - second.x, first.z - second.z) < narrower / 2
  );
}

/** Whether `other` is a further level of `kept`, and not a further part of the same plant. */
function isLevelOf(kept: Member, other: Member, sharedSpots: number): boolean {
  const [a, b] = [kept.placement, other.placement];
  if (a === b) return false;
  const standsIn = isBillboard(b.geometry) && isDetailed(a.geometry) && kept.surveyed.role !== 'bark';
  const sameRole = (kept.surveyed.role === 'bark') === (other.surveyed.role === 'bark');
  if (!standsIn && !(sameRole && isPlant(other.surveyed.role))) return false;
  const { colorMap } = kept.surveyed.facts;
  const sameLook = kept.surveyed === other.surveyed || (!!colorMap && colorMap === other.surveyed.facts.colorMap);
  // The parts of a plant stand at all the same spots. Distance rings share only the band in which they fade.
  const [aIsApart, bIsApart] = [sharedSpots < countOf(a), sharedSpots < countOf(b)];
  const rings = sameLook || standsIn ? aIsApart || bIsApart : aIsApart && bIsApart;
  const named = LEVEL_NAME.test(a.name) && LEVEL_NAME.test(b.name) && levelOf(a) !== levelOf(b);
  const takeTurns = !b.visible && (a.visible || sameLook || a.wasVisible !== b.wasVisible);
  return (rings || named || takeTurns) && fillSameSpace(kept, other);
}

const levelOf = ({ name }: Placement): string => LEVEL_NAME.exec(name)![0].slice(-1);

/** What is shown goes first, then what has been, and then the finest. */
const byPrecedence = ({ placement: a }: Member, { placement: b }: Member): number =>
  +b.visible - +a.visible || +b.wasVisible - +a.wasVisible || triangleCount(b.geometry) - triangleCount(a.geometry);

function* crowdedSpots(materials: readonly SurveyedMaterial[]): Work<Member[][]> {
  const spots = new Map<number, Member[]>();
  const crowded: Member[][] = [];
  const add = (member: Member): void => {
    const members = remember(spots, spotOf(member.placement.transforms, member.at), () => []);
    if (members.push(member) === 2) crowded.push(members);
  };
  for (const surveyed of materials) {
    const leafy = isPlant(surveyed.role);
    for (const placement of surveyed.placements) {
      if (placement.declared || placement.moves || !isUsable(placement)) continue;
      if (!leafy && !(isBillboard(placement.geometry) && countOf(placement) > 1)) continue;
      yield* eachInstance(placement.transforms, (at) => add({ placement, surveyed, at }));
    }
  }
  return crowded;
}

/** For each placement that has any, the starts of the matrices that only repeat another's plant. */
function* findRepeats(materials: readonly SurveyedMaterial[]): Work<Map<Placement, Set<number>>> {
  const crowded = yield* crowdedSpots(materials);
  const shared = new Map<Placement, Map<Placement, number>>();
  yield* eachItem(crowded, (members) => {
    const compared = members.slice(0, MOST_COMPARED);
    const placements = new Set(compared.map(({ placement }) => placement));
    for (const { placement } of compared) {
      if (countOf(placement) === 1) continue;
      const counts = remember(shared, placement, () => new Map<Placement, number>());
      for (const other of placements) counts.set(other, (counts.get(other) ?? 0) + 1);
    }
  });
  const repeats = new Map<Placement, Set<number>>();
  const sharedBy = (a: Placement, b: Placement): number =>
    Math.max(shared.get(a)?.get(b) ?? 1, shared.get(b)?.get(a) ?? 1);
  for (const members of crowded) {
    const kept: Member[] = [];
    for (const member of members.sort(byPrecedence)) {
      const { placement, at } = member;
      if (kept.some((first) => isLevelOf(first, member, sharedBy(first.placement, placement))))
        remember(repeats, placement, () => new Set()).add(at);
      else if (kept.push(member) > MOST_COMPARED) kept.shift();
      yield;
    }
  }
  return repeats;
}

/** Takes the repeated instances out of each material's placements. One that has no others becomes a decoration. */
export function* dropRepeatedLevels(materials: readonly SurveyedMaterial[]): Work {
  const repeats = yield* findRepeats(materials);
  if (!repeats.size) return;
  for (const { placements } of materials) {
    for (const [index, placement] of placements.entries()) {
      const repeated = repeats.get(placement);
      if (!repeated) continue;
      const transforms = yield* instancesWhere(placement.transforms, (at) => !repeated.has(at));
      placements[index] = transforms.length ? { ...placement, transforms } : { ...placement, decoration: true };
    }
  }
}
