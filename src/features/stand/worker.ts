import { serveChores } from '../../core/chores.ts';
import { STAND_CHORES } from './chores.ts';

serveChores(STAND_CHORES);
