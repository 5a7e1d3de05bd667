/** The worker's side of `LiveField`, free of the worker's globals. */
import type { Geometry, Look } from '../tree/part.ts';
import { openAtlas, packAtlas } from './atlas.ts';
import type { Job, Reply, Request } from './messages.ts';
import { DRIFT, Solver } from './solver.ts';
import { FIELD_TIERS } from './tiers.ts';

export function serveField(reply: (message: Reply) => void): (request: Request) => Promise<void> {
  const known = new Map<number, Geometry | Look>();
  let solver: Solver;

  async function run({ tier, scene, towardsSun, focus, early }: Job): Promise<void> {
    const quality = FIELD_TIERS[tier];
    if (scene) {
      const used = new Set(scene.occluders.flatMap(({ geometry, look }) => [geometry, look]));
      for (const id of known.keys()) if (!used.has(id)) known.delete(id);
      const occluders = scene.occluders.map((part) => ({
        ...part,
        geometry: known.get(part.geometry) as Geometry,
        look: known.get(part.look) as Look,
      }));
      solver = new Solver({ ...scene, occluders }, quality);
    }
    const { cells, levels, metresPerUnit } = solver;
    const pack = (): Reply['atlas'] => (levels.length ? packAtlas(levels.map(({ stored }) => stored)) : openAtlas());
    let changed = !!scene;
    for (const solved of solver.solve(towardsSun, focus)) {
      changed = true;
      if (solved < cells.length)
        reply({ progress: solved / cells.length, metresPerUnit, atlas: early && solved === 1 ? pack() : undefined });
    }
    const slack = cells.length > 1 ? cells.at(-1)! * quality.columns * DRIFT : Infinity;
    reply({ progress: 1, metresPerUnit, slack, atlas: changed ? pack() : undefined });
  }

  return async (request) => {
    if ('id' in request) known.set(request.id, request.value);
    else await run(request).catch((error: Error) => reply({ progress: 1, error: error.message }));
  };
}
