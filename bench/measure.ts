import type { Stage, StageOptions, Target } from '../demo/stage/index.ts';

export interface Comparison {
  peerName: string;
  ours: number;
  peer: number;
  unit: string;
}

export interface Result extends Comparison {
  name: string;
  engine: Target | 'node';
  /** Peer ÷ ours: above 1, ours is faster. */
  ratio: number;
  device: string;
}

export interface BrowserContext {
  engine: Target;
  /** True with no GPU: shrink the picture and the scene, the same for both sides. */
  software: boolean;
  /** A stage on `engine`, or on another target for a peer that runs only there. The runner disposes it. */
  createStage(options?: StageOptions, target?: Target): Promise<Stage>;
}

/** The default export of `benchmarks/NAME.browser.ts`. */
export interface BrowserBenchmark {
  /** Default: all five. */
  engines?: readonly Target[];
  run(context: BrowserContext): Promise<Comparison[]>;
}

/** The default export of `benchmarks/NAME.node.ts`. */
export interface NodeBenchmark {
  run(): Promise<Comparison[]>;
}

/** Does the work once and returns its cost. Every side gets the same round numbers; warm-up rounds are negative. */
export type Side = (round: number) => number | Promise<number>;

export interface Contest {
  ours: Side;
  /** By `peerName`. */
  peers: Record<string, Side>;
  /** Default 7. */
  rounds?: number;
  /** Rounds that are run first and not counted. Default 1. */
  warmUps?: number;
  /** Default `ms`. */
  unit?: string;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Runs the sides in turn, each going first as often as the others, and gives their medians. */
export async function compare({ ours, peers, rounds = 7, warmUps = 1, unit = 'ms' }: Contest): Promise<Comparison[]> {
  const sides = [ours, ...Object.values(peers)].map((run) => ({ run, costs: [] as number[] }));
  for (let round = -warmUps; round < rounds; round++) {
    for (let turn = 0; turn < sides.length; turn++) {
      const side = sides[(round + warmUps + turn) % sides.length];
      const cost = await side.run(round);
      if (round >= 0) side.costs.push(cost);
    }
  }
  const [own, ...others] = sides.map(({ costs }) => median(costs));
  return Object.keys(peers).map((peerName, i) => ({ peerName, ours: own, peer: others[i], unit }));
}

/** Milliseconds that some work takes. */
export async function time(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Milliseconds a frame, until the GPU has finished. One frame before the batch takes any compiling. */
export async function frameTime(stage: Stage, frames: number, moveCamera: (frame: number) => void): Promise<number> {
  moveCamera(0);
  await stage.draw();
  await stage.finish();
  const total = await time(() => {
    for (let frame = 0; frame < frames; frame++) {
      moveCamera(frame);
      stage.render();
    }
    return stage.finish();
  });
  return total / frames;
}

export function resultsOf(name: string, engine: Result['engine'], device: string, comparisons: Comparison[]): Result[] {
  return comparisons.map(({ peerName, ours, peer, unit }) => ({
    name,
    engine,
    peerName,
    ours,
    peer,
    unit,
    ratio: peer / ours,
    device,
  }));
}
