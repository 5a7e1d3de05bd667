/** The one file that is served where a policy forbids inlined workers. It solves light, unless it is named for chores. */
import { CHORE_WORKER_NAME, serveChores } from './core/chores.ts';
import { drawingMossCards } from './features/moss/card-atlas.ts';
import { STAND_CHORES } from './features/stand/chores.ts';
import { packedLimbs } from './scene/limbs/chores.ts';

if (self.name === CHORE_WORKER_NAME) serveChores({ packedLimbs, drawingMossCards, ...STAND_CHORES });
else void import('./light/worker.ts');
