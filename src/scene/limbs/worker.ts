import { serveChores } from '../../core/chores.ts';
import { packedLimbs } from './chores.ts';

serveChores({ packedLimbs });
