/** Finds each geometry's limbs once, and those of a large one in a worker. */
import { ChoreWorker } from '../../core/chores.ts';
import type { Geometry, Point } from '../../core/part.ts';
import { remember } from '../../core/remember.ts';
import { awaiting, type Work } from '../../core/slices.ts';
import { packedLimbs, unpackedLimbs } from './chores.ts';
import { analyseLimbs, type Limbs } from './limbs.ts';
// oxlint-disable-next-line import/default -- the bundler supplies it
import InlineWorker from './worker.ts?worker&inline';

/** A smaller mesh takes less time than a worker takes to start, and often shows its bark in its first frame. */
const LEAST_TRIANGLES_FOR_WORKER = 2000;

const worker = /* @__PURE__ */ new ChoreWorker({ packedLimbs }, InlineWorker);

/** A view would be sent with its whole buffer, which may be a whole glTF file. */
const alone = <Numbers extends Float32Array | Uint16Array | Uint32Array>(view: Numbers): Numbers =>
  view.byteLength < view.buffer.byteLength ? (view.slice() as Numbers) : view;

function* analyse({ positions, indices }: Geometry, scale: Point): Work<Limbs> {
  if (!globalThis.Worker || (indices?.length ?? positions.length / 3) < 3 * LEAST_TRIANGLES_FOR_WORKER)
    return yield* analyseLimbs({ positions, indices }, scale);
  const shape = { positions: alone(positions), indices: indices && alone(indices) };
  return yield* unpackedLimbs(yield* awaiting(worker.run('packedLimbs', shape, scale)));
}

/** An analysis that has begun. Whoever wants its limbs carries it on, so none is done twice. */
interface Analysis {
  work: Work<Limbs>;
  limbs?: Limbs;
}

const known = new WeakMap<Geometry, Map<string, Analysis>>();

/** Worked out once for each geometry and scale. Give the mesh's scale where it is uneven, so that limbs are round. */
export function* findingLimbs(geometry: Geometry, scale: Point = [1, 1, 1]): Work<Limbs> {
  const byScale = remember(known, geometry, () => new Map<string, Analysis>());
  while (true) {
    const analysis = remember(byScale, scale.join(), (): Analysis => ({ work: analyse(geometry, scale) }));
    if (analysis.limbs) return analysis.limbs;
    const step = analysis.work.next();
    if (!step.done) yield step.value;
    else if (step.value) analysis.limbs = step.value;
    // It threw for another caller. Starting again gives this one the error too.
    else byScale.delete(scale.join());
  }
}
