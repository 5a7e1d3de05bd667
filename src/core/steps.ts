/** Loops as `Work`, so that their length never decides how long a task is. */
import type { Work } from './slices.ts';

/** Visits between two looks at the clock. At some microseconds each, they take a millisecond or two. */
const VISITS_A_STEP = 256;
/** The built-in sort takes about as long over this many items. */
const SORTED_AT_ONCE = 2048;

/** A plain function, since engines optimise a loop that is running in one sooner than in a generator. */
function visitRange(from: number, to: number, visit: (index: number) => unknown): void {
  for (let index = from; index < to; index++) visit(index);
}

export function* eachIndex(
  count: number,
  visit: (index: number) => unknown,
  visitsAStep: number = VISITS_A_STEP,
): Work {
  for (let from = 0; from < count; from += visitsAStep) {
    visitRange(from, Math.min(from + visitsAStep, count), visit);
    yield;
  }
}

export function eachItem<Item>(
  items: ArrayLike<Item>,
  visit: (item: Item, index: number) => unknown,
  visitsAStep?: number,
): Work {
  return eachIndex(items.length, (index) => visit(items[index], index), visitsAStep);
}

/** As `map`, where each item is work of its own. */
export function* mapped<Item, Result>(
  items: readonly Item[],
  work: (item: Item, index: number) => Work<Result>,
): Work<Result[]> {
  const results: Result[] = [];
  for (const [index, item] of items.entries()) results.push(yield* work(item, index));
  return results;
}

/** As `toSorted`: equal items keep their order. */
export function* sorted<Item>(items: readonly Item[], compare: (a: Item, b: Item) => number): Work<Item[]> {
  if (items.length <= SORTED_AT_ONCE) return items.toSorted(compare);
  const early = yield* sorted(items.slice(0, items.length >> 1), compare);
  yield;
  const late = yield* sorted(items.slice(items.length >> 1), compare);
  const merged: Item[] = [];
  let [a, b] = [0, 0];
  yield* eachIndex(items.length, () => {
    const isEarly = b === late.length || (a < early.length && compare(early[a], late[b]) <= 0);
    merged.push(isEarly ? early[a++] : late[b++]);
  });
  return merged;
}
