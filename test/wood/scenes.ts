/** Runs in the page. */
import { joiner } from '../../demo/pages/workshop/room.ts';
import { merge, geometryArrays } from '../../demo/stage/geometry.ts';
import type { Geometry, MeshDescription, Picture, Stage, Vec3, View } from '../../demo/stage/index.ts';
import { WOOD_SPECIES } from '../../src/features/wood/species.ts';

export { joiner, WOOD_SPECIES };
export { roomLight, TO_WINDOW } from '../../demo/pages/workshop/room.ts';
export { chamferedBox, sawnLog } from '../../demo/pages/workshop/shapes.ts';

export const BOARD = { shape: 'box', size: [0.8, 0.03, 0.16] } as const;

/** Green, which is near enough to brightness. */
export const greens = ({ data }: Picture) => data.filter((_, i) => i % 4 === 1);
export const mean = (values: ArrayLike<number>) => Array.from(values).reduce((a, b) => a + b) / values.length;
export const rms = (a: Float32Array, b: Float32Array) => Math.sqrt(mean(a.map((value, i) => (value - b[i]) ** 2)));

export function correlation(a: Float32Array, b: Float32Array) {
  const [x, y] = [a, b].map((values) => ((middle) => values.map((value) => value - middle))(mean(values)));
  return mean(x.map((value, i) => value * y[i])) / Math.sqrt(mean(x.map((v) => v * v)) * mean(y.map((v) => v * v)));
}

/** Mean change to the next pixel to the right, and to the next one down. */
export function changes(values: Float32Array, width: number) {
  const step = (by: number) =>
    mean(values.subarray(by).map((v, i) => (i % width < width - 1 ? Math.abs(v - values[i]) : 0)));
  return { right: step(1), down: step(width) };
}

export function boxAt(size: Vec3, centre: Vec3): Geometry {
  const { positions, normals, indices } = geometryArrays({ shape: 'box', size });
  return { positions: positions.map((value, i) => value + centre[i % 3]), normals, indices };
}

export const merged = merge;

/** Under a plain white sky, where a pixel shows the wood's own colour. */
export async function studio(stage: Stage) {
  stage.setSky({ kind: 'hemispheric', radiance: 1 });
  const { wood, add } = await joiner(stage);
  const see = async (view: View) => {
    stage.setCamera({ near: 0.01, far: 100, ...view });
    return greens(await stage.read());
  };
  /** Straight down on a square of this side, with X to the right. */
  const above = ([x, y, z]: Vec3, side = 0.1) =>
    see({ eye: [x, y + 1, z], target: [x, y, z], fov: 2 * Math.atan(side / 2) });
  /** Shows one mesh for as long as `look` runs. */
  async function showing<Result>(description: MeshDescription, material: object, look: () => Promise<Result>) {
    const mesh = add(description, material);
    const result = await look();
    stage.remove(mesh as never);
    return result;
  }
  return { wood, add, see, above, showing };
}

/** A square picture made `factor` times smaller through a tent filter. A box would leave moiré in the reference. */
export function reduced(values: Float32Array, width: number, factor: number) {
  const side = width / factor;
  const tent = (fine: number, coarse: number) => Math.max(0, 1 - Math.abs((fine + 0.5) / factor - coarse - 0.5));
  const near = (coarse: number) =>
    Array.from({ length: 3 * factor }, (_, i) => factor * (coarse - 1) + i).filter((at) => at >= 0 && at < width);
  return Float32Array.from({ length: side * side }, (_, i) => {
    const [column, row] = [i % side, Math.floor(i / side)];
    let [sum, total] = [0, 0];
    for (const y of near(row)) {
      for (const x of near(column)) {
        sum += tent(x, column) * tent(y, row) * values[y * width + x];
        total += tent(x, column) * tent(y, row);
      }
    }
    return sum / total;
  });
}

/** Counts the programs or pipelines that the page's GPU is asked to build from now on. */
export function countPrograms() {
  const spies: [Record<string, Function>, string][] = [
    [WebGL2RenderingContext.prototype as never, 'linkProgram'],
    [GPUDevice.prototype as never, 'createRenderPipeline'],
  ];
  const originals = spies.map(([owner, name]) => owner[name]);
  let count = 0;
  spies.forEach(([owner, name], i) => {
    owner[name] = function (...args: unknown[]) {
      count++;
      return originals[i].apply(this, args);
    };
  });
  return () => {
    spies.forEach(([owner, name], i) => (owner[name] = originals[i]));
    return count;
  };
}
