import type { Stand } from 'oldgrowth/babylon';
import type { Picture, Stage, View } from '../../demo/stage/index.ts';
import { compare, median, time, type BrowserBenchmark, type Comparison } from '../measure.ts';
import { light, standScenes, viewAt, type StandScene } from '../stand-scene.ts';
import { plantTuned } from '../stand-tuned.ts';

const ON_GPU = { width: 1920, height: 1080, shadowTexels: 2048, frames: 30, rounds: 7, walk: 400, stockRounds: 5 };
const IN_SOFTWARE = { width: 320, height: 180, shadowTexels: 512, frames: 1, rounds: 3, walk: 6, stockRounds: 1 };
const [FEW_TREES, MANY_TREES] = [2000, 20_000];
/** The tuned peer takes the first of these at which its picture is as good as ours. */
const PEER_DETAILS = [0.25, 0.35, 0.5, 0.7, 1, 1.4, 2];

interface Walker {
  stage: Stage;
  setCamera(view: View): void;
}

const walkerOn = (stage: Stage): Walker => ({ stage, setCamera: (view) => stage.setCamera(view) });

function plant(stage: Stage, { species }: StandScene, terrain: object): Promise<Stand> {
  const turn = stage.toNative([1, 0, 0])[0];
  const kinds = (cover: boolean) =>
    species
      .filter(({ isCover }) => isCover === cover)
      .map(({ parts, places }) => ({
        model: parts.map((part) => stage.add(part)),
        followSlope: 0,
        positions: places.map(({ position, rotation, scale }) => {
          const [x, y, z] = stage.toNative(position);
          return { x, y, z, yaw: turn * rotation[1], scale };
        }),
      }));
  return stage.call('plantForest', {
    trees: kinds(false),
    cover: kinds(true),
    terrain,
    quality: 'medium',
    camera: stage.camera,
  });
}

async function addLightMossAndSun(stage: Stage, shadowTexels: number): Promise<void> {
  const options = { quality: 'medium', camera: stage.camera };
  await stage.call('softSun', { ...options, ...(shadowTexels < 1024 && { mapSize: shadowTexels / 2 }) });
  for (const name of ['growMoss', 'hangMoss', 'lightForest']) await stage.call(name, options);
  await stage.draw();
}

/** The mean of |log₂| of the ratio of luminances, over the 16 × 9 cells that are at least half covered. */
function stopsBetween(drawn: Picture, full: Picture): number {
  const side = full.width / 16;
  const errors = Array.from({ length: 16 * 9 }, (_, i) => {
    const [own, real] = [drawn, full].map((picture) => picture.mean((i % 16) * side, (i >> 4) * side, side, side));
    const luminance = ([r, g, b, cover]: ArrayLike<number> & number[]) =>
      (0.2126 * r + 0.7152 * g + 0.0722 * b) / Math.max(cover, 1e-3);
    return real[3] < 0.5 ? [] : [Math.abs(Math.log2(Math.max(luminance(own), 1e-5) / luminance(real)))];
  }).flat();
  return errors.reduce((sum, error) => sum + error) / errors.length;
}

/** Each frame by itself: until it has been submitted, and until the GPU has finished it. */
async function timeFrames({ stage, setCamera }: Walker, count: number): Promise<{ main: number; p95: number }> {
  const [submitted, finished]: number[][] = [[], []];
  for (let frame = 0; frame < count; frame++) {
    const start = performance.now();
    setCamera(viewAt(frame / count));
    stage.render();
    submitted.push(performance.now() - start);
    await stage.finish();
    finished.push(performance.now() - start);
    await new Promise((resolve) => setTimeout(resolve));
  }
  return { main: median(submitted), p95: finished.sort((a, b) => a - b)[Math.ceil(0.95 * count) - 1] };
}

/**
 * A walk through 20,000 trees and 200,000 ferns, with light, moss, wind and soft shadows. The peers have only the
 * engine's own light and one shadow map, so the `plain` figures give plantForest no more than that.
 */
export default {
  async run({ createStage, software }) {
    const { width, height, shadowTexels, frames, rounds, walk, stockRounds } = software ? IN_SOFTWARE : ON_GPU;
    const sceneOf = await standScenes();
    const [few, many] = [sceneOf(FEW_TREES), sceneOf(MANY_TREES)];
    async function set<Made>(scene: StandScene, fill: (stage: Stage, ground: object) => Made) {
      const stage = await createStage({ width, height });
      light(stage, shadowTexels);
      return { ...walkerOn(stage), made: await fill(stage, stage.add(scene.ground)) };
    }
    const side =
      ({ stage, setCamera }: Walker, count = frames) =>
      async (round: number) => {
        const draw = () => {
          for (let frame = 0; frame < count; frame++) {
            setCamera(viewAt((round + 1 + frame / frames) / (rounds + 1)));
            stage.render();
          }
          return stage.finish();
        };
        return (await time(draw)) / count;
      };

    const stock = await set(few, (stage) => {
      for (const { parts, places, isCover } of few.species)
        for (const part of parts) stage.add({ ...part, instances: places, castShadow: !isCover });
    });
    const oursFew = await set(few, (stage, ground) => plant(stage, few, ground));
    const tunedFew = await set(few, (stage) => plantTuned(stage, few));
    const full = await stock.stage.read();
    oursFew.made.set({ wind: 0 });
    const ourError = stopsBetween(await oursFew.stage.read(), full);
    oursFew.made.set({ wind: 0.3 });
    let peerError = Infinity;
    for (const detail of PEER_DETAILS) {
      if (peerError <= ourError) break;
      tunedFew.made.detail = detail;
      tunedFew.made.setCamera(viewAt(0));
      peerError = stopsBetween(await tunedFew.stage.read(), full);
    }

    const ours = await set(many, (stage, ground) => plant(stage, many, ground));
    const peer = await set(many, (stage) => plantTuned(stage, many));
    peer.made.detail = tunedFew.made.detail;
    const tuned = { stage: peer.stage, setCamera: (view: View) => peer.made.setCamera(view) };
    tuned.setCamera(viewAt(0));
    for (const { stage } of [ours, tuned]) await stage.draw();
    const plain = await compare({ ours: side(ours), peers: { 'tuned-plain': side(tuned) }, rounds });

    for (const { stage } of [oursFew, ours]) await addLightMossAndSun(stage, shadowTexels);
    const dressed = await compare({
      ours: side(ours),
      peers: { tuned: side(tuned), 'tenth-of-the-trees': side(oursFew) },
      rounds,
    });
    await side(oursFew)(-1);
    const againstStock = await compare({
      ours: side(oursFew),
      peers: { stock: side(stock, Math.ceil(frames / 10)) },
      rounds: stockRounds,
      warmUps: 0,
    });
    const [own, other] = [await timeFrames(ours, walk), await timeFrames(tuned, walk)];
    const row = (peerName: string, unit: string, mine: number, theirs: number): Comparison => ({
      peerName,
      unit,
      ours: mine,
      peer: theirs,
    });
    const { triangles, drawCalls } = ours.made.stats;
    return [
      ...againstStock,
      ...dressed,
      ...plain,
      row('tuned-p95', 'ms', own.p95, other.p95),
      row('tuned-main-thread', 'ms', own.main, other.main),
      row('tuned-error', 'stops', ourError, peerError),
      row('tuned-triangles', 'triangles', triangles, peer.made.triangles),
      row('tenth-of-the-trees-draws', 'draw calls', drawCalls, oursFew.made.stats.drawCalls),
    ];
  },
} satisfies BrowserBenchmark;
