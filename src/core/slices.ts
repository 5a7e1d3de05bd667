/** Long work is a generator that yields wherever it may be interrupted, or yields what it must wait for. These run it. */
export type Work<Result = void> = Generator<void | Promise<unknown>, Result, void>;

/** A promise as a part of some work, which `atOnce` then cannot run. */
export function* awaiting<Result>(promise: Promise<Result>): Work<Result> {
  let outcome: (() => Result) | undefined;
  const ended = promise.then(
    (result) => (outcome = () => result),
    (error) =>
      (outcome = () => {
        throw error;
      }),
  );
  while (!outcome) yield ended;
  return outcome();
}

/** Half a frame at 60 Hz, so that a game keeps its pace while the work goes on. */
const SLICE_MS = 8;

export const pause = (milliseconds = 0): Promise<void> => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** A message, since browsers delay a chain of timers by 4 ms each, and by a second in a hidden tab. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => (port1.close(), resolve());
    port2.postMessage(0);
  });
}

/** When the slice of the current task ends. It is shared, so that works which start one another do not add up. */
let deadlineMs = 0;

/** Lets the page have a turn if we have had ours. */
export async function breathe(): Promise<void> {
  if (performance.now() < deadlineMs) return;
  await nextTask();
  deadlineMs = performance.now() + SLICE_MS;
}

export async function inSlices<Result>(work: Work<Result>): Promise<Result> {
  for (;;) {
    if (performance.now() >= deadlineMs) await breathe();
    const step = work.next();
    if (step.done) return step.value;
    if (step.value instanceof Promise) await step.value;
  }
}

/** Runs work for about this long. False if some is left. */
export function finishWithin(work: Work, milliseconds: number): boolean {
  const endMs = performance.now() + milliseconds;
  for (let step = work.next(); !step.done; step = work.next())
    if (step.value instanceof Promise || performance.now() > endMs) return false;
  return true;
}

/** Until when `soon` may work at once. All its calls in one task share that time. */
let eagerUntilMs: number | undefined;

/** The result itself if the work is short, so that it can show in this very frame, and otherwise a promise of it. */
export function soon<Result>(work: Work<Result>): Result | Promise<Result> {
  if (eagerUntilMs === undefined) {
    eagerUntilMs = performance.now() + SLICE_MS;
    queueMicrotask(() => (eagerUntilMs = undefined));
  }
  while (performance.now() < eagerUntilMs) {
    const step = work.next();
    if (step.done) return step.value;
    if (step.value instanceof Promise) break;
  }
  return inSlices(work);
}

export function atOnce<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    if (step.value instanceof Promise) throw new Error('oldgrowth: work that waits cannot be done at once.');
  }
}
