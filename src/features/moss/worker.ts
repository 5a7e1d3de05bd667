import { serveChores } from '../../core/chores.ts';
import { drawingMossCards } from './card-atlas.ts';

serveChores({ drawingMossCards });
