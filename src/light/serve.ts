/** The worker's side of `LiveField`, free of the worker's globals. */
import type { Geometry, Look } from '../core/part.ts';
import { packAtlas } from './atlas.ts';
import { readBaked, type Baked } from './baked.ts';
import type { Level } from './level.ts';
import type { Job, Reply, Request } from './messages.ts';
import { DRIFT, Solver } from './solver.ts';
import { qualityOf } from './tiers.ts';
import { readWorld, type World } from './world.ts';

/** The cosine of 5°. Scattered light changes slowly with the sun. */
const NEAR_BAKED_SUN = 0.996;

const pack = (levels: Level[]): Reply['atlas'] => packAtlas(levels.map(({ stored }) => stored));

export function serveField(reply: (message: Reply) => void): (request: Request) => Promise<void> {
  const known = new Map<number, Geometry | Look>();
  let world: World;
  let solver: Solver | undefined;
  let baked: Baked | undefined;

  async function run({ tier, scene, towardsSun, focus, early, baked: bytes }: Job): Promise<void> {
    const quality = qualityOf(tier);
    if (scene) {
      const used = new Set(scene.occluders.flatMap(({ geometry, look }) => [geometry, look]));
      for (const id of known.keys()) if (!used.has(id)) known.delete(id);
      const occluders = scene.occluders.map((part) => ({
        ...part,
        geometry: known.get(part.geometry) as Geometry,
        look: known.get(part.look) as Look,
      }));
      world = readWorld({ ...scene, occluders });
      solver = undefined;
      baked = bytes && (await readBaked(bytes, world));
    }
    if (baked) {
      const { towardsSun: bakedSun, levels, metresPerUnit } = baked;
      const fits =
        !towardsSun || towardsSun.reduce((dot, value, i) => dot + value * (bakedSun?.[i] ?? 0), 0) > NEAR_BAKED_SUN;
      reply({ progress: +fits, metresPerUnit, slack: Infinity, atlas: scene && packAtlas(levels) });
      if (fits) return;
      baked = undefined;
    }
    let changed = !solver;
    solver ??= new Solver(world, quality);
    const { cells, metresPerUnit } = solver.plan;
    if (early && !bytes && cells.length > 1)
      reply({ progress: 0.1, metresPerUnit, atlas: pack(solver.draft(towardsSun)) });
    for (const solved of solver.solve(towardsSun, focus)) {
      changed = true;
      if (solved < cells.length) reply({ progress: solved / cells.length });
    }
    const slack = cells.length > 1 ? cells.at(-1)! * quality.columns * DRIFT : Infinity;
    reply({ progress: 1, metresPerUnit, slack, atlas: changed ? pack(solver.levels) : undefined });
  }

  return async (request) => {
    if ('id' in request) known.set(request.id, request.value);
    else await run(request).catch((error: Error) => reply({ progress: 1, error: error.message }));
  };
}
