/** Solves a scene ahead of time, into the file that baked.ts reads. */
import { BYTE_OF_ONE, codingOf, DISTANCE, LINEAR, MAGIC, STEPS, STOPS, VERSION, type BakedHeader } from './baked.ts';
import { fingerprintOf } from './fingerprint.ts';
import { clamp } from './grid.ts';
import { planLevels } from './plan.ts';
import type { FieldScene } from './scene.ts';
import { runSolver, unitSun, type SolveOptions } from './solve.ts';
import { Solver } from './solver.ts';
import { FAR_FROM_WALLS, STORED, type StoredLevel } from './stored.ts';
import { qualityOf } from './tiers.ts';
import { readWorld } from './world.ts';

/** With no window to follow the camera, a baked level has this many times a live one's columns. */
const WIDER = 5 / 3;
/** The share of a level's width that is clear of its faded edges. */
const UNFADED = 0.84;

function lightBytes({ columns, layers, inner }: StoredLevel, light: Float32Array): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(light.length);
  let [at, last] = [0, 0];
  for (const [channel, coding] of codingOf(light === inner).entries()) {
    for (let layer = 0; layer < layers; layer++) {
      for (let column = 0; column < columns ** 2; column++) {
        const first = (column * layers + layer) * STORED;
        const value = light[first + channel];
        let exact = BYTE_OF_ONE + Math.log2(value) * STEPS.stop;
        if (coding === LINEAR) exact = value * STEPS.linear;
        else if (coding === DISTANCE) exact = 128 + (value / FAR_FROM_WALLS) * 127 + Math.sign(value) / 2;
        else if (coding !== STOPS) exact = 128 + (value / light[first + coding] || 0) * STEPS.ratio;
        const byte = clamp(Math.round(exact) || 0, 0, 255);
        bytes[at++] = byte - last;
        last = byte;
      }
    }
  }
  return bytes;
}

/** The bytes that `loadField` and the option `baked` take. */
export async function bakeField(scene: FieldScene, options: Omit<SolveOptions, 'focus'> = {}): Promise<Uint8Array> {
  const live = qualityOf(options.tier);
  const quality = {
    ...live,
    columns: Math.round(live.columns * WIDER),
    raysPerPatch: live.raysPerPatch * 2,
    scatterRings: live.scatterRings + 1,
  };
  const world = readWorld(scene);
  const plan = planLevels(world, quality);
  if (plan.cells.length > 1) {
    const stand = Math.max(plan.width / (quality.columns * UNFADED), plan.cells.at(-1)!);
    plan.cells = stand * 1.2 < plan.cells[0] ? [plan.cells[0], stand] : [plan.cells[0]];
  }
  const levels = (await runSolver(new Solver(world, quality, plan), options)).map(({ level }) => level);
  const header: BakedHeader = {
    fingerprint: fingerprintOf(world),
    towardsSun: unitSun(options.towardsSun),
    metresPerUnit: plan.metresPerUnit,
    columns: quality.columns,
    levels: levels.map(({ centreX, centreZ, cell, layerHeight, layers, inner }) => [
      centreX,
      centreZ,
      cell,
      layerHeight,
      layers,
      +!!inner,
    ]),
  };
  const json = new TextEncoder().encode(JSON.stringify(header));
  const body = new Blob([
    Uint32Array.of(json.length),
    json,
    ...levels.flatMap((level) => [
      level.ground.slice(),
      lightBytes(level, level.light),
      level.inner ? lightBytes(level, level.inner) : '',
    ]),
  ]);
  const packed = await new Response(body.stream().pipeThrough(new CompressionStream('gzip'))).blob();
  return new Uint8Array(await new Blob([Uint32Array.of(MAGIC, VERSION), packed]).arrayBuffer());
}
